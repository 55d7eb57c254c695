"""What every `goi` command shares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal
from django.utils import translation

from normalizers.errors import InputError, Note
from normalizers.formats.limits import FILE_BYTES

# Sent once the database is migrated, before a command does its work.
database_ready = Signal()


class GoiCommand(BaseCommand):
    """Works on an empty data folder, and turns a refusal into one line and a non-zero exit."""

    needs_database = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with translation.override("en"):
                if self.needs_database:
                    migrate_if_needed()
                    database_ready.send(type(self))
                return super().execute(*args, **options)
        except (InputError, OSError) as error:
            raise CommandError(str(error)) from error

    def say(self, message: str | Note) -> None:
        """Messages go to standard error, which leaves standard output to results."""
        self.stderr.write(message.render() if isinstance(message, Note) else message, style_func=str)

    def report(self, notes: Sequence[Note]) -> None:
        """An import's first note, its counts, is the result. The others are messages."""
        self.stdout.write(notes[0].render())
        for note in notes[1:]:
            self.say(note)


def migrate_if_needed() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        with _migration_lock():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Of several processes that start at once, one migrates and the others find nothing left to do."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migration.lock").open("w") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('goi migration'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('goi migration'))")


def read_file(path: Path) -> tuple[bytes, str]:
    """A file's content and name. One byte past the limit is enough for a reader to refuse it."""
    with path.open("rb") as file:
        return file.read(FILE_BYTES + 1), path.name
