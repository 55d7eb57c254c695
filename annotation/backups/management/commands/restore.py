from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from annotation.backups.restoring import check_backup, restore_backup
from annotation.common.commands import GoiCommand


class Command(GoiCommand):
    help = "Check a backup, then load it into SQLite or PostgreSQL."
    # The restore builds the tables itself, as they were when the backup was taken.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--replace", action="store_true", help="overwrite all data in the database")
        choice.add_argument("--check", action="store_true", help="only check the file")

    def handle(self, *, file: Path, replace: bool, check: bool, **_: Any) -> None:
        if check:
            manifest = check_backup(file)
            self.stdout.write(f"The backup of {manifest.created_at} is whole: {manifest.rows:,} rows.")
            return
        try:
            manifest = restore_backup(file, replace=replace)
        except DatabaseError as error:
            raise CommandError(f"Nothing was restored: {error}") from error
        self.stdout.write(f"Restored {manifest.rows:,} rows from the backup of {manifest.created_at}.")
        self.say("Start every server and worker anew. Everyone has to sign in again.")
