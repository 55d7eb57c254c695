"""The 傷病名マスター of 社会保険診療報酬支払基金 (`b_YYYYMMDD.txt`), which has no header."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

from normalizers.errors import InputError, Note
from normalizers.formats import limits, values
from normalizers.formats.results import VocabularyFile
from normalizers.formats.source import located
from normalizers.formats.table import Start, find_start, rows_from
from normalizers.formats.vocabulary_parts import Progress, reported
from normalizers.vocabulary import Concept, Vocabulary

# Positions from 0; the published layout counts from 1.
CHANGE, KIND, CODE, SUCCESSOR, NAME, SHORT_NAME, READING, ADOPTION, EXCHANGE_CODE = (
    0,
    1,
    2,
    3,
    5,
    7,
    9,
    11,
    12,
)
ICD10 = slice(15, 17)
USED_COLUMNS = ICD10.stop

DISEASE_MASTER = "B"
RETIRED = ("1", "9")
ADOPTED_AS_SYNONYM = "3"
PLACEHOLDER = "0000999"
NO_EXCHANGE_CODE = ("", "0", "0000")
CODE_DIGITS = 7


class Name(NamedTuple):
    is_synonym: bool
    code: str
    name: str
    short_name: str
    reading: str
    icd10: list[str]


def recognise(text: str) -> bool:
    return _first_row(text) is not None


def read(text: str, progress: Progress) -> VocabularyFile:
    first = _first_row(text)
    assert first is not None
    by_exchange_code: dict[str, list[Name]] = defaultdict(list)
    names: dict[str, Name] = {}
    retired: dict[str, str] = {}
    for line, row in reported(rows_from(text, first), text, progress):
        with located(line=line):
            if len(row) < len(first.cells) or not _is_master_row(row):
                raise InputError("This is not a whole row of the disease master. Download the file again.")
            cells = [cell.strip() for cell in row[:USED_COLUMNS]]
            code = disease_code(cells[CODE])
            if flag(cells[CHANGE]) in RETIRED:
                retired[code] = disease_code(cells[SUCCESSOR] or code)
            elif code != PLACEHOLDER:
                name = checked_name(
                    code, cells[ADOPTION], cells[NAME], cells[SHORT_NAME], cells[READING], cells[ICD10]
                )
                if is_new(name, names):
                    exchange_code = unicodedata.normalize("NFKC", cells[EXCHANGE_CODE]).upper()
                    key = code if exchange_code in NO_EXCHANGE_CODE else exchange_code
                    by_exchange_code[key].append(name)

    concepts = [concept for group in by_exchange_code.values() for concept in concepts_of(group)]
    successors = {old: new for old, new in retired.items() if old not in names and new != old and int(new)}
    notes = [Note("Retired names left out: {count}.", {"count": len(retired)})] if retired else []
    return VocabularyFile(Vocabulary(concepts, successors), len(names), notes)


def _is_master_row(cells: list[str]) -> bool:
    return (
        len(cells) >= USED_COLUMNS
        and cells[KIND].strip().upper() == DISEASE_MASTER
        and flag(cells[CHANGE]).isdecimal()
    )


def flag(cell: str) -> str:
    """pandas writes 3 as 3.0 in a column that has a blank."""
    return cell.strip().partition(".")[0]


def _first_row(text: str) -> Start | None:
    return find_start(text, _is_master_row)


def disease_code(cell: str) -> str:
    code = values.code(cell, "傷病名コード")
    if not code.isdecimal() or len(code) > CODE_DIGITS:
        raise InputError("“{code}” is not a seven-digit disease code.", code=values.quoted(code))
    # Excel drops leading zeros.
    return code.zfill(CODE_DIGITS)


def checked_name(
    code: str, adoption: str, name: str, short_name: str, reading: str, icd10: list[str]
) -> Name:
    return Name(
        flag(adoption) == ADOPTED_AS_SYNONYM,
        code,
        values.checked(name, "傷病名基本名称", limits.NAME_LENGTH, required=True),
        values.checked(short_name, "傷病名省略名称", limits.NAME_LENGTH),
        values.checked(reading, "傷病名カナ名称", limits.NAME_LENGTH),
        [values.dotted_icd10(values.checked(cell, "ICD-10")) for cell in icd10 if cell],
    )


def is_new(name: Name, names: dict[str, Name]) -> bool:
    """Enter the name under its code. A row may be repeated, but not contradicted."""
    known = names.setdefault(name.code, name)
    if known != name:
        raise InputError("The code {code} has two different rows.", code=name.code)
    return known is name


def concepts_of(group: list[Name]) -> list[Concept]:
    """Names that share an exchange code are one concept, unless several claim to be its main name."""
    if len(group) == 1:
        return [_concept(group[0], [])]
    main, *others = sorted(group, key=lambda name: name.is_synonym)
    synonyms = [name for name in others if name.is_synonym]
    return [_concept(main, synonyms), *(_concept(name, []) for name in others if not name.is_synonym)]


def _concept(main: Name, synonyms: list[Name]) -> Concept:
    rows = [main, *synonyms]
    spellings = dict.fromkeys([text for row in rows for text in (row.name, row.short_name) if text])
    return Concept(
        code=main.code,
        name=main.name,
        synonyms=tuple(spellings)[1:],
        alternative_codes=tuple([row.code for row in synonyms]),
        readings=tuple(dict.fromkeys([row.reading for row in rows if row.reading])),
        icd10=tuple(dict.fromkeys([code for row in rows for code in row.icd10])),
    )
