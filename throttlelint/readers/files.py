"""Finding the input files, and turning their bytes into text."""

import glob
import logging
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..model import limits
from ..model.errors import InputError, Origin

PathLike = str | os.PathLike[str]


class Source(NamedTuple):
    path: str
    named: bool = True
    """Whether the user named it. A file that was only found in a folder may be passed over."""

    @property
    def origin(self) -> Origin:
        return Origin("<stdin>" if self.path == "-" else self.path)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with nullcontext(sys.stdin.buffer) if self.path == "-" else self._open() as stream:
                yield stream
        except OSError as error:
            raise InputError(
                f"cannot read it: {error.strerror or error}",
                "Check the path, and that no other program holds the file.",
                self.origin,
            ) from None

    def _open(self) -> BinaryIO:
        return Path(self.path).open("rb")

    def read(self) -> bytes:
        with self.open() as stream:
            return within_limit(stream.read(limits.FILE_BYTES + 1), self.origin)


def within_limit(data: bytes, origin: Origin) -> bytes:
    limits.refuse_above(limits.FILE_BYTES, len(data), "bytes in one file", origin)
    return data


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes) -> Decoded:
    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # It warns of every file that is no text.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = unicodedata.normalize("NFC", decoded.unicode_markup or "")
    return Decoded(text, decoded.original_encoding or "utf-8")


def expand_wildcards(inputs: Iterable[PathLike]) -> Iterator[str]:
    """Windows shells hand wildcards over unexpanded."""
    for given in inputs:
        path = os.fspath(given)
        if not path:
            raise InputError("an input's name is empty", "Give a file, a folder or -.")
        literal = not set(path) & set("*?[") or os.path.lexists(path)
        found = [] if literal else sorted(glob.glob(path))  # noqa: PTH207
        yield from [one for one in found if not is_hidden(Path(one).name)] or [path]


def is_hidden(name: str) -> bool:
    """Dot files, and the lock files that Excel keeps beside an open workbook."""
    return name.startswith((".", "~$"))


def _walk(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot list it: {error.strerror}", "", Origin(error.filename))

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_hidden(name))
        yield from (str(path) for path in paths if path.is_file())


def find_sources(inputs: Iterable[PathLike]) -> list[Source]:
    """Every file that the inputs name or hold, once."""
    sources: dict[str, Source] = {}
    for given in expand_wildcards(inputs):
        folder = given != "-" and os.path.isdir(given)  # noqa: PTH112 (Path raises on a long name)
        for path in _walk(given) if folder else [given]:
            key = os.path.realpath(path)
            if key not in sources or not folder:
                sources[key] = Source(path, not folder)
            limits.refuse_above(limits.FOLDER_FILES, len(sources), "files", Origin(given))
    return list(sources.values())
