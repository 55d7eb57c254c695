"""Reading and writing files. Formats are told apart by content, never by a file's name.

A further format is a module with `recognise(text)` and `read(text)`, and one line in a list:
in `vocabularies` for vocabularies, in `document_files` for documents.
"""

from dataclasses import replace

from normalizers.documents import Document, LabelRow
from normalizers.formats import (
    abbreviations_table,
    dictionary_table,
    jsonl,
    labels_table,
)
from normalizers.formats.document_files import read_document_files, read_documents, records_as_written
from normalizers.formats.jsonl import document_record, write_jsonl
from normalizers.formats.mentions_table import MENTION_COLUMNS, mention_rows
from normalizers.formats.results import DictionaryFile, DocumentsFile, VocabularyFile
from normalizers.formats.source import JAPANESE_ENCODINGS, archive_members, file_text, located
from normalizers.formats.table import write_table
from normalizers.formats.vocabularies import read_vocabulary
from normalizers.vocabulary import Vocabulary

__all__ = [
    "MENTION_COLUMNS",
    "DictionaryFile",
    "DocumentsFile",
    "VocabularyFile",
    "document_record",
    "mention_rows",
    "read_abbreviations",
    "read_dictionary",
    "read_document_files",
    "read_documents",
    "read_examples",
    "read_labels",
    "read_vocabulary",
    "records_as_written",
    "write_jsonl",
    "write_table",
]


def read_dictionary(data: bytes, name: str, vocabulary: Vocabulary) -> DictionaryFile:
    with located(file=name):
        result = dictionary_table.read(file_text(data), vocabulary)
    return replace(result, notes=[replace(note, file=name) for note in result.notes])


def read_examples(data: bytes, name: str, vocabulary: Vocabulary) -> DocumentsFile:
    """Labelled documents in any format, or the terms of a dictionary that names its targets."""
    with located(file=name):
        text = file_text(data) if len(archive_members(data) or {}) <= 1 else ""
    if jsonl.recognise(text) or not dictionary_table.names_its_targets(text):
        return read_documents(data, name, vocabulary)
    dictionary = read_dictionary(data, name, vocabulary)
    terms = [Document.of_term(str(number), *entry) for number, entry in enumerate(dictionary.entries, 1)]
    return DocumentsFile(terms, dictionary.notes)


def read_abbreviations(data: bytes, name: str) -> list[tuple[str, str]]:
    with located(file=name):
        return abbreviations_table.read(file_text(data))


def read_labels(data: bytes, name: str) -> list[LabelRow]:
    with located(file=name):
        # A few names among digits cannot tell cp932 from cp1252, and would come out garbled.
        return labels_table.read(file_text(data, JAPANESE_ENCODINGS))
