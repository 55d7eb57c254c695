"""A vocabulary as a table, one concept a row."""

from collections.abc import Iterable

from normalizers.errors import InputError, Note
from normalizers.formats import limits, values
from normalizers.formats.results import VocabularyFile
from normalizers.formats.source import located
from normalizers.formats.table import Columns
from normalizers.formats.vocabulary_parts import (
    Progress,
    concept_code,
    distinct_names,
    reported,
    vocabulary_file,
)
from normalizers.vocabulary import Concept, Vocabulary

COLUMNS = Columns(
    {
        "code": ("コード", "傷病名コード", "病名コード", "概念コード", "レセ電算コード", "id"),
        "name": ("名称", "病名", "傷病名", "標準病名", "傷病名基本名称", "病名表記", "名前"),
        "synonyms": ("synonym", "同義語", "別名"),
        "alternative_codes": ("alternative_code", "代替コード", "別コード"),
        "parents": ("parent", "親コード", "上位コード", "上位概念", "親"),
        "reading": ("readings", "読み", "よみ", "読み仮名", "よみがな", "ふりがな", "フリガナ", "カナ"),
        "icd10": ("icd10_code", "ICD10コード", "ICDコード"),
    },
    required=("code", "name"),
)


def read(text: str, progress: Progress) -> VocabularyFile:
    return from_rows(reported(COLUMNS.read(text), text, progress))


def from_rows(rows: Iterable[tuple[int, dict[str, str]]]) -> VocabularyFile:
    concepts: dict[str, Concept] = {}
    repeats = []
    for line, row in rows:
        with located(line=line):
            concept = _concept(row)
            if concept.code not in concepts:
                concepts[concept.code] = concept
            elif concepts[concept.code] == concept:
                repeats.append(line)
            else:
                raise InputError(
                    "The code {code} has two different rows. Keep one, "
                    "with the other names under “synonyms”.",
                    code=concept.code,
                )
    notes = []
    if repeats:
        notes.append(Note("Repeated rows kept once: {count}.", {"count": len(repeats)}, line=repeats[0]))
    return vocabulary_file(Vocabulary(concepts.values()), notes)


def _concept(row: dict[str, str]) -> Concept:
    code = concept_code(row["code"], "code")
    name = values.checked(row["name"], "name", limits.NAME_LENGTH, required=True)
    return Concept(
        code=code,
        name=name,
        synonyms=distinct_names(values.items(row["synonyms"]), "synonyms", name),
        alternative_codes=_codes(row, "alternative_codes", but=code),
        parents=_codes(row, "parents", but=code),
        readings=distinct_names(values.items(row["reading"]), "reading"),
        icd10=tuple(
            [values.dotted_icd10(values.checked(item, "icd10")) for item in values.items(row["icd10"])]
        ),
    )


def _codes(row: dict[str, str], column: str, but: str) -> tuple[str, ...]:
    return tuple([code for item in values.items(row[column]) if (code := values.code(item, column)) != but])
