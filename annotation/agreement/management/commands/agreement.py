import json
from argparse import ArgumentParser
from typing import Any

from annotation.agreement.report import report_on
from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.labelling.blindness import Sight
from annotation.labelling.rounds import round_named


class Command(GoiCommand):
    help = "Print a round's agreement, overall and by source."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--round", help="its number or name (default: the latest)")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, project: str, round: str | None, as_json: bool, **_: Any) -> None:
        found = project_named(project)
        report = report_on(round_named(found, round), Sight(found, None))
        if as_json:
            self.stdout.write(json.dumps(report.as_json(), ensure_ascii=False, allow_nan=False, indent=2))
            return
        pairs = {" / ".join(pair): figures for pair, figures in report.by_pair.items()}
        for title, figures in [("overall", report.overall), *report.by_source.items(), *pairs.items()]:
            values = {"accuracy": figures.accuracy, "kappa": figures.kappa, "alpha": figures.alpha}
            shown = [f"{name} {value:.4f}" for name, value in values.items() if value is not None]
            self.stdout.write("\t".join([title, f"n {figures.n}", *shown, figures.reason]).rstrip())
