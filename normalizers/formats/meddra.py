"""MedDRA's ASCII files in a zip, with MedDRA/J's `*_j.asc` beside them where there are any."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from normalizers.errors import InputError, Note
from normalizers.formats import limits, values
from normalizers.formats.results import VocabularyFile
from normalizers.formats.source import ENCODINGS, JAPANESE_ENCODINGS, file_text, located
from normalizers.formats.vocabulary_parts import Progress, distinct_names, member_named, vocabulary_file
from normalizers.vocabulary import Concept, Vocabulary

# Positions from 0. Every file of terms starts with a code and a name.
LLT_PT, LLT_CURRENCY, LLT_JAPANESE_CURRENCY = 2, 9, 2
PRIMARY_ROUTE = 11
# From the top down: each level's code and name in mdhier.asc.
LEVELS = {"soc": (3, 7), "hlgt": (2, 6), "hlt": (1, 5)}
# Each file that must be there, with the number of fields that are read from it.
REQUIRED = {"pt": 2, "llt": LLT_CURRENCY + 1, "mdhier": PRIMARY_ROUTE + 1}
NO = "N"
STEPS = 3

_TERMS_FILE = re.compile(r"(^|/)(pt|llt|mdhier)(_j)?\.asc$", re.IGNORECASE)
_CODE = re.compile("[0-9]{8}")

Members = Mapping[str, bytes]


class Wording(NamedTuple):
    names: list[str]
    readings: list[str]


def recognise_archive(members: Members) -> bool:
    return any(_TERMS_FILE.search(path) for path in members)


def read_archive(members: Members, progress: Progress) -> VocabularyFile:
    if missing := [f"{table}.asc" for table in REQUIRED if not member_named(members, rf"{table}\.asc")]:
        raise InputError(
            "The archive lacks these MedDRA files: {files}. Zip all the .asc files together.",
            files=", ".join(missing),
        )
    japanese = {cells[0]: cells for cells in _rows(members, "pt_j", 2)}
    terms = {}
    for code, name, *_ in _rows(members, "pt", REQUIRED["pt"]):
        translated = japanese.get(code, [])
        terms[code] = Wording([*translated[1:2], name], translated[2:5])
    progress(1, STEPS)
    lower_codes, successors = _add_lowest_terms(members, terms)
    progress(2, STEPS)
    parents, groups = _hierarchy(members)

    concepts = []
    for code, wording in terms.items():
        name, *synonyms = distinct_names(wording.names, "name")
        readings = distinct_names(wording.readings, "kana")
        concepts.append(
            Concept(code, name, tuple(synonyms), tuple(lower_codes[code]), tuple(parents[code]), readings)
        )
    notes = [Note("Non-current LLTs left out: {count}.", {"count": len(successors)})] if successors else []
    return vocabulary_file(Vocabulary(concepts, successors, groups), notes)


def _rows(members: Members, table: str, fields: int) -> Iterator[list[str]]:
    """Fields end in `$` and are never quoted. A file that is absent has no rows."""
    path = member_named(members, rf"{table}\.asc")
    if path is None:
        return
    with located(file=path):
        text = file_text(members[path], JAPANESE_ENCODINGS if table.endswith("_j") else ENCODINGS)
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        cells = [cell.strip() for cell in line.split("$")]
        if not any(cells):
            continue
        with located(file=path, line=number):
            if len(cells) < fields or not _CODE.fullmatch(cells[0]) or not cells[1]:
                raise InputError("This is not a whole row of a MedDRA file. Unpack the release again.")
            for cell in cells:
                values.checked(cell, table, limits.NAME_LENGTH)
        yield cells


def _add_lowest_terms(
    members: Members, terms: dict[str, Wording]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Returns each PT's current LLT codes, and each non-current LLT's PT."""
    japanese = {cells[0]: cells for cells in _rows(members, "llt_j", LLT_JAPANESE_CURRENCY + 1)}
    lower_codes, successors = defaultdict(list), {}
    for cells in _rows(members, "llt", REQUIRED["llt"]):
        code, preferred = cells[0], cells[LLT_PT]
        if preferred not in terms:
            raise InputError(
                "The LLT {code} belongs to a PT that pt.asc lacks. Take all files from one version.",
                code=code,
            )
        if cells[LLT_CURRENCY].upper() == NO:
            successors[code] = preferred
            continue
        if code != preferred:
            lower_codes[preferred].append(code)
        translated = japanese.get(code)
        if translated and translated[LLT_JAPANESE_CURRENCY].upper() != NO:
            terms[preferred].names.append(translated[1])
            terms[preferred].readings.extend(translated[3:6])
        terms[preferred].names.append(cells[1])
    return lower_codes, successors


def _hierarchy(members: Members) -> tuple[dict[str, list[str]], dict[str, Concept]]:
    """A level may lie under several organ classes, so it is a group once for each route to it."""
    japanese = {cells[0]: cells[1] for level in LEVELS for cells in _rows(members, f"{level}_j", 2)}
    parents, groups = defaultdict(list), {}
    routes = _rows(members, "mdhier", REQUIRED["mdhier"])
    for cells in sorted(routes, key=lambda cells: cells[PRIMARY_ROUTE].upper() != "Y"):
        route = ""
        for code_at, name_at in LEVELS.values():
            code, above = cells[code_at], (route,) if route else ()
            route += f"/{code}"
            groups[route] = Concept(code, japanese.get(code, cells[name_at]), parents=above)
        parents[cells[0]].append(route)
    return parents, groups
