from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.common.errors import Refusal
from annotation.corpus.access import project_named
from annotation.releases.reading import fetch_release
from normalizers.errors import InputError


class Command(GoiCommand):
    help = "List a project's releases, or fetch one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--fetch", metavar="NAME", help="write this release's zip")
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: SLUG-NAME.zip")

    def handle(self, *, project: str, fetch: str | None, output: Path | None, **_: Any) -> None:
        releases = project_named(project).releases.all()
        if fetch is None:
            if output:
                raise InputError("--output needs --fetch NAME.")
            for listed in releases:
                self.stdout.write(f"{listed.sha256}  {listed.created_at:%Y-%m-%d}  {listed.name}")
            return
        release = releases.filter(name__iexact=fetch).first()
        if release is None:
            raise Refusal("There is no release named {name}.", name=fetch)
        output = output or Path(release.file_name)
        output.write_bytes(fetch_release(release=release, actor=None))
        self.stdout.write(f"{release.sha256}  {output}")
