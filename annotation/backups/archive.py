"""The backup file: a zip of a manifest and of each table as JSON Lines. It knows no database."""

import base64
import hashlib
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

FORMAT = 1
MANIFEST = "manifest.json"
# The zip's comment is this, then the manifest's checksum. The manifest has the checksums of the rest.
SIGNATURE = b"Goi backup "
# What zipfile and its decompressors raise, depending on which byte is wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


@dataclass
class Manifest:
    created_at: str
    secret_key: str = field(repr=False)
    # Each is an app's label and a migration's name.
    migrations: list[list[str]]
    # By table name: its columns, rows (a count) and sha256.
    tables: dict[str, dict[str, Any]]
    format: int = FORMAT

    @property
    def rows(self) -> int:
        return sum(table["rows"] for table in self.tables.values())


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


def _as_text(value: Any) -> str:
    """The form that a model field's `to_python` reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def write_table(
    archive: zipfile.ZipFile, name: str, columns: list[str], rows: Iterable[Sequence[Any]]
) -> dict[str, Any]:
    """Store the rows, and return the table's entry for the manifest."""
    # Not orjson, which would turn NaN into null.
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    digest, count = hashlib.sha256(), 0
    with archive.open(_member(name), "w", force_zip64=True) as member:
        for row in rows:
            line = f"{encode(row)}\n".encode(errors="surrogatepass")
            member.write(line)
            digest.update(line)
            count += 1
    return {"columns": columns, "rows": count, "sha256": digest.hexdigest()}


def write_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    content = json.dumps(asdict(manifest), indent=1).encode()
    archive.writestr(MANIFEST, content)
    archive.comment = _seal(content)


def _seal(manifest: bytes) -> bytes:
    return SIGNATURE + hashlib.sha256(manifest).hexdigest().encode()


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment.startswith(SIGNATURE)
    except DAMAGE:
        return False


def read_table(archive: zipfile.ZipFile, name: str) -> Iterator[list[Any]]:
    with archive.open(_member(name)) as member:
        yield from map(json.loads, member)


def verified(file: IO[bytes]) -> tuple[zipfile.ZipFile, Manifest]:
    """Open a backup, having read all of it against its checksums."""
    try:
        archive = zipfile.ZipFile(file)
        content = archive.read(MANIFEST)
        if archive.comment != _seal(content):
            raise CommandError("The backup is damaged: its manifest does not match its checksum.")
        fields = json.loads(content)
        if fields["format"] > FORMAT:
            raise CommandError(f"A newer Goi made this backup (format {fields['format']}). Upgrade Goi.")
        manifest = Manifest(**fields)
        for name, table in manifest.tables.items():
            digest, count = hashlib.sha256(), 0
            with archive.open(_member(name)) as member:
                while block := member.read(2**20):
                    digest.update(block)
                    count += block.count(b"\n")
            if (digest.hexdigest(), count) != (table["sha256"], table["rows"]):
                raise CommandError(f"The backup is damaged: the table {name} does not match its checksum.")
    except DAMAGE as error:
        raise CommandError("The file is damaged, cut short, or not a Goi backup.") from error
    return archive, manifest


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """An owner-only draft that takes the place of `path` once the block has succeeded."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    if os.name == "posix":
        # The new name survives a power cut only once its folder is synced.
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
