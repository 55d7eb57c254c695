from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.common.errors import Refusal
from annotation.corpus.access import project_named
from annotation.deletion.deleting import delete_document
from annotation.deletion.remains import remains_of


class Command(GoiCommand):
    help = "Delete a document for good, with its labels and all that was made from it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the document's id in your files")
        parser.add_argument("--project", required=True, help="the project's slug")
        parser.add_argument("--apply", action="store_true", help="delete; without it, only say what remains")

    def handle(self, *, name: str, project: str, apply: bool, **_: Any) -> None:
        document = project_named(project).documents.filter(name=name).first()
        if document is None:
            raise Refusal("The project has no document named {name}.", name=name)
        if apply:
            remains, warnings = delete_document(document=document, actor=None)
            self.stdout.write(f"Deleted {name}.")
        else:
            remains, warnings = remains_of(document, None), []
            self.stdout.write(f"Nothing was deleted. Add --apply to delete {name} for good.")
        for note in remains.notes + warnings:
            self.stdout.write(note.render())
