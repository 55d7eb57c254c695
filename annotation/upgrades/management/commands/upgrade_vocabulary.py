import csv
from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.labelling.blindness import Sight
from annotation.upgrades.preview import Preview, newer_edition
from annotation.upgrades.upgrading import upgrade_project


class Command(GoiCommand):
    help = "Preview a project's move to a newer edition of its vocabulary, or make it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--edition", metavar="LABEL", help="default: the newest")
        parser.add_argument("--apply", action="store_true", help="make the move, which cannot be undone")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_named(options["project"])
        edition = newer_edition(project, label=options["edition"])
        if edition is None:
            self.say(f"{project.slug} is on the newest edition, {project.edition}.")
        elif options["apply"]:
            sent_back = upgrade_project(project=project, edition=edition, actor=None)
            self.stdout.write(f"{project.slug} is now on {edition}. Gold mentions sent back: {sent_back:,}.")
        else:
            self._show(Preview(Sight(project, None), edition))
            self.say(
                f"Nothing has changed. Add --apply to move from {project.edition.label} to {edition.label}."
            )

    def _show(self, preview: Preview) -> None:
        table = csv.writer(self.stdout, delimiter="\t", lineterminator="\n")
        table.writerow(["change", "code", "name", "now_or_likely", "labels", "gold", "examples", "rules"])
        for row in map(preview.describe, preview.changes):
            targets = [row["becomes"]] if row["becomes"] else row["successors"]
            named = "|".join(f"{concept['code']} {concept['name']}" for concept in targets)
            *counts, rules = row["touches"].values()
            table.writerow([row["kind"], row["code"], row["name"], named, *counts, "|".join(map(str, rules))])
        line = "{kind}: {concepts:,} (labels {labels:,}, gold {gold:,}, examples {examples:,})"
        for row in preview.summary():
            self.say(line.format(**row, **row["touches"]))
