"""The sheets of an `.xlsx` file, as lines of text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from io import BytesIO

from ..model import limits
from ..model.errors import InputError, Origin
from .table import Line

MAGIC = b"PK\x03\x04"


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, time):
        return f"{value:%H:%M:%S}".removesuffix(":00")
    if isinstance(value, timedelta):
        return f"{value.total_seconds():g}s"
    if isinstance(value, date) and not isinstance(value, datetime):
        return value.isoformat()
    return str(value)


def _refuse_oversized(archive: zipfile.ZipFile, origin: Origin) -> None:
    parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    limits.refuse_above(limits.UNPACKED_BYTES, unpacked, "bytes in the unpacked workbook", origin)
    for part in parts:
        # A sheet is held as a full rectangle, so one far-off cell could exhaust the memory.
        sheet = archive.read(part)
        if b"sheetData" in sheet:
            filled = re.findall(rb"""\sr=["']([A-Za-z]*)(\d{1,9})["'][^>/]*+>""", sheet)
            columns = {letters.upper() for letters, _ in filled} | {b"A"}
            last = max(columns, key=lambda letters: (len(letters), letters))
            width = sum((c - 64) * 26**n for n, c in enumerate(reversed(last[:5])))
            height = max(map(int, {row for _, row in filled}), default=0)
            limits.refuse_above(limits.SHEET_CELLS, width * height, "cells in one sheet", origin)


def sheets(data: bytes, origin: Origin) -> Iterator[tuple[Origin, Iterator[Line]]]:
    """Each sheet's place and lines. Nothing, for a ZIP file that is no workbook."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return
            _refuse_oversized(archive, origin)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        # RVTools repeats its machines on two dozen sheets, of which this one has every address.
        names = [name for name in book.sheet_names if name == "vNetwork"] or book.sheet_names
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            rows = sheet.to_python(skip_empty_area=False)
            # A cell that is merged down, such as a host's name, holds for each of its rows.
            for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            lines = (
                (line, [cell if type(cell) is str else _text(cell) for cell in cells])
                for line, cells in enumerate(rows, 1)
            )
            yield origin._replace(sheet=name), lines
    except (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, RuntimeError) as error:
        raise InputError(
            f"the workbook is damaged ({error})", "Save it again from Excel.", origin
        ) from None
