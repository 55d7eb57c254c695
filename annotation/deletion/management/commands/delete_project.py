from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.deletion.deleting import delete_project


class Command(GoiCommand):
    help = "Delete a project for good, with its documents, labels and releases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the project's slug")
        parser.add_argument(
            "--confirm", metavar="SLUG", help="the slug again; without it, only say what goes"
        )

    def handle(self, *, slug: str, confirm: str | None, **_: Any) -> None:
        project = project_named(slug)
        if confirm is None:
            releases = list(project.releases.values_list("name", flat=True))
            warnings: list[Any] = []
            self.stdout.write(f"Nothing was deleted. Add --confirm {slug} to delete it for good.")
        else:
            releases, warnings = delete_project(project=project, confirm=confirm, actor=None)
            self.stdout.write(f"Deleted {slug}.")
        self.stdout.write(f"Releases that go with it: {', '.join(releases) or 'none'}.")
        for note in warnings:
            self.say(note)
