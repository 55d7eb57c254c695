"""A round's agreement, from each person's newest answer, submitted or not.

numpy and scipy are imported on first use, so that the web process starts without them.
"""

from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache, partial
from typing import Any, TypeVar

from django.db.models import Count, QuerySet, Sum
from django.db.models.fields.json import KT
from django.utils import timezone

from annotation.accounts.models import User
from annotation.agreement.figures import SECONDS_STEPS, Agreement, Analysis, Audit, Breakdown
from annotation.agreement.pacing import Paced
from annotation.agreement.ratings import annotators_in
from annotation.agreement.tally import ROWS_AT_A_TIME, Stamp, current_key, current_tally, stamp_of, tally_of
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round
from annotation.labelling.progress import Progress
from annotation.suggestions.models import Suggestion
from annotation.vocabularies.catalogue import catalogue

T = TypeVar("T")

# A round of up to this many mentions is so quick to analyse that its figures never wait their turn.
SMALL_ROUND = 200


@dataclass(frozen=True)
class Headline:
    stamp: Stamp
    # Without intervals.
    overall: Agreement
    progress: list[Progress]


@dataclass(frozen=True)
class Report:
    round: Round
    stamp: Stamp
    computed_at: datetime
    # By user id.
    people: dict[int, User]
    analysis: Analysis

    def as_json(self) -> dict[str, Any]:
        analysis = self.analysis
        names = {pk: user.username.split("/", 1)[-1] for pk, user in self.people.items()}

        def tables(breakdown: Breakdown) -> dict[str, Any]:
            pairs = [
                {"annotators": sorted(names[pk] for pk in pair), **figures.as_json()}
                for pair, figures in breakdown.by_pair.items()
            ]
            return {
                "overall": breakdown.overall.as_json(),
                "by_source": {source: figures.as_json() for source, figures in breakdown.by_source.items()},
                "by_pair": sorted(pairs, key=lambda pair: pair["annotators"]),
            }

        timings = {names[pk]: asdict(timing) for pk, timing in analysis.timing_by_annotator.items()}
        return {
            "round": {"number": self.round.number, "name": self.round.name},
            "annotators": sorted(names.values()),
            **tables(analysis.all_mentions),
            "without_repeated": analysis.without_repeated and tables(analysis.without_repeated),
            "left_out": {"examples": len(self.stamp.examples), "retired": len(self.stamp.retired)},
            "seed": self.round.seed,
            "suggestion_audit": {**asdict(analysis.audit), "sentence": analysis.audit.sentence},
            "course": [asdict(stretch) for stretch in analysis.course],
            "time": analysis.timing
            and {**asdict(analysis.timing), "steps": SECONDS_STEPS, "by_annotator": timings},
        }


def report_on(round: Round, sight: Sight) -> Report:
    """Every figure, up to date."""
    sight.require_round(round)
    stamp = stamp_of(round)
    key = stamp, _suggestions_state(round, stamp)
    return _paced(round, "report").exact(key, partial(_report, round))


def latest_report(round: Round, sight: Sight) -> tuple[Report | None, bool]:
    """For a page that keeps asking: the newest report that is affordable, and whether it is behind."""
    sight.require_round(round)
    stamp = stamp_of(round)
    # Nothing announces new suggestions, so the key is always new and only the pace limits the query.
    suggested, _ = _latest(round, stamp, "suggestions", object(), partial(_suggestions_state, round, stamp))
    return _latest(round, stamp, "report", (stamp, suggested), partial(_report, round))


def latest_overall(round: Round, sight: Sight) -> tuple[Agreement | None, bool]:
    """As `latest_report`, for the nominal figures of the whole round and their intervals."""
    from annotation.agreement.coefficients import agreement
    from annotation.agreement.snapshot import snapshot_of

    def compute() -> Agreement:
        with current_tally(round) as held:
            snapshot = snapshot_of(*held)
        return agreement(snapshot.answers, two=snapshot.has_two_annotators, seed=round.seed)

    sight.require_round(round)
    stamp = stamp_of(round)
    return _latest(round, stamp, "overall", stamp, compute)


def headline_of(round: Round, sight: Sight) -> Headline:
    from annotation.agreement.coefficients import agreement
    from annotation.agreement.snapshot import snapshot_of

    sight.require_round(round)
    with current_tally(round) as (tally, stamp):

        def compute() -> tuple[Agreement, dict[int, list[int]]]:
            snapshot = snapshot_of(tally, stamp)
            return agreement(snapshot.answers, two=snapshot.has_two_annotators), snapshot.progress

        overall, counts = _paced(round, "headline").exact(stamp, compute)
        return Headline(stamp, overall, [Progress(user, *counts[user.pk]) for user in annotators_in(tally)])


def _paced(round: Round, name: str) -> Paced[Any]:
    paced: Paced[Any] = tally_of(round).derived.setdefault(name, Paced())
    return paced


def _latest(
    round: Round, stamp: Stamp, name: str, key: Hashable, compute: Callable[[], T]
) -> tuple[T | None, bool]:
    paced = _paced(round, name)
    return (paced.exact(key, compute), False) if stamp.mentions <= SMALL_ROUND else paced.latest(key, compute)


def _report(round: Round) -> Report:
    from annotation.agreement.analysis import analyse
    from annotation.agreement.audit import audit
    from annotation.agreement.snapshot import snapshot_of

    with current_tally(round) as (tally, stamp):
        computed_at, snapshot = timezone.now(), snapshot_of(tally, stamp)
        people = {user.pk: user for user in annotators_in(tally)}
    unaided = snapshot.mentions["unaided"]
    if not round.shows_suggestions:
        found = Audit("off")
    elif unaided.all() or not unaided.any():
        found = Audit("no_comparison")
    else:
        found = audit(snapshot, _first_candidates(round, stamp), round.seed)
    analysis = analyse(snapshot, catalogue(stamp.edition_id).hierarchy, found, round.seed)
    return Report(round, stamp, computed_at, people, analysis)


def _suggestions(round: Round, stamp: Stamp) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(mention__in=round.entries.values("mention"), edition=stamp.edition_id)


def _suggestions_state(round: Round, stamp: Stamp) -> Hashable:
    if not round.entries.filter(unaided=True).exists():
        return None
    return tuple(_suggestions(round, stamp).aggregate(Count("mention"), Sum("version")).values())


def _first_candidates(round: Round, stamp: Stamp) -> dict[int, str]:
    """A mention for which the model found no candidate has the empty key, which matches no answer."""
    resolved = cache(partial(current_key, vocabulary=catalogue(stamp.edition_id).vocabulary))
    rows = _suggestions(round, stamp).values_list("mention", KT("candidates__0__code"))
    return {mention: resolved(code) if code else "" for mention, code in rows.iterator(ROWS_AT_A_TIME)}
