from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.exports.exporting import export_project
from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset
from normalizers.errors import InputError
from normalizers.formats.writing import loss_notes


class Command(GoiCommand):
    help = "Write a project's agreed mentions, its gold, or all of its labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--subset", choices=Subset.values, default="gold", help="default: gold")
        parser.add_argument(
            "--format", choices=list(FORMATS), help="default: that of the output file's name, or else jsonl"
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *, project: str, subset: str, format: str | None, output: Path | None, **_: Any) -> None:
        format = format or _format_of(output)
        export = export_project(
            project=project_named(project), actor=None, subset=Subset(subset), format_name=format
        )
        if output:
            output.write_bytes(export.content)
        else:
            self.stdout.buffer.write(export.content)
            self.stdout.flush()
        self.say(f"Mentions exported: {export.mentions}. Left out: {export.left_out_text}.")
        for note in loss_notes(export.losses):
            self.say(note)


def _format_of(output: Path | None) -> str:
    name = output.name.lower() if output else ""
    for key, format in FORMATS.items():
        if name.endswith(f".{format.extension}"):
            return key
    if name.endswith((".xml", ".zip")):
        raise InputError("The file's name does not tell the format. Give --format.")
    return "jsonl"
