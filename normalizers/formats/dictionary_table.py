"""Synonym dictionaries: terms with codes, or with the names of their concepts as in 万病辞書."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from normalizers.documents import NIL, Answer
from normalizers.errors import InputError, Note, Param
from normalizers.folding import fold, fold_many
from normalizers.formats import limits, terms_table, values
from normalizers.formats.results import DictionaryFile
from normalizers.formats.source import located
from normalizers.formats.table import Columns
from normalizers.vocabulary import Vocabulary

_TERM_HEADINGS = (*terms_table.COLUMNS.names["mention"], "synonym", "同義語")
BY_CODE = Columns(
    {"mention": _TERM_HEADINGS, "concepts": terms_table.COLUMNS.names["concepts"]},
    required=("mention", "concepts"),
)
BY_NAME = Columns(
    {"mention": _TERM_HEADINGS, "標準病名": ("standard_name",)}, required=("mention", "標準病名")
)
UNCODABLE = "-1"
_COMMA = re.compile("[，,]")
# The most commas that one name is taken to hold, which bounds the search for a split.
COMMAS_IN_A_NAME = 8


def names_its_targets(text: str) -> bool:
    return BY_NAME.recognise(text) and not BY_CODE.recognise(text)


def read(text: str, vocabulary: Vocabulary) -> DictionaryFile:
    by_name = names_its_targets(text)
    columns, target = (BY_NAME, "標準病名") if by_name else (BY_CODE, "concepts")
    answer_for = cache(_name_reader(vocabulary) if by_name else _code_reader(vocabulary))
    entries, unknown, blank = [], [], []
    for line, row in columns.read(text):
        with located(line=line):
            term = values.checked(row["mention"], "mention", limits.MENTION_LENGTH)
            cell = values.checked(row[target], target, limits.NAME_LENGTH)
            if not term or not cell:
                blank.append(line)
            elif (answer := NIL if cell == UNCODABLE else answer_for(cell)) is None:
                unknown.append((line, cell))
            else:
                entries.append((term, answer))
    if not entries:
        raise InputError("No row of the dictionary leads to a concept of this vocabulary.")
    notes = []
    if unknown:
        params: dict[str, Param] = {"count": len(unknown), "target": values.quoted(unknown[0][1])}
        notes.append(
            Note(
                "Rows left out because the vocabulary lacks their target: {count}, such as {target}.",
                params,
                line=unknown[0][0],
            )
        )
    if blank:
        notes.append(
            Note(
                "Rows left out for lack of a term or a target: {count}.", {"count": len(blank)}, line=blank[0]
            )
        )
    return DictionaryFile(entries, notes)


def _code_reader(vocabulary: Vocabulary) -> Callable[[str], Answer | None]:
    def answer_for(cell: str) -> Answer | None:
        codes = values.answer_in_cell(cell, "concepts")
        return vocabulary.resolve(codes) if codes is not None and all(map(vocabulary.find, codes)) else None

    return answer_for


def _name_reader(vocabulary: Vocabulary) -> Callable[[str], Answer | None]:
    # Names come last, so that they win over another concept's synonym.
    pairs = [(synonym, concept.code) for concept in vocabulary for synonym in concept.synonyms]
    pairs += [(concept.name, concept.code) for concept in vocabulary]
    exact = {unicodedata.normalize("NFKC", name): code for name, code in pairs}
    folded = dict(zip(fold_many(name for name, _ in pairs), (code for _, code in pairs), strict=True))

    def answer_for(cell: str) -> Answer | None:
        """Split into the fewest names, since a name may itself hold a comma."""
        pieces = _COMMA.split(unicodedata.normalize("NFKC", cell))
        splits: dict[int, list[str]] = {0: []}
        for end in range(1, len(pieces) + 1):
            for start in range(max(0, end - 1 - COMMAS_IN_A_NAME), end):
                name = ",".join(pieces[start:end]).strip()
                code = start in splits and (exact.get(name) or folded.get(fold(name)))
                if code and (end not in splits or len(splits[start]) + 1 < len(splits[end])):
                    splits[end] = [*splits[start], code]
        return tuple(sorted(set(splits[len(pieces)]))) if len(pieces) in splits else None

    return answer_for
