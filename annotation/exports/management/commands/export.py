from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.exports import rewrites
from annotation.exports.exporting import export_project
from annotation.exports.formats import FORMATS
from annotation.exports.subsets import Subset
from normalizers.errors import InputError
from normalizers.formats.writing import loss_notes


class Command(GoiCommand):
    help = "Write a project's agreed mentions, its gold, all of its labels, or its approved rewrites."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument(
            "--subset", choices=[*Subset.values, rewrites.SUBSET], default="gold", help="default: gold"
        )
        parser.add_argument(
            "--format",
            choices=list({**FORMATS, **rewrites.FORMATS}),
            help="default: that of the output file's name, or else jsonl",
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")

    def handle(self, *, project: str, subset: str, format: str | None, output: Path | None, **_: Any) -> None:
        format = format or _format_of(output)
        found = project_named(project)
        if subset == rewrites.SUBSET:
            export = rewrites.export_rewrites(project=found, actor=None, format_name=format)
            summary = f"Approved sentences exported: {export.mentions}. Other sentences are left out."
        elif format in FORMATS:
            export = export_project(project=found, actor=None, subset=Subset(subset), format_name=format)
            summary = f"Mentions exported: {export.mentions}. Left out: {export.left_out_text}."
        else:
            raise InputError("Only rewrites are exported as tsv.")
        if output:
            output.write_bytes(export.content)
        else:
            self.stdout.buffer.write(export.content)
            self.stdout.flush()
        self.say(summary)
        for note in loss_notes(export.losses):
            self.say(note)


def _format_of(output: Path | None) -> str:
    name = output.name.lower() if output else ""
    for key, format in FORMATS.items():
        if name.endswith(f".{format.extension}"):
            return key
    if name.endswith(".tsv"):
        return "tsv"
    if name.endswith((".xml", ".zip")):
        raise InputError("The file's name does not tell the format. Give --format.")
    return "jsonl"
