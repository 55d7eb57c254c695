"""What the readers return."""

from dataclasses import dataclass

from normalizers.documents import Answer, Document
from normalizers.errors import Note
from normalizers.vocabulary import Vocabulary


@dataclass(slots=True)
class VocabularyFile:
    vocabulary: Vocabulary
    # The master's current rows, or a table's names and synonyms.
    names: int
    notes: list[Note]


@dataclass(slots=True)
class DocumentsFile:
    documents: list[Document]
    notes: list[Note]


@dataclass(slots=True)
class DictionaryFile:
    # Each term with its answer, in the concepts' own codes.
    entries: list[tuple[str, Answer]]
    notes: list[Note]
