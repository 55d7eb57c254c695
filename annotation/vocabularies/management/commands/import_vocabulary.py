from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand, read_file
from annotation.vocabularies.importing import import_vocabulary


class Command(GoiCommand):
    help = "Import a disease master (支払基金 or MEDIS), OBO, CTD's MEDIC, MedDRA or a vocabulary table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--name", required=True, help="the vocabulary's name; an existing one gains an edition"
        )

    def handle(self, *, file: Path, name: str, **_: Any) -> None:
        data, file_name = read_file(file)
        self.report(import_vocabulary(name=name, data=data, file_name=file_name, actor=None)[1])
