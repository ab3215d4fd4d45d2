"""Where results and messages go."""

import codecs
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO, TypeVar

import click

from ..model.errors import InputError
from ..model.words import listed
from ..writers.files import write_file, writing
from ..writers.page import Page, in_ascii

R = TypeVar("R")

_NEVER_TEXT = (".xlsx", ".xls", ".pdf", ".docx", ".html", ".csv")
_SUFFIXES = {".yml": "yaml", ".ps1": "powershell", ".xml": "junit"}


def _plain(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return in_ascii(lacking), error.end


codecs.register_error("throttlelint", _plain)


def _page_for(stream: TextIO) -> Page:
    terminal = stream.isatty()
    width = shutil.get_terminal_size().columns - 1 if terminal or "COLUMNS" in os.environ else None
    colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    colour &= os.name != "nt" or "WT_SESSION" in os.environ  # The old console shows codes as text.
    return Page(width and max(width, 20), colour)


def _print(stream: TextIO, content: str | bytes) -> None:
    if isinstance(content, str):
        encoding = stream.encoding or "utf-8"
        content = content.encode(encoding, "throttlelint").decode(encoding)
    with writing("standard output"):
        try:
            click.echo(content, stream, nl=False, color=True)
        except OSError as error:
            # Python flushes the stream once more at exit, which must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if (
                not isinstance(error, BrokenPipeError) and error.errno != 22
            ):  # Windows's closed pipe
                raise


def tell(message: str, label: str = "note") -> None:
    page = _page_for(sys.stderr)
    page.say(message, label=f"{label}:", style="error" if label == "error" else "bold")
    _print(sys.stderr, str(page))


class Output(NamedTuple):
    format: str
    path: str | None

    @classmethod
    def choose(cls, formats: Sequence[str], chosen: str | None, path: str | None) -> "Output":
        """Without `--format`, the ending of the file's name decides."""
        suffix = Path(path or "").suffix.lower()
        implied = _SUFFIXES.get(suffix, suffix[1:])
        if not chosen and implied not in formats and suffix in _NEVER_TEXT:
            remedy = f"Its formats are: {listed(formats, 9)}."
            raise InputError(f"this command writes no {suffix} file", remedy)
        return cls(
            chosen or (implied if implied in formats else formats[0]), None if path == "-" else path
        )

    def deliver(
        self,
        result: R,
        inputs: Iterable[str],
        text: Callable[[Page, R], None],
        **others: Callable[[R], str],
    ) -> None:
        """Write the result with the writer of the chosen format."""
        if self.format == "text":
            self._text(lambda page: text(page, result), inputs)
        else:
            self.data(others[self.format](result), inputs)

    @property
    def has_room_for_notes(self) -> bool:
        return self.format in ("text", "json")

    def _text(self, draw: Callable[[Page], None], inputs: Iterable[str] = ()) -> None:
        page = Page() if self.path else _page_for(sys.stdout)
        draw(page)
        if self.path:
            self.data(str(page), inputs)
        else:
            _print(sys.stdout, str(page))

    def data(self, content: str | bytes, inputs: Iterable[str] = ()) -> None:
        """Data is UTF-8 wherever it goes."""
        data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
        if self.path is None:
            _print(sys.stdout, data)
        else:
            write_file(self.path, data, inputs)


def tell_beside(notes: Iterable[str], assumptions: Sequence[str] = ()) -> None:
    """For formats that have no room for notes."""
    for note in notes:
        tell(note)
    if assumptions:
        tell("; ".join(assumptions) + ".", "assumed")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Takes the amount done and the total. The bar shows on a terminal, once there is work."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars:
                bar = click.progressbar(
                    length=total, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
                )
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].pos)

        yield advance
