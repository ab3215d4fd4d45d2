"""Writing files: whole or not at all, and never over an input."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..model.errors import InputError, Origin
from ..readers.files import PathLike


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write it: {error.strerror or error}",
            "Check that its folder exists and may be written, and that no program holds the file.",
            Origin(os.fspath(path)),
        ) from None


def make_folder(path: PathLike) -> Path:
    with writing(path):
        Path(path).mkdir(parents=True, exist_ok=True)
    return Path(path)


def scratch_beside(path: Path) -> Path:
    """A hidden, unused name on the same disk, from which a rename is atomic."""
    return path.with_name(f".throttlelint-{os.urandom(8).hex()}")


def _refuse_input(path: PathLike, inputs: Iterable[PathLike]) -> None:
    target = Path(path).stat()
    for one in inputs:
        with suppress(OSError):
            source = os.fstat(sys.stdin.fileno()) if one == "-" else Path(one).stat()
            if os.path.samestat(target, source):
                remedy = "Give another name to --output."
                raise InputError(
                    "it is an input, so it is not written over", remedy, Origin(str(path))
                )


def write_file(path: PathLike, data: bytes, inputs: Iterable[PathLike] = ()) -> None:
    with writing(path):
        exists = Path(path).exists()
        if exists and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or a device cannot be replaced.
            return
        final = Path(path).resolve()
        if exists:
            _refuse_input(path, inputs)
            final.open("ab").close()  # A rename would get round a read-only mark.
        scratch = scratch_beside(final)
        try:
            with scratch.open("xb") as stream:
                if exists:
                    scratch.chmod(final.stat().st_mode)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)
