"""What the vocabulary readers share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from normalizers.errors import InputError, Note
from normalizers.formats import limits, values
from normalizers.formats.results import VocabularyFile
from normalizers.formats.workbook import Workbook
from normalizers.vocabulary import Vocabulary

# Is told the lines read so far, and their total.
Progress = Callable[[int, int], None]
Row = TypeVar("Row")

LINES_BETWEEN_REPORTS = 2_000


def unwatched(done: int, total: int) -> None:
    """The progress of a reading that nobody follows."""


def reported(rows: Iterable[tuple[int, Row]], text: str, progress: Progress) -> Iterator[tuple[int, Row]]:
    if isinstance(text, Workbook):
        total = max(map(len, text.sheets.values()), default=0)
    else:
        total = max(text.count("\n"), text.count("\r")) + 1
    due = 0
    for line, row in rows:
        if line >= due:
            progress(min(line, total), total)
            due = line + LINES_BETWEEN_REPORTS
        yield line, row


def member_named(members: Iterable[str], pattern: str) -> str | None:
    """The path of the archive's file whose name matches, in whatever folder and letter case."""
    found = [path for path in members if re.search(rf"(^|/){pattern}$", path, re.IGNORECASE)]
    if len(found) > 1:
        raise InputError(
            "The archive holds both {first} and {second}. Keep one edition in it.",
            first=found[0],
            second=found[1],
        )
    return found[0] if found else None


def concept_code(value: str, field: str) -> str:
    code = values.code(value, field)
    if "|" in code or values.answer([code], field) != (code,):
        raise InputError(
            "“{code}” cannot be a code: NIL and “|” have their own meaning in answers.", code=code
        )
    return code


def distinct_names(names: Iterable[str], field: str, *but: str) -> tuple[str, ...]:
    kept = [name for name in dict.fromkeys(names) if name and name not in but]
    return tuple([values.checked(name, field, limits.NAME_LENGTH) for name in kept])


def current_successors(replaced_by: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, str]:
    """A successor may have been retired in its turn. Chains that reach no concept are dropped."""
    ends: dict[str, str] = {}
    for code in replaced_by:
        chain = []
        while code in replaced_by and code not in ends and not vocabulary.get(code):
            ends[code] = ""
            chain.append(code)
            code = replaced_by[code]
        concept = vocabulary.get(code)
        ends.update(dict.fromkeys(chain, concept.code if concept else ends.get(code, "")))
    return {old: new for old, new in ends.items() if new}


def vocabulary_file(vocabulary: Vocabulary, notes: Iterable[Note] = ()) -> VocabularyFile:
    """Counts names and synonyms, and notes the links that lead nowhere or to two places."""
    notes = list(notes)
    known = vocabulary.positions
    unknown = [
        code
        for concept in vocabulary
        for code in concept.parents
        if code not in known and code not in vocabulary.groups
    ]
    if unknown:
        notes.append(
            Note(
                "Parents that are not in the file: {count}, such as {code}.",
                {"count": len(unknown), "code": unknown[0]},
            )
        )
    shared = {
        code: vocabulary.concepts[known[code]].code
        for position, concept in enumerate(vocabulary)
        for code in concept.alternative_codes
        if known[code] != position
    }
    if shared:
        code, meant = next(iter(shared.items()))
        notes.append(
            Note(
                "Alternative codes of several concepts: {count}. For example, {code} is read as {meant}.",
                {"count": len(shared), "code": code, "meant": meant},
            )
        )
    return VocabularyFile(vocabulary, sum(1 + len(concept.synonyms) for concept in vocabulary), notes)
