"""An upload of documents: raw text is read here, and annotated formats are handed to their readers.

Any text is a valid raw report, so here, unlike elsewhere, a file's extension counts.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePosixPath

from normalizers.documents import Document
from normalizers.errors import InputError, Note
from normalizers.formats import (
    doccano,
    labels_table,
    limits,
    mentions_table,
    pubtator,
    raw_columns,
    raw_table,
    read_document_files,
    terms_table,
)
from normalizers.formats.collect import collect
from normalizers.formats.raw_layout import WHICH_UNIT, Choices, Layout, Unit, find_layout
from normalizers.formats.results import DocumentsFile
from normalizers.formats.source import archive_members, file_text, is_workbook, located
from normalizers.formats.table import Columns, heading_key
from normalizers.formats.workbook import Workbook
from normalizers.vocabulary import Vocabulary

File = tuple[bytes, str]

TEXT_SUFFIXES = (".txt", ".text")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls")
# A report may well open with “<主訴>” or “[所見]”.
_JSON_OR_XML = re.compile(r'\s*(\{\s*"|\[\s*\{|<\?xml|<[A-Za-z][^<>]*>\s*<[A-Za-z])')
_SPANS = Columns(mentions_table.COLUMNS.names, required=("document", "start", "end"))
_LINKED_TERMS = Columns(terms_table.COLUMNS.names, required=("mention", "concepts"))
# A table saved as .txt has its header within this many lines.
TXT_HEAD_LINES = 5
SHORTEST_LIST = 3


@dataclass(frozen=True)
class RawFile:
    name: str
    text: str
    # The id of the file as one document.
    id: str
    is_txt: bool
    is_alone: bool
    # A terms table with its answers, which leaves nothing to choose.
    has_concepts: bool

    def layout(self, choices: Choices) -> Layout | None:
        """None where the whole file is one document."""
        if self.is_txt and choices.unit == Unit.FILE:
            return None
        with located(file=self.name):
            if not self.is_txt or choices.unit or choices.text_column or self._has_header():
                return find_layout(self.text, choices)
            lines = [line for line in self.text[: limits.TABLE_HEAD_LENGTH].splitlines() if line.strip()]
            if self.is_alone and len(lines) >= SHORTEST_LIST and raw_columns.are_terms(lines):
                layout = find_layout(self.text, replace(choices, unit=Unit.TERM))
                if not layout.has_known_header:
                    layout.doubts.insert(0, WHICH_UNIT)
                return layout
        return None

    def _has_header(self) -> bool:
        """As Excel's “Unicode text” has."""
        rows = (re.split("[\t,]", line) for line in _head(self.text).splitlines())
        return any(len(raw_columns.KNOWN.intersection(map(heading_key, cells))) > 1 for cells in rows)


def raw_files(files: Iterable[File], choices: Choices) -> Iterator[RawFile]:
    return (
        file for file in _sorted_out(files, choices) if isinstance(file, RawFile) and not file.has_concepts
    )


def read_upload(
    files: Iterable[File], choices: Choices, vocabulary: Vocabulary | None = None
) -> list[tuple[str, DocumentsFile]]:
    """Each file's name and content."""
    annotated, read, empty = [], [], []
    for file in _sorted_out(files, choices):
        if isinstance(file, tuple):
            annotated.append(file)
            continue
        if not file.text:
            empty.append(file.name)
            continue
        with located(file=file.name):
            content = collect(_documents(file, choices))
        content.notes = [replace(note, file=file.name) for note in content.notes]
        read.append((file.name, content))
    if annotated:
        read += read_document_files(annotated, vocabulary)
    if not read:
        raise InputError("The file holds no documents.")
    if empty:
        note = Note(
            "Empty files, left out: {count}, such as {name}.", {"count": len(empty), "name": empty[0]}
        )
        read[0][1].notes.append(note)
    return read


def _documents(file: RawFile, choices: Choices) -> Iterable[Document | Note]:
    if file.has_concepts:
        return terms_table.read(file.text, for_project=True)
    layout = file.layout(choices)
    return raw_table.read(file.text, layout) if layout else [Document(file.id, file.text)]


def _sorted_out(files: Iterable[File], choices: Choices) -> Iterator[RawFile | File]:
    members = list(_unpacked(files))
    with_brat = {name[:-4] for _, name, _ in members if name.lower().endswith(".ann")}
    for data, name, path in members:
        suffix = PurePosixPath(name).suffix
        is_txt = suffix.lower() in TEXT_SUFFIXES
        with located(file=name):
            may_be_raw = (
                is_txt or suffix.lower() in TABLE_SUFFIXES or choices.text_column or is_workbook(data)
            )
            if not may_be_raw or name.removesuffix(suffix) in with_brat:
                yield data, name
                continue
            # One blank report among many is no reason to refuse them all.
            is_blank = is_txt and len(members) > 1 and not data.removeprefix(b"\xef\xbb\xbf").strip()
            text = "" if is_blank else file_text(data)
            is_txt = is_txt and not isinstance(text, Workbook)
            is_chosen = choices.text_column or (is_txt and choices.unit == Unit.FILE)
            if is_chosen or not _is_annotated(text, is_txt):
                has_concepts = not is_chosen and _LINKED_TERMS.recognise(_head(text) if is_txt else text)
                yield RawFile(name, text, path.removesuffix(suffix), is_txt, len(members) == 1, has_concepts)
            else:
                yield data, name


def _unpacked(files: Iterable[File]) -> Iterator[tuple[bytes, str, str]]:
    """Each file's content, its name for messages, and its path without the folder that was zipped."""
    room = limits.UNPACKED_BYTES
    for data, name in files:
        with located(file=name):
            members = archive_members(data)
            if members is None:
                yield data, name, name
                continue
            # The limit holds for all archives together.
            room -= sum(map(len, members.values()))
            if room < 0:
                raise InputError(
                    "The archive unpacks to more than {limit} MB.",
                    limit=limits.UNPACKED_BYTES // limits.MEGABYTE,
                )
            if any(archive_members(content) is not None for content in members.values()):
                raise InputError("The archive holds another archive. Unpack it first.")
            if _is_from_doccano(members):
                yield data, name, name
                continue
        tops = {path.partition("/")[0] for path in members}
        folder = f"{tops.pop()}/" if len(tops) == 1 else ""
        for path, content in sorted(members.items()):
            yield content, f"{name}/{path}", path.removeprefix(folder)


def _is_from_doccano(members: dict[str, bytes]) -> bool:
    """Its files, one for each person, must be read together."""
    if not all(name.lower().endswith(".jsonl") for name in members):
        return False
    return any(doccano.recognise(file_text(data)) for data in members.values() if data.strip())


def _head(text: str) -> str:
    return "".join(islice(text[: limits.NAME_LENGTH].splitlines(keepends=True), TXT_HEAD_LINES))


def _is_annotated(text: str, is_txt: bool) -> bool:
    if _JSON_OR_XML.match(text) or pubtator.recognise(text):
        return True
    table = _head(text) if is_txt else text
    return any(columns.recognise(table) for columns in (_SPANS, labels_table.COLUMNS))
