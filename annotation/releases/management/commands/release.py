from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.exports.subsets import Subset
from annotation.releases.options import DEFAULT_SHARES
from annotation.releases.reading import fetch_release
from annotation.releases.releasing import create_release

OPTIONS = ("name", "subset", "seed", "shares", "with_text", "with_names", "language")


class Command(GoiCommand):
    help = "Freeze a data set, with its splits and its card, and print its checksum."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--name", required=True)
        parser.add_argument("--subset", choices=Subset.values, default="gold", help="default: gold")
        parser.add_argument("--seed", type=int, default=0, help="of the splits; default: 0")
        parser.add_argument(
            "--shares",
            type=int,
            nargs=3,
            default=DEFAULT_SHARES,
            metavar=("TRAIN", "DEV", "TEST"),
            help="percentages; default: 80 10 10",
        )
        parser.add_argument("--with-text", action="store_true", help="include the clinical text")
        parser.add_argument("--with-names", action="store_true", help="give names instead of pseudonyms")
        parser.add_argument(
            "--language", choices=dict(settings.LANGUAGES), default="ja", help="of the card; default: ja"
        )
        parser.add_argument("--output", type=Path, metavar="FILE", help="also write the zip here")

    def handle(self, *, project: str, output: Path | None, **given: Any) -> None:
        options = {option: given[option] for option in OPTIONS}
        release = create_release(project=project_named(project), actor=None, **options)
        self.stdout.write(f"{release.sha256}  {output or release.file_name}")
        self.say(
            f"Released {release.mention_count} mentions in {release.document_count} documents, "
            f"{'with' if release.with_text else 'without'} text and "
            f"{'with' if release.with_names else 'without'} names."
        )
        if output:
            output.write_bytes(fetch_release(release=release, actor=None))
