from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.corpus.models import Project
from annotation.corpus.projects import create_project
from annotation.vocabularies.importing import newest_edition


class Command(GoiCommand):
    help = "Create a project on the newest edition of a vocabulary."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the short name used in addresses and commands")
        parser.add_argument("--vocabulary", required=True, help="the name it was imported under")
        parser.add_argument("--name", default="", help="the name that pages show (the slug)")
        parser.add_argument(
            "--task", choices=Project.Task.values, default="", help="what the team does (linking)"
        )

    def handle(self, *, slug: str, vocabulary: str, name: str, task: str, **_: Any) -> None:
        project = create_project(
            slug=slug, name=name, edition=newest_edition(vocabulary), task=task, actor=None
        )
        self.stdout.write(f"Created {project.slug}, on {project.edition}.")
