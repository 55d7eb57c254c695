"""Reading and writing files. Formats are told apart by content, never by a file's name.

A further format is a module with `recognise(text)` and `read(text)`, and one line in a list below.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from normalizers.documents import Document, LabelRow
from normalizers.errors import InputError, Note
from normalizers.formats import (
    abbreviations_table,
    dictionary_table,
    jsonl,
    labels_table,
    master,
    medtxt,
    mentions_table,
    pubtator,
    terms_table,
    vocabulary_table,
)
from normalizers.formats.collect import collect
from normalizers.formats.jsonl import document_record, write_jsonl
from normalizers.formats.mentions_table import MENTION_COLUMNS, mention_rows
from normalizers.formats.results import DictionaryFile, DocumentsFile, VocabularyFile
from normalizers.formats.source import JAPANESE_ENCODINGS, file_text, located
from normalizers.formats.table import write_table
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
    "read_documents",
    "read_examples",
    "read_labels",
    "read_vocabulary",
    "records_as_written",
    "write_jsonl",
    "write_table",
]

Recogniser = Callable[[str], bool]

# The first format that recognises a text reads it.
VOCABULARY_FORMATS: list[tuple[Recogniser, Callable[[str], VocabularyFile]]] = [
    (master.recognise, master.read),
    (vocabulary_table.COLUMNS.recognise, vocabulary_table.read),
]
DOCUMENT_FORMATS: list[tuple[Recogniser, Callable[[str], Iterable[Document | Note]]]] = [
    (jsonl.recognise, jsonl.read),
    (medtxt.recognise, medtxt.read),
    (pubtator.recognise, pubtator.read),
    (mentions_table.COLUMNS.recognise, mentions_table.read),
    (terms_table.recognise, terms_table.read),
]


def read_vocabulary(data: bytes, name: str) -> VocabularyFile:
    """`name` is the file's name, for messages."""
    with located(file=name):
        text = file_text(data)
        read = next((read for recognise, read in VOCABULARY_FORMATS if recognise(text)), None)
        if read is None:
            raise InputError(
                "This is neither the 支払基金 disease master (b_YYYYMMDD.zip or .txt) "
                "nor a table whose header has the columns “code” and “name”."
            )
        result = read(text)
        if not result.vocabulary:
            raise InputError("The file holds no concepts.")
    return replace(result, notes=[replace(note, file=name) for note in result.notes])


def read_documents(data: bytes, name: str) -> DocumentsFile:
    with located(file=name):
        text = file_text(data)
        read = next((read for recognise, read in DOCUMENT_FORMATS if recognise(text)), None)
        if read is None and labels_table.COLUMNS.recognise(text):
            raise InputError("This is a labels table. Import its documents first, then import it as labels.")
        if read is None:
            raise InputError(
                "This is not JSON Lines, MedTxt XML, PubTator, or a table whose header has the column "
                "“mention”, or “document” and “document_text”."
            )
        result = collect(read(text))
    return replace(result, notes=[replace(note, file=name) for note in result.notes])


def records_as_written(data: bytes, documents: Iterable[Document]) -> Iterator[jsonl.Record]:
    """The documents that were read from `data` as JSON records. JSON Lines keeps its unknown keys."""
    text = file_text(data)
    return (
        jsonl.records_as_written(text, documents)
        if jsonl.recognise(text)
        else map(document_record, documents)
    )


def read_dictionary(data: bytes, name: str, vocabulary: Vocabulary) -> DictionaryFile:
    with located(file=name):
        result = dictionary_table.read(file_text(data), vocabulary)
    return replace(result, notes=[replace(note, file=name) for note in result.notes])


def read_examples(data: bytes, name: str, vocabulary: Vocabulary) -> DocumentsFile:
    """Labelled documents in any format, or the terms of a dictionary that names its targets."""
    with located(file=name):
        text = file_text(data)
    if jsonl.recognise(text) or not dictionary_table.names_its_targets(text):
        return read_documents(data, name)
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
