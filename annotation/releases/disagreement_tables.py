"""The card's tables about where annotators differed."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotation.disagreements.kinds import Kind
from annotation.releases.quotations import GAP
from annotation.releases.snapshot import MOST_LISTED, Rounds
from annotation.releases.tables import Cell, Table


def answer_text(names: Sequence[str]) -> str:
    return " + ".join(names) or _("NIL")


def _limit_note() -> str:
    return _("Up to {limit} for each round, of those that occur twice or more.").format(limit=MOST_LISTED)


def kinds_table(rounds: Rounds) -> Table:
    rows = [
        [name, found["compared"], found["disagreements"], *(kind["count"] for kind in found["kinds"])]
        for name, figures in rounds
        for found in [figures.disagreements]
    ]
    columns = [_("Round"), "n", _("Disputed"), *map(str, Kind.labels)]
    return Table("disagreement-kinds", _("Disagreements by kind"), columns, rows)


def pairs_table(rounds: Rounds) -> Table:
    rows = [
        [
            name,
            answer_text(pair["first"]["names"]),
            answer_text(pair["second"]["names"]),
            str(Kind(pair["kind"]).label),
            pair["count"],
        ]
        for name, figures in rounds
        for pair in figures.disagreements["pairs"][:MOST_LISTED]
    ]
    columns = [_("Round"), _("One answer"), _("The other answer"), _("Kind"), _("Mentions")]
    return Table("repeated-pairs", _("Repeated pairs of differing answers"), columns, rows, [_limit_note()])


def forms_table(rounds: Rounds, *, with_text: bool) -> Table:
    rows: list[list[Cell]] = [
        [name, text if with_text else GAP, answer_text(first), answer_text(second), *counts]
        for name, figures in rounds
        for text, first, second, *counts in figures.forms
    ]
    columns = [_("Round"), _("Surface form"), _("One answer"), _("The other answer")]
    columns += [_("With this pair"), _("Disputed"), "n"]
    notes = [_limit_note(), _("The two answers are the form's commonest differing pair.")]
    return Table("repeated-forms", _("Surface forms with repeated disagreement"), columns, rows, notes)
