"""The card's tables about the rounds and the agreement in them."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.releases.data_tables import source_name
from annotation.releases.people import People
from annotation.releases.snapshot import Rounds
from annotation.releases.tables import Cell, Table

# As `Agreement.as_json` gives them.
Figures = dict[str, Any]


def rounds_table(rounds: Rounds) -> Table:
    rows: list[list[Cell]] = []
    for name, figures in rounds:
        round, report = figures.round, figures.agreement
        state = (
            _("Imported") if round.import_checksum else _("Closed") if round.closed_at else _("Still open")
        )
        unaided = figures.unaided if round.shows_suggestions else figures.mentions
        drawn = [None, None] if round.import_checksum else [round.seed, unaided]
        sizes = [figures.mentions, len(report["annotators"])]
        rows.append([name, state, *sizes, *drawn, report["left_out"]["examples"]])
    columns = [_("Round"), _("Status"), _("Mentions"), _("Annotators"), _("Seed"), _("Without suggestions")]
    note = _("Agreement counts each person's newest answer, and leaves out the guideline's examples.")
    return Table("rounds", _("Rounds"), [*columns, _("Guideline examples")], rows, [note])


def agreement_tables(rounds: Rounds, people: People) -> list[Table]:
    by_source = [
        (name, source_name(source), figures)
        for name, report in _breakdowns(rounds)
        for source, figures in _sources(report)
    ]
    by_pair = [
        (name, " / ".join(sorted(map(people.name, pair["annotators"]))), pair)
        for name, report in _breakdowns(rounds)
        for pair in report["by_pair"]
    ]
    # The report orders pairs by name, which would hint at who is who.
    order = {name: at for at, (name, _report) in enumerate(_breakdowns(rounds))}
    by_pair.sort(key=lambda row: (order[row[0]], row[1]))
    interval = _("95% interval")
    kappa = ["n", _("Accuracy"), interval, "Cohen κ", f"κ {interval}", "Landis & Koch"]
    alpha = ["n", "Fleiss κ", "α", interval, "Landis & Koch", "α (MASI)", _("α (hierarchy)")]
    notes = [_("Intervals come from resampling documents. n counts mentions with two or more answers.")]
    notes += [f"κ — {_(reason)}" for reason in sorted({f["reason"] for *_labels, f in by_source} - {""})]
    return [
        Table(
            "agreement",
            _("Agreement between annotators"),
            [_("Round"), _("Source"), *kappa],
            [[name, source, *_kappa_cells(figures)] for name, source, figures in by_source],
            notes,
        ),
        Table(
            "agreement-alpha",
            _("Fleiss' κ and Krippendorff's α"),
            [_("Round"), _("Source"), *alpha],
            [[name, source, *_alpha_cells(figures)] for name, source, figures in by_source],
        ),
        Table(
            "agreement-pairs",
            _("Agreement of each pair"),
            [_("Round"), _("Annotators"), *kappa],
            [[name, pair, *_kappa_cells(figures)] for name, pair, figures in by_pair],
        ),
    ]


def audit_table(rounds: Rounds) -> Table:
    measures = {
        "accuracy": _("Accuracy"),
        "kappa": "Cohen κ",
        "alpha": "α",
        "seconds": _("Seconds per answer"),
        "model_match": _("Match with the model"),
    }
    rows: list[list[Cell]] = []
    findings = []
    for name, figures in rounds:
        audit = figures.agreement["suggestion_audit"]
        findings.append(f"{name}: {_(audit['sentence'])}")
        for measure, sides in audit["comparisons"].items():
            aided, unaided, difference = sides["aided"], sides["unaided"], sides["difference"]
            values = [aided["value"], aided["n"], unaided["value"], unaided["n"], difference["value"]]
            rows.append([name, measures[measure], *values, _interval(difference["interval"])])
    columns = [_("Round"), _("Measure"), _("With suggestions"), _("n with"), _("Without suggestions")]
    columns += [_("n without"), _("Difference"), _("95% interval")]
    return Table("suggestion-audit", _("Mentions with and without suggestions"), columns, rows, findings)


def _breakdowns(rounds: Rounds) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, figures in rounds:
        yield name, figures.agreement
        if fresh := figures.agreement["without_repeated"]:
            yield _("{round}, without repeated mentions").format(round=name), fresh


def _sources(report: dict[str, Any]) -> list[tuple[str | None, Figures]]:
    each = report["by_source"].items() if len(report["by_source"]) > 1 else ()
    return [*each, (None, report["overall"])]


def _kappa_cells(figures: Figures) -> list[Cell]:
    accuracy = [figures["accuracy"], _interval(figures["intervals"]["accuracy"])]
    return [figures["n"], *accuracy, *_coefficient(figures, "kappa")]


def _alpha_cells(figures: Figures) -> list[Cell]:
    alphas = [*_coefficient(figures, "alpha"), figures["alpha_masi"], figures["alpha_hierarchy"]]
    return [figures["n"], figures["fleiss"], *alphas]


def _coefficient(figures: Figures, name: str) -> list[Cell]:
    band = figures["bands"][name]
    return [figures[name], _interval(figures["intervals"][name]), band and _(band)]


def _interval(ends: Sequence[float] | None) -> str | None:
    return None if ends is None else "[{:.3f}, {:.3f}]".format(*ends)
