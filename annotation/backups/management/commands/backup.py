from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from annotation.backups.saving import save_backup
from annotation.common.commands import GoiCommand


class Command(GoiCommand):
    help = "Copy everything into one file, while people go on working."
    # A backup taken before an upgrade must not be what migrates the database.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="an earlier backup there is replaced")

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            manifest = save_backup(file)
        except DatabaseError as error:
            raise CommandError(f"The database could not be read: {error}") from error
        self.stdout.write(f"Backed up {manifest.rows:,} rows to {file}.")
        self.say("The file holds clinical text, password hashes and the secret key, and is not encrypted.")
