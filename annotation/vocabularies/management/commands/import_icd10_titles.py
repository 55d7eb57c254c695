from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand, read_file
from annotation.vocabularies.importing import import_icd10_titles, newest_edition


class Command(GoiCommand):
    help = "Name the levels of ICD-10 in a vocabulary, from a table with the columns code and name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--vocabulary", required=True, help="the vocabulary's name")

    def handle(self, *, file: Path, vocabulary: str, **_: Any) -> None:
        data, file_name = read_file(file)
        named = newest_edition(vocabulary).vocabulary
        self.report(import_icd10_titles(vocabulary=named, data=data, file_name=file_name, actor=None))
