"""From uploaded bytes to text, and from an error to the place where it arose."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import chardet

from normalizers.errors import InputError
from normalizers.formats import limits
from normalizers.formats.workbook import read_workbook

JAPANESE_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932")
ENCODINGS = (*JAPANESE_ENCODINGS, "cp1252")
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ZIP_ENCRYPTED, ZIP_UTF8_NAMES = 0x1, 0x800
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
OFFICE_MEMBERS = frozenset({"[Content_Types].xml", "mimetype"})
MASTER_FILE = re.compile(r"(^|/)b_\d+\.(txt|csv)$", re.IGNORECASE)
# What macOS and Windows add to an archive unasked.
SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\.(?!\.?/)|~\$|Thumbs\.db$|desktop\.ini$)")


class located:
    """Give any `InputError` from this block the parts of its place that it lacks.

    A class, because it is entered for every row and a generator costs several times as much.
    """

    __slots__ = ("file", "line")

    def __init__(self, *, file: str = "", line: int | None = None) -> None:
        self.file, self.line = file, line

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            note = error.note
            error.note = replace(note, file=note.file or self.file, line=note.line or self.line)


def file_text(data: bytes, encodings: Sequence[str] = ENCODINGS) -> str:
    """The text of a file, or of the one file in a zip archive. Line ends stay as they are.

    An Excel file gives a `Workbook`, which the table readers take as they take text.
    """
    _check_size(data)
    if (members := archive_members(data)) is not None:
        data = _only_member(members)
    if is_workbook(data):
        return read_workbook(data)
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


def is_workbook(data: bytes) -> bool:
    """Whether this is an Office file, old or new. The new ones are zip archives."""
    if not data.startswith(ZIP_SIGNATURES):
        return data.startswith(OLD_OFFICE_SIGNATURE)
    with _opened(data) as archive:
        return not OFFICE_MEMBERS.isdisjoint(archive.namelist())


def archive_members(data: bytes) -> dict[str, bytes] | None:
    """A zip's files by their paths in it, or None for anything else, a workbook included.

    The paths are only names: nothing is written to disk.
    """
    if not data.startswith(ZIP_SIGNATURES):
        return None
    with _opened(data) as archive:
        if not OFFICE_MEMBERS.isdisjoint(archive.namelist()):
            return None
        members = {}
        for item in archive.infolist():
            name = _member_name(item)
            if name.endswith("/") or SYSTEM_FILE.search(name):
                continue
            if name in members:
                raise InputError("The archive holds two files named {name}.", name=name[: limits.ID_LENGTH])
            with archive.open(item) as packed:
                members[name] = packed.read(item.file_size + 1)
        return members


def _check_size(data: bytes) -> None:
    if len(data) > limits.FILE_BYTES:
        raise InputError(
            "The file is larger than {limit} MB. Split it into smaller files.",
            limit=limits.FILE_BYTES // limits.MEGABYTE,
        )


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    """An archive that is within the limits."""
    _check_size(data)
    # Counted before opening, which builds an object for each.
    if data.count(ZIP_DIRECTORY_ENTRY) > limits.ARCHIVE_MEMBERS:
        raise InputError("The archive holds more than {limit:,} files.", limit=limits.ARCHIVE_MEMBERS)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            items = archive.infolist()
            if sum(item.file_size for item in items) > limits.UNPACKED_BYTES:
                raise InputError(
                    "The archive unpacks to more than {limit} MB.",
                    limit=limits.UNPACKED_BYTES // limits.MEGABYTE,
                )
            # Only deflate unpacks in bounded steps, so only there does the declared size bind.
            if any(item.flag_bits & ZIP_ENCRYPTED or item.compress_type not in ZIP_METHODS for item in items):
                raise InputError("The archive has a password or an unusual compression. Unpack it first.")
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise InputError("The zip archive is damaged or incomplete. Download it again.") from None


def _member_name(item: zipfile.ZipInfo) -> str:
    name = item.orig_filename
    if not item.flag_bits & ZIP_UTF8_NAMES and not name.isascii():
        # Japanese Windows writes names in cp932, and macOS in UTF-8. Neither says so.
        written = name.encode("cp437")
        try:
            name = written.decode()
        except UnicodeDecodeError:
            name = written.decode("cp932", "backslashreplace")
    # macOS stores が as two characters.
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _only_member(members: dict[str, bytes]) -> bytes:
    names = [name for name in members if MASTER_FILE.search(name)] or list(members)
    if len(names) != 1:
        raise InputError(
            "The archive holds {count} files where one is expected. Unpack it and choose the file.",
            count=len(names),
        )
    return members[names[0]]
