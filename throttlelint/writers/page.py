"""Text for a terminal: paragraphs, tables and colour, with users' text kept as text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

Style = Literal["", "error", "warning", "info", "good", "bold", "dim"]

_PLAIN_SIGNS = str.maketrans({"→": "->", "↔": "<->", "÷": "/", "×": "x", "–": "-"})
_BEFORE_UNIT = r"(?<=\d) (?=[kMGT]i?(?:bit|B)\b|h\b|min\b)"
_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "good": "1;32",
    "bold": "1",
    "dim": "2",
}


def visible(text: str) -> str:
    """Control characters as escapes, so that no name can move the cursor or forge a line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\xa0" else ascii(c)[1:-1] for c in text)


def in_ascii(text: str) -> str:
    return text.translate(_PLAIN_SIGNS).encode("ascii", "backslashreplace").decode()


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    widths = (unicodedata.east_asian_width(c) for c in text if not unicodedata.combining(c))
    return sum(1 + (width in "WF") for width in widths)


class Page:
    def __init__(self, width: int | None = None, colour: bool = False) -> None:
        self._width = width
        """None for a pipe, where unbroken lines are easier to search."""
        self._colour = colour
        self._lines: list[str] = []

    def _paint(self, text: str, style: Style) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style and self._colour else text

    def line(self, text: str, style: Style = "") -> None:
        """Text that must not be broken, such as a command to copy."""
        self._lines.append(self._paint(visible(text), style))

    def say(self, text: str, indent: int = 0, label: str = "", style: Style = "") -> None:
        """A paragraph. The style goes to its label or, without one, to all of it."""
        margin, label = " " * indent, visible(label)
        lines = [f"{margin}{label} {visible(text)}" if label else margin + visible(text)]
        if self._width and len(lines[0]) > self._width:
            lines = textwrap.wrap(
                re.sub(_BEFORE_UNIT, "\0", lines[0]),
                self._width,
                subsequent_indent=margin + "  " * bool(label),
                break_long_words=False,
                break_on_hyphens=False,
            )
            lines = [line.replace("\0", " ") for line in lines]
        if label:
            lines[0] = lines[0].replace(label, self._paint(label, style), 1)
        self._lines += lines if label else [self._paint(line, style) for line in lines]

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]], indent: int = 0) -> None:
        """Columns as wide as their cells. A very long cell pushes only its own row along."""
        cells = [list(map(visible, row)) for row in (header, *rows)]
        widths = [
            max(width for width in map(_columns, set(column)) if width <= 60)
            for column in zip(*cells, strict=True)
        ]
        plain = " " * indent + "  ".join(f"%-{width}s" for width in widths)
        for number, row in enumerate(cells):
            line = plain % tuple(row)
            if not line.isascii():
                padded = (c + " " * (w - _columns(c)) for c, w in zip(row, widths, strict=True))
                line = " " * indent + "  ".join(padded)
            if number or any(header):
                self._lines.append(line.rstrip() if number else self._paint(line.rstrip(), "bold"))

    def footer(self, notes: Sequence[str], assumptions: Sequence[str] = ()) -> None:
        self.gap()
        for note in notes:
            self.say(note, label="Note:", style="bold")
        if assumptions:
            self.say("; ".join(assumptions) + ".", label="Assumed:", style="dim")

    def __str__(self) -> str:
        return "\n".join(self._lines).rstrip("\n") + "\n"
