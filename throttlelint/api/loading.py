"""Reading inputs into a site."""

from collections.abc import Mapping

from ..model.site import Site
from ..readers.files import PathLike
from ..readers.load import read_inputs, with_otherwise
from ..readers.logs import Progress


def load(
    *inputs: PathLike,
    otherwise: Mapping[str, str] | None = None,
    logs: bool = False,
    progress: Progress | None = None,
) -> Site:
    """Read files, folders or `-` into one site, whatever their formats.

    `otherwise` gives rules, by name, the "Unthrottle to" rate that no export holds. With `logs`,
    Veeam's logs are read too, for `diagnose`, and `progress` is told each count of bytes read.
    """
    on_log_bytes = (progress or (lambda _: None)) if logs else None
    return with_otherwise(read_inputs(inputs, on_log_bytes), otherwise or {})
