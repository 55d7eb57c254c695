"""From uploaded bytes to text, and from an error to the place where it arose."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import chardet

from normalizers.errors import InputError
from normalizers.formats import limits

JAPANESE_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932")
ENCODINGS = (*JAPANESE_ENCODINGS, "cp1252")
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
MASTER_FILE = re.compile(r"(^|/)b_\d+\.(txt|csv)$", re.IGNORECASE)
# What macOS and Windows add to an archive unasked.
SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\.|Thumbs\.db$|desktop\.ini$)")


@contextmanager
def located(*, file: str = "", line: int | None = None) -> Iterator[None]:
    """Give any `InputError` from this block the parts of its place that it lacks."""
    try:
        yield
    except InputError as error:
        error.note = replace(error.note, file=error.note.file or file, line=error.note.line or line)
        raise


def file_text(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    """The text of a file, or of the one file in a zip archive. Line ends stay as they are."""
    if len(data) > limits.FILE_BYTES:
        raise InputError(
            "The file is larger than {limit} MB. Split it into smaller files.",
            limit=limits.FILE_BYTES // limits.MEGABYTE,
        )
    if data.startswith(ZIP_SIGNATURES):
        data = _unpack(data)
    guess = chardet.detect(
        data, include_encodings=encodings, max_bytes=len(data) + 1, no_match_encoding="cp932"
    )
    if guess["encoding"] is None:
        raise InputError(
            "This is not a text file in UTF-8, UTF-16 or Shift_JIS. Save it as UTF-8 text or CSV."
        )
    try:
        text = data.decode(guess["encoding"])
    except UnicodeDecodeError as error:
        raise InputError(
            "This line is damaged, or in an encoding that is not read. Save the file as UTF-8.",
            line=data.count(b"\n", 0, error.start) + 1,
        ) from None
    # Old Japanese systems end a file with Ctrl-Z.
    text = text.removesuffix("\x1a")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text


def _unpack(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = _only_member(archive)
            if member.file_size > limits.UNPACKED_BYTES:
                raise InputError(
                    "The archive unpacks to more than {limit} MB.",
                    limit=limits.UNPACKED_BYTES // limits.MEGABYTE,
                )
            # Only deflate unpacks in bounded steps, so only there does the declared size bind.
            if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("The archive has a password or an unusual compression. Unpack it first.")
            with archive.open(member) as packed:
                return packed.read(member.file_size + 1)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise InputError("The zip archive is damaged or incomplete. Download it again.") from None


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise InputError("This is an Office file, such as an Excel workbook. Save it as CSV UTF-8.")
    files = [
        item for item in archive.infolist() if not item.is_dir() and not SYSTEM_FILE.search(item.filename)
    ]
    files = [item for item in files if MASTER_FILE.search(item.filename)] or files
    if len(files) != 1:
        raise InputError(
            "The archive holds {count} files where one is expected. Unpack it and choose the file.",
            count=len(files),
        )
    return files[0]
