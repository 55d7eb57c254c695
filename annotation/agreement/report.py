"""A round's agreement, from each person's newest answer, submitted or not."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from annotation.accounts.models import User
from annotation.agreement.statistics import Agreement, by_pair, overall
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round, State


@dataclass(frozen=True)
class Report:
    round: Round
    annotators: list[str]
    overall: Agreement
    by_source: dict[str, Agreement]
    by_pair: dict[tuple[str, str], Agreement]

    def as_json(self) -> dict[str, Any]:
        return {
            "round": {"number": self.round.number, "name": self.round.name},
            "annotators": self.annotators,
            "overall": asdict(self.overall),
            "by_source": {source: asdict(figures) for source, figures in self.by_source.items()},
            "by_pair": [{"annotators": pair, **asdict(figures)} for pair, figures in self.by_pair.items()],
        }


def report_on(round: Round, sight: Sight) -> Report:
    sight.require_round(round)
    rows = list(round.assignments.values_list("document__source", "mention", "annotator", "state", "answer"))
    names = dict(User.objects.filter(pk__in={row[2] for row in rows}).values_list("id", "username"))
    sources: dict[str, dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for source, mention, annotator, state, answer in rows:
        ratings = sources[source][mention]
        if state == State.ANSWERED:
            ratings[names[annotator].split("/", 1)[-1]] = answer
    mentions = [ratings for source in sources.values() for ratings in source.values()]
    return Report(
        round,
        sorted(name.split("/", 1)[-1] for name in names.values()),
        overall(mentions, len(names)),
        {source: overall(sources[source].values(), len(names)) for source in sorted(sources)},
        by_pair(mentions),
    )
