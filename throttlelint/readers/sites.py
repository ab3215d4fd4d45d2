"""Finding the separate sites among the inputs of `--each`."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..model import limits
from ..model.errors import InputError, Origin
from .files import PathLike, expand_wildcards, is_hidden
from .load import site_name

_NEVER_A_SITE = (".md", ".pdf", ".docx", ".html", ".png", ".jpg", ".ps1", ".ini", ".db")


def _children(folder: Path, besides: Iterable[PathLike]) -> list[Path]:
    other = {os.path.realpath(path) for path in expand_wildcards(besides)}
    try:
        return [
            child
            for child in sorted(folder.iterdir())
            if not is_hidden(child.name)
            and os.path.realpath(child) not in other
            and not all((child / name).exists() for name in ("index.html", "summary.xlsx"))
            and (child.is_dir() or child.suffix.lower() not in _NEVER_A_SITE)
        ]
    except OSError as error:
        raise InputError(f"cannot list it: {error.strerror}", "", Origin(str(folder))) from None


def find_sites(inputs: Sequence[PathLike], besides: Sequence[PathLike] = ()) -> dict[str, str]:
    """Each input, or each child of a lone folder but those `besides`, by a name of its own."""
    paths = list(dict.fromkeys(map(Path, expand_wildcards(inputs))))
    if "-" in map(str, [*paths, *besides]):
        raise InputError("--each cannot read standard input", "Give files or folders.")
    if len(paths) == 1 and os.path.isdir(paths[0]):  # noqa: PTH112 (Path raises on a long name)
        folder, paths = paths[0], _children(paths[0], besides)
        if not paths:
            raise InputError(
                "it holds no site", "Give each a file or a folder.", Origin(str(folder))
            )
    limits.refuse_above(limits.FOLDER_FILES, len(paths), "sites")
    names = list(map(site_name, paths))
    for longer in (lambda path: path.name, lambda path: f"{path.parent.name}/{path.name}", str):
        uses = Counter(name.casefold() for name in names)
        names = [
            longer(path) if uses[name.casefold()] > 1 else name
            for name, path in zip(names, paths, strict=True)
        ]
    return dict(zip(names, map(str, paths), strict=True))
