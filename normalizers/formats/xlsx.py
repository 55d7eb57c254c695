"""Writing a table as an Excel workbook in which every cell is text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import xlsxwriter

from normalizers.errors import InputError
from normalizers.formats import values
from normalizers.formats.mentions_table import FURTHER_TEXT_COLUMNS, TEXT_PIECE

SHEET_ROWS = 1_048_576
# In UTF-16 units.
CELL_LENGTH = 32_767
# Excel spells control characters as _x000D_. xlsxwriter protects text that looks like that, but not where
# it shares its last underscore with the next escape.
_MISREAD = re.compile(r"_x[0-9A-Fa-f]{4}(?:_x[0-9A-Fa-f]{4}_|[\x00-\x08\x0b-\x1f\ufffe\uffff])")
# Fixed, so that the same data gives the same bytes.
_CREATED = datetime(2000, 1, 1)


def write_workbook(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """None is an empty cell. A long `document_text` goes on in further columns at the right."""
    buffer = io.BytesIO()
    workbook = xlsxwriter.Workbook(buffer, {"in_memory": True})
    workbook.set_properties({"created": _CREATED})
    sheet = workbook.add_worksheet()
    # Cells take their column's format, so a code keeps its zeros when someone edits it, too.
    sheet.set_column(
        0, len(columns) + len(FURTHER_TEXT_COLUMNS), 14, workbook.add_format({"num_format": "@"})
    )
    text_column = columns.index("document_text") if "document_text" in columns else None
    width, number = len(columns), 0
    for number, row in enumerate(rows, 1):
        cells = ["" if cell is None else str(cell) for cell in row]
        if text_column is not None and cells[text_column]:
            cells[text_column], *further = _pieces(cells[text_column])
            cells += further
            width = max(width, len(cells))
        for column, cell in enumerate(cells):
            if cell and sheet.write_string(number, column, _checked(cell)):
                raise InputError(
                    "An Excel sheet holds {rows:,} rows, and a cell {length:,} characters. Export as CSV.",
                    rows=SHEET_ROWS,
                    length=CELL_LENGTH,
                )
    bold = workbook.add_format({"bold": True, "num_format": "@"})
    for column, heading in enumerate([*columns, *FURTHER_TEXT_COLUMNS][:width]):
        sheet.write_string(0, column, heading, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, number, width - 1)
    sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{SHEET_ROWS}"})
    workbook.close()
    return buffer.getvalue()


def _pieces(text: str) -> Iterator[str]:
    size = len(text) if len(text.encode("utf-16-le")) <= 2 * CELL_LENGTH else TEXT_PIECE
    return (text[start : start + size] for start in range(0, len(text), size))


def _checked(cell: str) -> str:
    if found := _MISREAD.search(cell):
        raise InputError(
            "Excel would misread the characters “{text}” in the data. Export as CSV.",
            text=values.quoted(found[0]),
        )
    return cell
