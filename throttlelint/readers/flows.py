"""The table of flows that `match` takes."""

from typing import NamedTuple

from ..model.errors import InputError, Origin
from . import workbook
from .batch import having
from .files import Source, decode
from .table import delimited_table, find_table

_FROM, _TO = ("from", "source"), ("to", "target", "destination")


class FlowTable(NamedTuple):
    sources: list[str]
    targets: list[str]
    lines: list[int]
    origin: Origin


def read_flows(path: str) -> FlowTable:
    source = Source(path)
    data, is_header = source.read(), having("|".join(_FROM), "|".join(_TO))
    if data.startswith(workbook.MAGIC):
        sheets = workbook.sheets(data, source.origin)
        tables = (find_table(lines, place, is_header) for place, lines in sheets)
        table = next(filter(None, tables), None)
    else:
        table = delimited_table(decode(data).text, source.origin, is_header)
    rows = list(table.lines()) if table else []
    if not table or not rows:
        raise InputError(
            "there is no table of flows here", 'Give rows under "from" and "to".', source.origin
        )
    first, second = (
        next(table.columns.index(key) for key in keys if key in table.columns)
        for keys in (_FROM, _TO)
    )
    return FlowTable(
        [cells[first] for _, cells in rows],
        [cells[second] for _, cells in rows],
        [line for line, _ in rows],
        table.origin,
    )
