"""The tables and charts below the dashboard's headline, laid out for its templates."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import urlencode
from zlib import crc32

from django.utils.translation import gettext as _

from annotation.agreement.charts import Chart, line_chart, share_chart
from annotation.agreement.figures import MEASURES, SECONDS_STEPS, Agreement, Breakdown, Estimate, Interval
from annotation.agreement.report import Report, latest_overall, latest_report
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round


class Cell(NamedTuple):
    value: float | None
    interval: Interval | None
    # Of the page that lists the mentions behind it.
    query: str
    band: str | None = None
    n: int | None = None


class Row(NamedTuple):
    title: str
    query: str
    figures: Agreement
    cells: list[Cell]


@dataclass(frozen=True)
class Details:
    report: Report
    # The rounds that the viewer may see and that have figures.
    rounds: list[tuple[Round, Agreement]]
    behind: bool

    @property
    def tag(self) -> str:
        state = (self.report.computed_at, [(r.pk, figures) for r, figures in self.rounds], self.behind)
        return f"{crc32(repr(state).encode()):x}"

    def tables(self) -> list[tuple[str, list[tuple[str, list[Row]]]]]:
        analysis = self.report.analysis
        tables = [(_("Agreement with 95% intervals"), self._groups(analysis.all_mentions))]
        if analysis.without_repeated:
            groups = self._groups(analysis.without_repeated, repeated=0)
            tables.append((_("Without mentions repeated from an earlier round"), groups))
        return tables

    def _groups(self, breakdown: Breakdown, **query: Any) -> list[tuple[str, list[Row]]]:
        people = self.report.people
        sources = [
            _row(source or _("Not given"), figures, source=source, **query)
            for source, figures in breakdown.by_source.items()
        ]
        pairs = [
            _row(f"{people[a]} / {people[b]}", figures, pair=f"{a},{b}", **query)
            for (a, b), figures in breakdown.by_pair.items()
        ]
        whole = _row(_("Whole round"), breakdown.overall, **query)
        return [("", [whole]), (_("By source"), sources), (_("By pair"), pairs)]

    def audit_rows(self) -> list[tuple[str, int, list[Cell]]]:
        """Each with its title and its number of decimals."""
        titles = {
            "accuracy": _("Accuracy"),
            "kappa": _("Cohen's κ"),
            "alpha": _("Krippendorff's α"),
            "seconds": _("Mean seconds per mention"),
            "model_match": _("Answers equal to the model's first candidate"),
        }

        def cell(estimate: Estimate, query: str) -> Cell:
            return Cell(estimate.value, estimate.interval, query, n=estimate.n if query else None)

        return [
            (
                titles[name],
                1 if name == "seconds" else 3,
                [cell(found.aided, "aided=1"), cell(found.unaided, "aided=0"), cell(found.difference, "")],
            )
            for name, found in self.report.analysis.audit.comparisons.items()
        ]

    def timings(self) -> list[tuple[Any, Any]]:
        timings = self.report.analysis.timing_by_annotator
        return [(user, timings[pk]) for pk, user in self.report.people.items() if pk in timings]

    def rounds_chart(self) -> Chart | None:
        if not self.rounds:
            return None
        shown = [figures for _round, figures in self.rounds]
        # One line must be one coefficient, and only α exists for every number of annotators.
        name = "alpha" if any(figures.leading == "alpha" for figures in shown) else "kappa"
        title = _("Krippendorff's α") if name == "alpha" else _("Cohen's κ")
        return line_chart(
            [round.name for round, _figures in self.rounds],
            {
                title: [(getattr(figures, name), figures.intervals.get(name)) for figures in shown],
                _("Accuracy"): [(figures.accuracy, None) for figures in shown],
            },
        )

    def course_chart(self) -> Chart | None:
        if not (course := self.report.analysis.course):
            return None
        return line_chart(
            [f"{stretch.mentions:,}" for stretch in course],
            {
                _("Accuracy so far"): [(stretch.accuracy_so_far, None) for stretch in course],
                _("In each stretch"): [(stretch.accuracy, None) for stretch in course],
            },
        )

    def time_chart(self) -> Chart | None:
        if not (timing := self.report.analysis.timing):
            return None
        labels = [f"{low}-{high}" for low, high in pairwise((0, *SECONDS_STEPS))]
        return share_chart([*labels, f"{SECONDS_STEPS[-1]}+"], timing.histogram)


def _row(title: str, figures: Agreement, **query: Any) -> Row:
    cells = [
        Cell(
            getattr(figures, name),
            figures.intervals.get(name),
            urlencode({**query, "outcome": "agree" if name == "accuracy" else "disagree"}),
            figures.bands.get(name),
        )
        for name in MEASURES
    ]
    return Row(title, urlencode(query), figures, cells)


def details_of(round: Round, sight: Sight) -> Details | None:
    """None while another request is working out the first report."""
    report, behind = latest_report(round, sight)
    if report is None:
        return None
    rounds = []
    for other in filter(sight.sees_round, sight.project.rounds.all()):
        own = report.analysis.all_mentions.overall, False
        figures, late = own if other == round else latest_overall(other, sight)
        behind |= late
        if figures and figures.n:
            rounds.append((other, figures))
    return Details(report, rounds, behind)
