import json
from argparse import ArgumentParser
from typing import Any

from annotation.agreement.figures import MEASURES
from annotation.agreement.report import report_on
from annotation.common.commands import GoiCommand
from annotation.corpus.access import project_named
from annotation.labelling.blindness import Sight
from annotation.labelling.rounds import round_named


class Command(GoiCommand):
    help = "Print a round's agreement, overall, by source and by pair."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--round", help="its number or name (default: the latest)")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, project: str, round: str | None, as_json: bool, **_: Any) -> None:
        found = project_named(project)
        report = report_on(round_named(found, round), Sight(found, None)).as_json()
        if as_json:
            self.stdout.write(json.dumps(report, ensure_ascii=False, allow_nan=False, indent=2))
            return
        rows = [("overall", report["overall"]), *report["by_source"].items()]
        rows += [(" / ".join(pair["annotators"]), pair) for pair in report["by_pair"]]
        if report["without_repeated"]:
            rows.append(("without repeated mentions", report["without_repeated"]["overall"]))
        for title, figures in rows:
            shown = [_described(name, figures) for name in MEASURES if figures[name] is not None]
            self.stdout.write("\t".join([title, f"n {figures['n']}", *shown, figures["reason"]]).rstrip())
        if report["suggestion_audit"]["comparisons"]:
            self.stdout.write(report["suggestion_audit"]["sentence"])


def _described(name: str, figures: dict[str, Any]) -> str:
    ends = figures["intervals"][name]
    return f"{name} {figures[name]:.4f}" + (f" [{ends[0]:.4f}, {ends[1]:.4f}]" if ends else "")
