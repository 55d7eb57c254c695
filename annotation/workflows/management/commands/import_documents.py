from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand, read_file
from annotation.corpus.access import project_named
from annotation.workflows.imports import import_documents


class Command(GoiCommand):
    help = "Add documents and their mentions to a project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True, metavar="SLUG")

    def handle(self, *, files: list[Path], project: str, **_: Any) -> None:
        self.report(import_documents(project=project_named(project), files=map(read_file, files), actor=None))
