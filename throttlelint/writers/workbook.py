"""Excel workbooks. Text is always written as text, so none of it can become a formula."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from typing import NamedTuple

from ..model.errors import InputError
from ..readers.entries import FIELDS
from .site_document import Document, Fields, Gap

_MOST_CHARACTERS = 32767
_TO_FILL_IN = "to fill in"


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[object]]


def workbook(sheets: Mapping[str, Sheet]) -> bytes:
    import xlsxwriter

    data = BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        # Without the text format, Excel turns a typed 22:00 or 8h into something else.
        text = book.add_format({"num_format": "@", "valign": "top", "text_wrap": True})
        gap = book.add_format({"num_format": "@", "bg_color": "#FFF2CC", "border": 1})
        for title, (header, rows) in sheets.items():
            sheet, widths, number = book.add_worksheet(title), [len(one) + 3 for one in header], 0
            sheet.write_row(0, 0, header, heading)
            for number, row in enumerate(rows, 1):
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        if len(cell) > _MOST_CHARACTERS:
                            raise InputError(
                                f"a cell of sheet {title} is too long for Excel",
                                "Choose another --format.",
                            )
                        sheet.write_string(number, column, cell, text)
                        if len(cell) > widths[column]:
                            widths[column] = max(widths[column], *map(len, cell.split("\n")))
                    elif isinstance(cell, Gap):
                        sheet.write_blank(number, column, None, gap)
                    elif cell is not None:
                        sheet.write(number, column, cell)
            for column, width in enumerate(widths):
                sheet.set_column(column, column, min(max(width + 2, 12), 70), text)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, number, len(header) - 1)
    return data.getvalue()


def _cell(value: object) -> object:
    return "\n".join(value) if isinstance(value, list) else value


def _row(columns: Sequence[str], fields: Fields) -> list[object]:
    if "between" in fields:
        fields = fields | dict(zip(("between", "and"), fields["between"], strict=True))
    hints = "; ".join(f"{key}: {one.hint}" for key, one in fields.items() if isinstance(one, Gap))
    return [*(_cell(fields.get(column)) for column in columns), hints or None]


def site_workbook(document: Document) -> bytes:
    """A sheet for each list. A gap is a yellow cell, which the last column explains."""
    sheets = {}
    for kind, entries in document.lists.items():
        columns = [
            c for key in FIELDS[kind] for c in (("between", "and") if key == "between" else (key,))
        ]
        sheets[kind] = Sheet([*columns, _TO_FILL_IN], [_row(columns, fields) for fields in entries])
    columns = ["setting", "value"]
    settings = [{"setting": key, "value": document.settings.get(key)} for key in FIELDS["settings"]]
    sheets["settings"] = Sheet([*columns, _TO_FILL_IN], [_row(columns, one) for one in settings])
    filled_first = sorted(sheets.items(), key=lambda item: not item[1].rows)
    return workbook(dict(filled_first))
