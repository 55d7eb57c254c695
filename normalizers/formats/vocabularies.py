"""Telling the vocabulary formats apart."""

import gzip
import io
import zlib
from collections.abc import Callable
from dataclasses import replace

from normalizers.errors import InputError
from normalizers.formats import limits, master, meddra, medic, medis, obo, vocabulary_table
from normalizers.formats.results import VocabularyFile
from normalizers.formats.source import archive_members, file_text, located
from normalizers.formats.vocabulary_parts import Progress, unwatched

GZIP_SIGNATURE = b"\x1f\x8b"

# The first format that recognises a file reads it.
ARCHIVE_FORMATS = (medis, meddra)
TEXT_FORMATS: list[tuple[Callable[[str], bool], Callable[[str, Progress], VocabularyFile]]] = [
    (master.recognise, master.read),
    (vocabulary_table.COLUMNS.recognise, vocabulary_table.read),
    (medic.COLUMNS.recognise, medic.read),
    (medis.recognise, medis.read),
    (obo.recognise, obo.read),
]


def read_vocabulary(data: bytes, name: str, progress: Progress = unwatched) -> VocabularyFile:
    """`name` is the file's name, for messages."""
    with located(file=name):
        result = _read_archive(data, progress) or _read_text(data, progress)
        if not result.vocabulary:
            raise InputError("The file holds no concepts.")
    return replace(result, notes=[replace(note, file=name) for note in result.notes])


def _read_archive(data: bytes, progress: Progress) -> VocabularyFile | None:
    members = archive_members(data) or {}
    reader = next((reader for reader in ARCHIVE_FORMATS if reader.recognise_archive(members)), None)
    return reader.read_archive(members, progress) if reader else None


def _read_text(data: bytes, progress: Progress) -> VocabularyFile:
    text = file_text(_gunzipped(data) if data.startswith(GZIP_SIGNATURE) else data)
    read = next((read for recognise, read in TEXT_FORMATS if recognise(text)), None)
    if read is None:
        raise InputError(
            "This is neither a disease master (支払基金 or MEDIS), OBO, CTD's MEDIC, a zip of MedDRA's "
            ".asc files, nor a table whose header has the columns “code” and “name”."
        )
    return read(text, progress)


def _gunzipped(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            content = packed.read(limits.UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzip file is damaged or incomplete. Download it again.") from None
    if len(content) > limits.UNPACKED_BYTES:
        raise InputError(
            "The archive unpacks to more than {limit} MB.", limit=limits.UNPACKED_BYTES // limits.MEGABYTE
        )
    return content
