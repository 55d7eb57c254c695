from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand, read_file
from annotation.corpus.access import project_named
from annotation.workflows.imports import import_labels


class Command(GoiCommand):
    help = "Add labels made elsewhere to a project, as a finished round."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--name", default="", help="the round's name (default: the file's)")

    def handle(self, *, file: Path, project: str, name: str, **_: Any) -> None:
        self.report(
            import_labels(project=project_named(project), file=read_file(file), name=name, actor=None)
        )
