import time
from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand, read_file
from annotation.corpus.access import project_named
from annotation.workflows.imports import import_documents
from normalizers.formats.raw_columns import DETAILS
from normalizers.formats.raw_layout import Choices, Unit

SECONDS_BETWEEN_REPORTS = 2


class Command(GoiCommand):
    help = "Add documents and their mentions to a project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--no-propose", action="store_true", help="leave documents without mentions bare")
        raw = parser.add_argument_group(
            "raw text", "What is left out is guessed. A COLUMN is a heading, a number from 1, or “none”."
        )
        raw.add_argument("--unit", choices=list(map(str, Unit)), default="", help="what becomes one document")
        raw.add_argument("--sheet", default="", metavar="NAME")
        raw.add_argument("--header-row", type=int, metavar="N", help="0 if there is no header")
        raw.add_argument(
            "--text-column", action="append", default=[], metavar="COLUMN", help="repeat to join"
        )
        for detail in DETAILS:
            raw.add_argument(f"--{detail}-column", default="", metavar="COLUMN")

    def handle(self, *, files: list[Path], project: str, no_propose: bool, **options: Any) -> None:
        self.reported_at = time.monotonic()
        notes = import_documents(
            project=project_named(project),
            files=map(read_file, files),
            actor=None,
            choices=Choices(**{field.name: options[field.name] for field in fields(Choices)}),
            propose="no" if no_propose else "now",
            progress=self.progress,
        )
        self.report(notes)

    def progress(self, done: int, total: int, stage: str) -> None:
        if time.monotonic() - self.reported_at >= SECONDS_BETWEEN_REPORTS:
            self.reported_at = time.monotonic()
            self.say(f"{stage}: {done:,} of {total:,}" if total else f"{stage}: {done:,}")
