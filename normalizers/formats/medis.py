"""MEDIS-DC's ICD10対応標準病名マスター (`byomeiNNN.zip`): names in `nmain`, their synonyms in `index`."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from normalizers.errors import InputError, Note
from normalizers.formats import limits, master, values
from normalizers.formats.results import VocabularyFile
from normalizers.formats.source import JAPANESE_ENCODINGS, file_text, located
from normalizers.formats.table import find_start, rows_from
from normalizers.formats.vocabulary_parts import (
    Progress,
    current_successors,
    distinct_names,
    member_named,
    reported,
    vocabulary_file,
)
from normalizers.vocabulary import Concept, Vocabulary

NAMES_FILE, INDEX_FILE = r"nmain\d*\.(txt|csv)", r"index\d*\.(txt|csv)"

# Positions from 0.
CHANGE, NUMBER, NAME, READING, ADOPTION, EXCHANGE_CODE = range(6)
ICD10 = slice(6, 8)
CODE, SHORT_NAME, SUCCESSOR = 10, 11, 15
TERM, TARGET, KIND, SCRIPT, SYNONYMY = range(5)

NUMBER_DIGITS = 8
DELETED = "1"
DISEASE, MODIFIER = "1", "2"
KANA = "2"
SAME_MEANING, ADVISED_AGAINST = "0", "8"

# An exchange code's index terms, under the `Concept` field that they go to.
Terms = defaultdict[str, list[str]]


def recognise(text: str) -> bool:
    return find_start(text, _is_name_row) is not None


def recognise_archive(members: Mapping[str, bytes]) -> bool:
    return member_named(members, NAMES_FILE) is not None


def read(text: str, progress: Progress) -> VocabularyFile:
    return _read_names(text, {}, progress)


def read_archive(members: Mapping[str, bytes], progress: Progress) -> VocabularyFile:
    index: dict[str, Terms] = {}
    if path := member_named(members, INDEX_FILE):
        with located(file=path):
            index = _read_index(file_text(members[path], JAPANESE_ENCODINGS))
    path = member_named(members, NAMES_FILE)
    assert path is not None
    with located(file=path):
        return _read_names(file_text(members[path], JAPANESE_ENCODINGS), index, progress)


def _is_name_row(cells: list[str]) -> bool:
    if len(cells) <= SUCCESSOR:
        return False
    change, number, adoption = (master.flag(cells[column]) for column in (CHANGE, NUMBER, ADOPTION))
    return (
        len(change) == len(adoption) == 1 and len(number) == NUMBER_DIGITS and (change + number).isdecimal()
    )


def _is_index_row(cells: list[str]) -> bool:
    return len(cells) > SYNONYMY and master.flag(cells[KIND]) in (DISEASE, MODIFIER)


def _rows(text: str, is_row: Callable[[list[str]], bool]) -> Iterator[tuple[int, list[str]]]:
    first = find_start(text, is_row)
    if first is None:
        raise InputError("This file does not have the columns of the MEDIS master.")
    for line, row in rows_from(text, first):
        if not is_row(row):
            raise InputError(
                "This is not a whole row of the disease master. Download the file again.", line=line
            )
        yield line, [cell.strip() for cell in row]


def _exchange_code(cell: str) -> str:
    """Empty for 0000, which stands for none. Excel drops leading zeros."""
    return unicodedata.normalize("NFKC", cell).upper().lstrip("0")


def _read_index(text: str) -> dict[str, Terms]:
    index: dict[str, Terms] = defaultdict(lambda: defaultdict(list))
    for line, cells in _rows(text, _is_index_row):
        kind, script, synonymy = map(master.flag, cells[KIND : SYNONYMY + 1])
        target = _exchange_code(cells[TARGET])
        if kind == DISEASE and target and synonymy != ADVISED_AGAINST:
            same = "readings" if script == KANA else "synonyms"
            with located(line=line):
                term = values.checked(cells[TERM], "索引用語", limits.NAME_LENGTH)
            index[target][same if synonymy == SAME_MEANING else "search_terms"].append(term)
    return index


def _read_names(text: str, index: Mapping[str, Terms], progress: Progress) -> VocabularyFile:
    groups: dict[str, list[master.Name]] = defaultdict(list)
    names: dict[str, master.Name] = {}
    code_of: dict[str, str] = {}
    deleted: dict[str, str] = {}
    for line, cells in reported(_rows(text, _is_name_row), text, progress):
        with located(line=line):
            number, written = master.flag(cells[NUMBER]), cells[CODE]
            code = code_of[number] = master.disease_code(written) if written.strip("0") else number
            if master.flag(cells[CHANGE]) == DELETED:
                deleted[code] = master.flag(cells[SUCCESSOR])
                continue
            name = master.checked_name(
                code, cells[ADOPTION], cells[NAME], cells[SHORT_NAME], cells[READING], cells[ICD10]
            )
            if master.is_new(name, names):
                groups[_exchange_code(cells[EXCHANGE_CODE]) or code].append(name)

    vocabulary = Vocabulary(
        _with_terms(concept, index[key]) if key in index else concept
        for key, group in groups.items()
        for concept in master.concepts_of(group)
    )
    replaced_by = {code: code_of[number] for code, number in deleted.items() if number in code_of}
    vocabulary.successors = current_successors(replaced_by, vocabulary)
    notes = [Note("Retired names left out: {count}.", {"count": len(deleted)})] if deleted else []
    if uncoded := sum(len(code) == NUMBER_DIGITS for code in names):
        notes.append(
            Note("Names with no レセ電算コード, kept under their 病名管理番号: {count}.", {"count": uncoded})
        )
    if not index:
        notes.append(Note("The index of synonyms is missing. Import the whole zip to get them."))
    return vocabulary_file(vocabulary, notes)


def _with_terms(concept: Concept, terms: Terms) -> Concept:
    synonyms = distinct_names([*concept.synonyms, *terms["synonyms"]], "索引用語", concept.name)
    return concept._replace(
        synonyms=synonyms,
        readings=distinct_names([*concept.readings, *terms["readings"]], "索引用語"),
        search_terms=distinct_names(terms["search_terms"], "索引用語", concept.name, *synonyms),
    )
