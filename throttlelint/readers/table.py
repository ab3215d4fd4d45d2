"""The one table reader: delimited text, sheets and lists of objects all become a `Table`."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, islice
from typing import Any

from ..model import limits
from ..model.errors import InputError, Origin
from ..model.units import is_unit
from .tree import Record

Line = tuple[int, list[str]]
HeaderTest = Callable[[Set[str]], object]

_TITLE_LINES = 50
_UNIT_IN_HEADER = re.compile(r"(.+?)(?:[ _]in)?[ _,(\[]+([^ _()\[\]]{1,12})[)\]]?")
_TIME_UNITS = ("h", "min")
_THOUSANDS = re.compile(r"([1-9]\d{0,2})\.(\d{3})(?![\d.])")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


def column_key(header: str) -> str:
    """`Source IP Start`, `source_ip_start` and `SourceIPStart` are one column."""
    return "".join(filter(str.isalnum, header.casefold()))


def _split_header(header: str) -> tuple[str, str]:
    """The key of `Limit (Mbps)` or `Size in GB`, and its unit."""
    found = len(header) < 100 and _UNIT_IN_HEADER.fullmatch(header)
    if found and ((is_unit(found[2]) and found[2] not in "Bb") or found[2] in _TIME_UNITS):
        return column_key(found[1]), found[2]
    return column_key(header), ""


class Row(dict[str, str]):
    """Cells by column key. A missing column reads as empty."""

    __slots__ = ("origin",)
    origin: Origin

    def __missing__(self, key: str) -> str:
        return ""

    def first(self, *keys: str) -> str:
        """The first of these cells that is filled."""
        return next(filter(None, map(self.get, keys)), "")


class Table:
    """A header and the lines under it, which can be read once."""

    def __init__(self, header: Sequence[str], lines: Iterable[Line], origin: Origin) -> None:
        self._header = [cell.strip() for cell in header]
        parts = [_split_header(cell) for cell in self._header]
        self.columns = [key for key, _ in parts]
        self._units = {key: unit for key, unit in parts if unit}
        self._lines = lines
        self.decimal_comma = False
        """Semicolons come from an Excel that writes a thousand as 1.000."""
        self.origin = origin

    def words(self, column: int) -> set[str]:
        return set(
            re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self._header[column]).lower())
        )

    def rename(self, keys: Mapping[str, str]) -> None:
        self.columns = [keys.get(key, key) for key in self.columns]
        self._units = {keys.get(key, key): unit for key, unit in self._units.items()}

    def place(self, line: int) -> Origin:
        return Origin(self.origin.file, line, self.origin.sheet)

    def lines(self) -> Iterator[Line]:
        """Each row that is more than a ruled line, as a list as long as the header."""
        header, width = self._header, len(self._header)
        for count, (line, cells) in enumerate(self._lines):
            cells = [cell.strip() for cell in cells]
            if len(cells) != width:
                if any(cells[width:]) and not self.origin.sheet:
                    raise InputError(
                        f"the row has {len(cells)} cells, but the header has {width}",
                        "Put quotes around any cell that holds the separator.",
                        self.place(line),
                    )
                if len(cells) == 1 and cells[0].startswith(("#", "```")):
                    continue
                cells = (cells + [""] * width)[:width]
            if count > limits.ROWS:
                raise limits.too_many(limits.ROWS, "rows", self.origin)
            if "".join(cells).strip("-=: ") and cells != header:
                yield line, cells

    def rows(self, *quantities: str) -> Iterator[Row]:
        """`quantities` are the columns in which people type rates or sizes."""
        columns, units = self.columns, self._units.items()
        repeated = len(set(columns)) < len(columns)
        for line, cells in self.lines():
            row = Row(zip(columns, cells, strict=True))
            if repeated:
                # Two address columns add up; two values for anything else then fail to parse.
                row.clear()
                for key, cell in zip(columns, cells, strict=True):
                    row[key] = "; ".join(dict.fromkeys(filter(None, (row[key], cell))))
            for key, unit in units:
                if row[key][-1:].isdigit():
                    row[key] += " " + unit
            row.origin = self.place(line)
            for key in quantities if self.decimal_comma else ():
                if number := _THOUSANDS.match(row[key]):
                    remedy = f"Write {number[1]}{number[2]}, or {number[1]},{number[2]}0."
                    raise InputError(
                        f'"{number[0]}" is ambiguous among semicolons', remedy, row.origin
                    )
            yield row

    def refuse_near_misses(self, known: Set[str], hints: Mapping[str, str] | None = None) -> None:
        """Columns of the user's own are fine, but `Limt` or `Max. speed` must not pass for one.

        `hints` gives, for a column that the table may lack, the words that would mean it.
        """
        import difflib

        absent = sorted(known - set(self.columns))
        for column, key in enumerate(self.columns):
            if key in known:
                continue
            meant = difflib.get_close_matches(key[:100], absent, 1, 0.88)
            words = self.words(column)
            meant += [one for one in absent if words & set((hints or {}).get(one, "").split())]
            if meant:
                raise InputError(
                    f'column {column + 1} is not known, but its header suggests "{meant[0]}"',
                    f'Name it "{meant[0]}"; or, if it is your own, add an empty column of '
                    "that name.",
                    self.origin,
                )


def find_table(lines: Iterable[Line], origin: Origin, is_header: HeaderTest) -> Table | None:
    """The table under the first line that is a header, past any title."""
    rest = iter(lines)
    for line, cells in islice((one for one in rest if any(one[1])), _TITLE_LINES):
        if is_header({_split_header(cell.strip())[0] for cell in cells[:2000]}):
            return Table(cells, rest, origin._replace(line=line))
    return None


def refuse_long(text: str, origin: Origin) -> None:
    limits.refuse_above(limits.LINES, text.count("\n"), "lines", origin)


def _split(lines: list[str], start: int, separator: str, origin: Origin) -> Iterator[Line]:
    reader = csv.reader(islice(lines, start, None), delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            following = start + reader.line_num + 1
            if following > line + 1:
                # A cell may hold a line break, but a stray quote must not swallow rows.
                spanned = lines[line - 1 : following - 1]
                list(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            yield line, cells
            line = following
    except csv.Error as error:
        raise InputError(
            f"the row cannot be split into cells ({error})",
            "Look for a quote that is not closed.",
            origin._replace(line=line),
        ) from None


def delimited_table(text: str, origin: Origin, is_header: HeaderTest) -> Table | None:
    """The table in text with commas, semicolons, tabs or bars."""
    head = (line[0] for line in _LINE.finditer(text, 0, 2**20))
    for start, line in islice(
        ((n, one) for n, one in enumerate(head) if one.strip()), _TITLE_LINES
    ):
        for separator in sorted(",;\t|", key=line.count, reverse=True):
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            if find_table([(0, cells)], origin, is_header):
                refuse_long(text, origin)
                lines = _split(_LINE.findall(text), start, separator, origin)
                if table := find_table(lines, origin, is_header):
                    table.decimal_comma = separator == ";"
                return table
    return None


def _cell(value: Any) -> str:
    if isinstance(value, Record):
        # PowerShell writes a switch as {"IsPresent": true}, and a remote enum as {"Value": ...}.
        return _cell(value.get("ispresent", value.get("value")))
    if isinstance(value, list):
        return "\n".join(one for one in value if isinstance(one, str))
    return "" if value is None else str(value)


def object_table(objects: Sequence[tuple[int, dict[str, Any]]], origin: Origin) -> Table:
    """A table from objects and their lines, with a column for every key."""
    keys = list(dict.fromkeys(chain.from_iterable(fields for _, fields in objects)))
    limits.refuse_above(limits.SHEET_CELLS, len(keys) * len(objects), "cells", origin)
    lines = ((line, [_cell(fields.get(key)) for key in keys]) for line, fields in objects)
    return Table(keys, lines, origin._replace(line=objects[0][0] if objects else 0))
