"""Excel workbooks as rows of text."""

import json
import subprocess
import sys
from pathlib import Path

from normalizers.errors import InputError
from normalizers.formats import limits

CHILD = Path(__file__).with_name("workbook_child.py")
CHILD_FOUND_DAMAGE = 3

Rows = list[list[str]]


class Workbook(str):
    """Passes for a file's text, so that every table reader takes it. Tables are read from `sheets`.

    The text itself is a blank, which no other format recognises.
    """

    sheets: dict[str, Rows]

    def __new__(cls, sheets: dict[str, Rows]) -> "Workbook":
        workbook = super().__new__(cls, " ")
        workbook.sheets = sheets
        return workbook


def read_workbook(data: bytes) -> Workbook:
    """The visible sheets that hold anything, each from its cell A1."""
    # calamine fills the whole rectangle between a sheet's cells and aborts when memory runs out. A tiny
    # file with one far cell would take the server down with it, so a child process does the reading.
    bounds = (limits.WORKBOOK_MEMORY, limits.WORKBOOK_CELLS, limits.UNPACKED_BYTES)
    too_large = InputError(
        "The workbook is too large, or has cells far outside its table. Save the sheet as CSV UTF-8."
    )
    try:
        child = subprocess.run(
            [sys.executable, "-P", CHILD, *map(str, bounds)],
            input=data,
            capture_output=True,
            timeout=limits.WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise too_large from None
    if child.returncode == CHILD_FOUND_DAMAGE:
        raise InputError(
            "This Office file is not an Excel workbook, has a password or is damaged. "
            "Save it as .xlsx with no password, or as text."
        )
    if child.returncode:
        raise too_large
    sheets = {
        name: rows
        for name, rows in json.loads(child.stdout).items()
        if any(cell.strip() for row in rows for cell in row)
    }
    if not sheets:
        raise InputError("The file is empty.")
    return Workbook(sheets)
