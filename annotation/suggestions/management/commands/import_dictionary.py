from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand, read_file
from annotation.corpus.access import project_named
from annotation.corpus.models import TermList
from annotation.suggestions.term_lists import Shelf
from annotation.vocabularies.importing import newest_edition


class Command(GoiCommand):
    help = "Add a synonym dictionary, such as 万病辞書, to a vocabulary or to one project."
    kind = TermList.Kind.DICTIONARY

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        scope = parser.add_mutually_exclusive_group(required=True)
        scope.add_argument("--vocabulary", metavar="NAME", help="for every project that uses this vocabulary")
        scope.add_argument("--project", metavar="SLUG", help="for this project only")

    def handle(self, *, file: Path, vocabulary: str, project: str | None, **_: Any) -> None:
        shelf = (
            Shelf(newest_edition(vocabulary)) if project is None else Shelf.of_project(project_named(project))
        )
        data, file_name = read_file(file)
        self.report(shelf.add(kind=self.kind, data=data, file_name=file_name, actor=None))
