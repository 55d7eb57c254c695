"""Where the text is in a table of raw reports: what the user chose, with guesses for the rest."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from normalizers.errors import InputError, translatable
from normalizers.formats import limits, raw_columns, values
from normalizers.formats.raw_columns import DETAILS, KNOWN, TERMS, TEXT_PARTS, WHOLE_TEXT, positions
from normalizers.formats.table import Start, heading_key, rows_from
from normalizers.formats.workbook import Workbook

NO_COLUMN = "none"
SAMPLE_ROWS = 200
TITLE_ROWS = 20
# A tab is seldom content, so it comes first.
SEPARATORS = "\t,;|"

Row = tuple[int, list[str]]

# What the command and the API say where a guess would be a gamble.
WHICH_SHEET = translatable("Several sheets could hold the reports. Choose one (--sheet).")
WHICH_HEADER = translatable("It is unclear which row is the header. Give it, or 0 for none (--header-row).")
WHICH_TEXT = translatable("It is unclear which column holds the text. Choose it (--text-column).")
WHICH_DETAILS = translatable(
    "It is unclear which columns hold the source and the patient. "
    "Choose them, or “none” (--source-column, --group-column)."
)
WHICH_UNIT = translatable(
    "This looks like a list of terms. Say whether each row is a term, "
    "each row a document, or the file one document (--unit term, row or file)."
)


class Unit(StrEnum):
    """What becomes one document."""

    FILE = "file"
    ROW = "row"
    TERM = "term"


@dataclass(frozen=True)
class Choices:
    """Whatever is empty is guessed. A column is its heading, its number from 1, or `NO_COLUMN`."""

    unit: str = ""
    sheet: str = ""
    # 0 for a table with no header.
    header_row: int | None = None
    text_column: list[str] = field(default_factory=list)
    id_column: str = ""
    source_column: str = ""
    group_column: str = ""
    title_column: str = ""

    def column(self, detail: str) -> str:
        return str(getattr(self, f"{detail}_column"))


@dataclass
class Layout:
    # The header, or else the first row of content.
    start: Start
    has_header: bool
    sample: list[list[str]]
    title_rows: int
    # Messages for the guesses that could well be wrong.
    doubts: list[str]
    text: list[int] = field(default_factory=list)
    details: dict[str, int] = field(default_factory=dict)
    terms: bool = False

    @property
    def headings(self) -> list[str]:
        return [cell.strip() if self.has_header else "" for cell in self.start.cells]

    @property
    def has_known_header(self) -> bool:
        return bool(positions(self.headings, [*WHOLE_TEXT, *TEXT_PARTS, *TERMS]))

    def reference(self, position: int) -> str:
        """A heading where it can stand for the column, as it also fits files with another column order."""
        heading = self.headings[position]
        is_plain = heading_key(heading) not in ("", NO_COLUMN) and raw_columns.may_be_header([heading])
        is_unique = len(positions(self.headings, [heading_key(heading)])) == 1
        return heading if is_plain and is_unique else str(position + 1)

    def position(self, column: str) -> int:
        column = column.strip()
        if column.isdecimal() and len(column) < 6 and 1 <= int(column) <= len(self.headings):
            return int(column) - 1
        if len(found := positions(self.headings, [heading_key(column)])) != 1:
            raise InputError(
                "The table has no column “{column}”, or several. Give its heading or its number.",
                column=values.quoted(column),
                line=self.start.line,
            )
        return found[0]


def find_layout(text: str, choices: Choices) -> Layout:
    layout = _in_workbook(text, choices) if isinstance(text, Workbook) else _in_text(text, choices)
    columns = [[row[position] for row in layout.sample] for position in range(len(layout.headings))]
    layout.text = list(dict.fromkeys(map(layout.position, choices.text_column))) or _text(layout, columns)
    _choose_details(layout, columns, choices)

    heading = heading_key(layout.headings[layout.text[0]])
    if choices.unit:
        layout.terms = choices.unit == Unit.TERM
    elif heading in TERMS:
        layout.terms = True
    elif not choices.text_column and heading not in KNOWN and raw_columns.are_terms(columns[layout.text[0]]):
        layout.terms = True
        layout.doubts.insert(0, WHICH_UNIT)
    return layout


def _text(layout: Layout, columns: list[list[str]]) -> list[int]:
    longest, stands_out = raw_columns.longest(columns)
    whole, parts, terms = (positions(layout.headings, keys) for keys in (WHOLE_TEXT, TEXT_PARTS, TERMS))
    named = whole or sorted(parts) or terms[:1]
    # A short “診断” or “病名” may stand beside a report whose heading is unknown.
    overlooked = not whole and longest not in named and not raw_columns.are_terms(columns[longest])
    if named and not (overlooked and stands_out):
        if len(named) > 1:
            layout.doubts.append(WHICH_TEXT)
        return named
    is_detail = any(longest in positions(layout.headings, keys) for keys in DETAILS.values())
    if named or is_detail or not stands_out:
        layout.doubts.append(WHICH_TEXT)
    return [longest]


def _choose_details(layout: Layout, columns: list[list[str]], choices: Choices) -> None:
    by_content = {} if layout.has_header else raw_columns.details_by_content(columns, layout.text)
    for detail in DETAILS:
        if (chosen := choices.column(detail)) and chosen != NO_COLUMN:
            layout.details[detail] = layout.position(chosen)
    for detail, keys in DETAILS.items():
        guesses = [by_content[detail]] if detail in by_content else positions(layout.headings, keys)
        free = [guess for guess in guesses if guess not in (*layout.text, *layout.details.values())]
        if free and not choices.column(detail):
            layout.details[detail] = free[0]
            if by_content and detail != "id":
                layout.doubts.append(WHICH_DETAILS)


def _in_workbook(workbook: Workbook, choices: Choices) -> Layout:
    if choices.sheet and choices.sheet not in workbook.sheets:
        raise InputError("The workbook has no sheet “{sheet}”.", sheet=values.quoted(choices.sheet))
    heads = {
        sheet: list(islice(rows_from(workbook, Start("", 1, [], sheet)), SAMPLE_ROWS))
        for sheet in ([choices.sheet] if choices.sheet else workbook.sheets)
    }
    likely = [sheet for sheet, rows in heads.items() if _named_header(rows, choices)] or list(heads)
    sheet = max(likely, key=lambda sheet: sum(len(cell) for _, cells in heads[sheet] for cell in cells))
    layout = _locate(heads[sheet], "", sheet, choices)
    if len(likely) > 1:
        layout.doubts.insert(0, WHICH_SHEET)
    return layout


def _in_text(text: str, choices: Choices) -> Layout:
    head = text[: 2 * limits.DOCUMENT_LENGTH]
    heads: dict[str, list[Row]] = {}
    for separator in SEPARATORS:
        heads[separator] = []
        # A wrong separator trips over quotation marks. If the right one does, reading reports it.
        with suppress(InputError):
            for row in islice(rows_from(head, Start(separator, 1, [])), SAMPLE_ROWS):
                heads[separator].append(row)

    def fit(separator: str) -> tuple[int, bool, int]:
        rows = heads[separator]
        if header := _named_header(rows, choices):
            return _known_headings(header[1], choices), True, 0
        widths = Counter(len(cells) for _, cells in rows)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
        # Only titles may be narrower. Otherwise the separator is punctuation within one column.
        below_titles = next((rows[n:] for n, row in enumerate(rows) if len(row[1]) == width), [])
        is_regular = width > 1 and count >= 0.9 * len(below_titles) and 2 * count >= len(rows)
        return 0, is_regular, count if is_regular else 0

    separator = max(SEPARATORS, key=fit)
    rows = heads[separator] or list(islice(rows_from(text, Start(separator, 1, [])), SAMPLE_ROWS))
    return _locate(rows, separator, "", choices)


def _known_headings(cells: list[str], choices: Choices) -> int:
    chosen = {heading_key(column) for column in choices.text_column if not column.isdecimal()}
    return sum(key in KNOWN or key in chosen for key in map(heading_key, cells))


def _named_header(rows: list[Row], choices: Choices) -> Row | None:
    candidates = [row for row in rows[:TITLE_ROWS] if raw_columns.may_be_header(row[1])]
    # Below a row of content, a known word is content too.
    content = next((line for line, cells in rows if _filled(cells) > 2 and _is_content(cells)), None)
    candidates = [row for row in candidates if content is None or row[0] < content or _filled(row[1]) > 2]
    best = max(candidates, key=lambda row: (_known_headings(row[1], choices), _filled(row[1])), default=None)
    if best is None or not (known := _known_headings(best[1], choices)):
        return None
    return best if known > 1 or not raw_columns.are_identifiers(best[1][:1]) else None


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_content(cells: list[str]) -> bool:
    return not raw_columns.may_be_header(cells) or any(map(raw_columns.is_prose, cells))


def _locate(rows: list[Row], separator: str, sheet: str, choices: Choices) -> Layout:
    if not rows:
        raise InputError("The file is empty.")
    doubts = []
    if choices.header_row:
        first, has_header = next((row for row in rows if row[0] == choices.header_row), None), True
        if first is None:
            raise InputError("This row is empty or too far down to be the header.", line=choices.header_row)
    elif choices.header_row is None and (named := _named_header(rows, choices)):
        first, has_header = named, True
    else:
        # A title fills one cell, where the table's rows fill several.
        is_wide = 2 * sum(_filled(cells) > 1 for _, cells in rows) >= len(rows)
        first = next(row for row in rows if _filled(row[1]) > 1 or not is_wide)
        guess = False if choices.header_row == 0 else _is_header(first, rows, choices)
        has_header = is_wide if guess is None else guess
        if guess is None:
            doubts.append(WHICH_HEADER)
    above = rows.index(first)
    body = [cells for _, cells in rows[above + has_header :]]
    width = len(first[1]) if has_header else max(map(len, body))
    start = Start(separator, first[0], _padded(first[1], width), sheet)
    return Layout(start, has_header, [_padded(cells, width) for cells in body], above, doubts)


def _is_header(first: Row, rows: list[Row], choices: Choices) -> bool | None:
    """Whether a row without a known heading is a header. None where its cells do not tell."""
    cells = first[1]
    if _is_content(cells):
        return False
    below = [_padded(row, len(cells)) for line, row in rows if line > first[0]]
    for position, cell in enumerate(cells):
        if raw_columns.are_identifiers([row[position] for row in below]):
            return not raw_columns.are_identifiers([cell])
    return False if choices.unit == Unit.TERM and _filled(cells) == 1 else None


def _padded(cells: list[str], width: int) -> list[str]:
    return [*cells, *[""] * (width - len(cells))][:width]
