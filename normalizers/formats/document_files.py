"""Which reader takes a file of documents. The first format that recognises it reads it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from normalizers.documents import Document
from normalizers.errors import InputError, Note
from normalizers.formats import (
    bioc,
    brat,
    doccano,
    jsonl,
    label_studio,
    labels_table,
    medtxt,
    mentions_table,
    pubtator,
    terms_table,
)
from normalizers.formats.collect import collect
from normalizers.formats.results import DocumentsFile
from normalizers.formats.source import archive_members, file_text, located
from normalizers.vocabulary import Vocabulary

Read = Iterable[Document | Note]


def _formats(vocabulary: Vocabulary | None) -> list[tuple[Callable[[str], bool], Callable[[str], Read]]]:
    return [
        (label_studio.recognise, partial(label_studio.read, vocabulary=vocabulary)),
        (doccano.recognise, partial(doccano.read, vocabulary=vocabulary)),
        (jsonl.recognise, jsonl.read),
        (bioc.recognise, bioc.read),
        (medtxt.recognise, medtxt.read),
        (pubtator.recognise, pubtator.read),
        (mentions_table.COLUMNS.recognise, mentions_table.read),
        (terms_table.recognise, terms_table.read),
    ]


def read_documents(data: bytes, name: str, vocabulary: Vocabulary | None = None) -> DocumentsFile:
    """With a `vocabulary`, the labels of doccano and Label Studio become concepts where it knows them."""
    with located(file=name):
        members = archive_members(data) or {}
        if brat.recognise(members):
            return _collected(brat.read(members, vocabulary), name)
        text = _doccano_members(members) or file_text(data)
        read = next((read for recognise, read in _formats(vocabulary) if recognise(text)), None)
        if read is None and labels_table.COLUMNS.recognise(text):
            raise InputError("This is a labels table. Import its documents first, then import it as labels.")
        if read is None:
            raise InputError(
                "This is not JSON Lines, MedTxt XML, BioC XML, PubTator, brat, Label Studio's JSON, or a "
                "table whose header has the column “mention”, or “document” and “document_text”."
            )
        return _collected(read(text), name)


def read_document_files(
    files: Iterable[tuple[bytes, str]], vocabulary: Vocabulary | None = None
) -> list[tuple[str, DocumentsFile]]:
    """Files chosen together, as content and name. Their brat pairs together give the first result."""
    files = list(files)
    paired = brat.own_files([name for _, name in files])
    standoff: dict[str, bytes] = {}
    for data, name in files:
        if name in paired and standoff.setdefault(name, data) != data:
            raise InputError("Two different files have this name. Import them in a zip archive.", file=name)
    results = []
    if standoff:
        first = next(name for name in standoff if brat.recognise([name]))
        results.append((first, _collected(brat.read(standoff, vocabulary), "")))
    return results + [
        (name, read_documents(data, name, vocabulary)) for data, name in files if name not in paired
    ]


def records_as_written(data: bytes, documents: Iterable[Document]) -> Iterator[jsonl.Record]:
    """The documents that were read from `data` as JSON records. JSON Lines keeps its unknown keys."""
    text = file_text(data) if len(archive_members(data) or {}) <= 1 else ""
    if jsonl.recognise(text) and not label_studio.recognise(text) and not doccano.recognise(text):
        return jsonl.records_as_written(text, documents)
    return map(jsonl.document_record, documents)


def _doccano_members(members: Mapping[str, bytes]) -> str:
    """doccano's zip has a file for each person. They are read as one, so that disagreements show."""
    if len(members) < 2 or not all(name.lower().endswith(".jsonl") for name in members):
        return ""
    texts = [file_text(data) for data in members.values() if data.strip()]
    return "\n".join(texts) if all(map(doccano.recognise, texts)) else ""


def _collected(read: Read, name: str) -> DocumentsFile:
    result = collect(read)
    return replace(result, notes=[replace(note, file=note.file or name) for note in result.notes])
