"""The one reader and writer of delimited text. A kind of table only declares its `Columns`."""

import csv
import hashlib
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from normalizers.errors import InputError
from normalizers.formats import limits
from normalizers.formats.workbook import Workbook

SEPARATORS = ",\t;|"

# A cell that a spreadsheet would run gets an apostrophe in front. So does one that looks as if it already
# had one, which is what makes the escape reversible; any other cell is written as it is.
_FORMULA_START = r"(?:[\t\r\n]|\s*[=+\-@＝＋－＠])"
_NEEDS_ESCAPE = re.compile("'*" + _FORMULA_START)
_ESCAPED = re.compile("'+" + _FORMULA_START)

# The default is too small for a document in one cell. Lengths are checked per field instead.
csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))


class Start(NamedTuple):
    """The row that a table's content starts with. Whatever stands above it is a title."""

    separator: str
    line: int
    cells: list[str]
    sheet: str = ""


def find_start(text: str, wanted: Callable[[list[str]], bool]) -> Start | None:
    """The topmost line that is `wanted` when split by one of the separators."""
    if isinstance(text, Workbook):
        return next(_starts_in_sheets(text, wanted), None)
    for number, line in enumerate(io.StringIO(text[: limits.TABLE_HEAD_LENGTH], newline=""), 1):
        for separator in SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if wanted(cells):
                    return Start(separator, number, cells)
    return None


def _starts_in_sheets(workbook: Workbook, wanted: Callable[[list[str]], bool]) -> Iterator[Start]:
    for sheet, rows in workbook.sheets.items():
        for number, cells in enumerate(rows[: limits.SHEET_HEAD_ROWS], 1):
            if wanted(cells):
                yield Start("", number, cells, sheet)
                break


def rows_from(text: str, start: Start) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, from `start` on, each with the line on which it begins."""
    if isinstance(text, Workbook):
        rows = enumerate(text.sheets[start.sheet][start.line - 1 :], start.line)
        yield from ((line, list(cells)) for line, cells in rows if any(map(str.strip, cells)))
        return
    lines = io.StringIO(text, newline="")
    for _ in range(start.line - 1):
        next(lines)
    reader = csv.reader(lines, delimiter=start.separator, strict=True)
    line = start.line
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = start.line + reader.line_num
    except csv.Error:
        raise InputError(
            "A quotation mark in this row is not closed, or text follows it. "
            "Put the whole cell in quotation marks and double those inside it.",
            line=line,
        ) from None


def body_rows(text: str, start: Start, *, has_header: bool = True) -> Iterator[tuple[int, list[str]]]:
    """The rows of content, each at least as wide as `start`."""
    width = len(start.cells)
    rows = rows_from(text, start)
    headings = next(rows)[1] if has_header else []
    for line, cells in rows:
        # Files joined end to end repeat their header.
        if headings and cells[1:] == headings[1:] and heading_key(cells[0]) == heading_key(headings[0]):
            continue
        if any(map(str.strip, cells[width:])):
            raise InputError(
                "This row has {count} cells but the header has {expected}. "
                "Put a cell that contains the separator in quotation marks.",
                count=len(cells),
                expected=width,
                line=line,
            )
        yield line, cells + [""] * (width - len(cells))


def fingerprint(rows: Iterable[Iterable[str]]) -> str:
    """Names a table by its content, whatever its encoding, separator, line ends and empty cells."""
    digest = hashlib.sha256()
    for cells in rows:
        row = "\x1f".join(filter(None, map(str.strip, cells))).replace("\r\n", "\n")
        digest.update(f"{row}\x1e".encode(errors="replace"))
    return digest.hexdigest()[:12]


def heading_key(heading: str) -> str:
    return re.sub(r"[\s_\-#\"\ufeff]", "", unicodedata.normalize("NFKC", heading).casefold())


@dataclass(frozen=True)
class Columns:
    """`names` maps each column's own name to the other headings that it goes by."""

    names: Mapping[str, Sequence[str]]
    required: Sequence[str]
    # Columns whose surrounding white space is content.
    verbatim: Sequence[str] = ()

    def recognise(self, text: str) -> bool:
        return self._header(text) is not None

    def read(self, text: str) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line and cells. Every known column is present, empty where the file lacks it."""
        header = self._header(text)
        if header is None:
            raise self.missing_columns(text)
        if isinstance(text, Workbook):
            self._require_one_sheet(text)
        positions = self._positions(header)
        if len(header.cells) == 1:
            # A single column has no separator, so a comma in it is content.
            header = header._replace(separator="\t")
        blank = dict.fromkeys(self.names, "")
        for line, cells in body_rows(text, header):
            row = blank.copy()
            for name, position in positions.items():
                cell = cells[position]
                # A workbook keeps text apart from formulas, so it needs no escape.
                if not header.sheet and _ESCAPED.match(cell):
                    cell = cell[1:]
                row[name] = cell if name in self.verbatim else cell.strip()
            yield line, row

    def missing_columns(self, text: str) -> InputError:
        """The error for a text with no header, which names what the closest row lacks."""
        for count in range(len(self.required) - 1, 0, -1):
            if closest := self._header(text, at_least=count):
                found = self._positions(closest)
                return InputError(
                    "The header lacks these columns: {columns}.",
                    columns=", ".join(name for name in self.required if name not in found),
                    line=closest.line,
                )
        return InputError(
            "No header row was found. It needs these columns: {columns}.", columns=", ".join(self.required)
        )

    def _require_one_sheet(self, workbook: Workbook) -> None:
        sheets = [name for name, rows in workbook.sheets.items() if self.recognise(Workbook({name: rows}))]
        if len(sheets) > 1:
            raise InputError(
                "The sheets “{first}” and “{second}” both hold such a table. Hide one, or join them.",
                first=sheets[0],
                second=sheets[1],
            )

    def _keys(self, name: str) -> list[str]:
        return [heading_key(heading) for heading in (name, *self.names[name])]

    def _header(self, text: str, at_least: int | None = None) -> Start | None:
        required = [set(self._keys(name)) for name in self.required]

        def is_header(cells: list[str]) -> bool:
            headings = set(map(heading_key, cells))
            return sum(not keys.isdisjoint(headings) for keys in required) >= (at_least or len(required))

        return find_start(text, is_header)

    def _positions(self, header: Start) -> dict[str, int]:
        headings = [heading_key(cell) for cell in header.cells]
        positions = {}
        for name in self.names:
            # A column's own name wins over its aliases, and an earlier alias over a later one.
            key = next((key for key in self._keys(name) if key in headings), None)
            if key is None:
                continue
            if headings.count(key) > 1:
                raise InputError(
                    "Two columns are named “{column}”. Remove one.", column=name, line=header.line
                )
            positions[name] = headings.index(key)
        return positions


def write_table(columns: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """For Excel: UTF-8 with a byte order mark, in which no cell runs as a formula. None is an empty cell."""
    output = io.StringIO(newline="")
    writer = csv.writer(output, delimiter=separator)
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    if not cell or isinstance(cell, int | float):
        return cell
    text = str(cell)
    if text[:1].isalnum():
        return text
    return "'" + text if _NEEDS_ESCAPE.match(text) else text
