"""What one change to a rule means for the work done before it, and for agreement since."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import F, Q

from annotation.accounts.models import User
from annotation.adjudication.models import Standing, Status
from annotation.agreement.figures import Agreement
from annotation.guidelines.models import Example, Version
from annotation.guidelines.reading import guideline_at, guideline_for
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Label, State
from annotation.workflows.reach import FEW_MENTIONS, excerpts, reach_of
from annotation.workflows.rule_drafts import answer_name

# Round, mention, annotator, answer, and the document or its group.
_Rating = tuple[int, int, int, str, int | str]


class Gold(NamedTuple):
    status: str
    answers: list[str]
    # A ruling made under the changed rule has taken it into account already.
    ruled_since: bool


class Impact:
    """Mentions hidden from the person are in no list and no figure."""

    def __init__(self, sight: Sight, version: Version) -> None:
        self.sight, self.project, self.version = sight, sight.project, version
        self.old = guideline_at(sight, version.number - 1).rule(version.rule_number)
        self.new = guideline_for(sight, version).rule(version.rule_number)
        hidden = set(sight.hidden_mentions)
        was, now = (
            reach_of(r.triggers, sight).mentions - hidden if r else set() for r in (self.old, self.new)
        )
        self._triggered = now if self.new else was
        self._reached = was | now
        self._rejects = set(self.new.rejected_answers if self.new else ())

    @cached_property
    def _labels(self) -> list[tuple[int, int, int, str, int, int]]:
        """Mention, round, annotator, answer, guideline version and document of each newest label."""
        few = len(self._reached) <= FEW_MENTIONS
        scope = (
            Q(assignment__mention__in=self._reached) if few else Q(assignment__round__project=self.project)
        )
        rows = Label.objects.filter(scope, key=F("assignment__label_key"), state=State.ANSWERED).values_list(
            "assignment__mention",
            "assignment__round",
            "assignment__annotator",
            "answer",
            "guideline_version",
            "assignment__document",
        )
        return [row for row in rows if row[0] in self._reached]

    @cached_property
    def _gold(self) -> dict[int, Gold]:
        few = len(self._reached) <= FEW_MENTIONS
        gold = Standing.objects.gold().filter(
            Q(mention__in=self._reached) if few else Q(project=self.project)
        )
        rows = gold.values_list("mention", "status", "answers", "ruling__guideline_version")
        return {
            mention: Gold(
                status, answers.split("\n"), status == Status.RULED and (ruled_in or 0) >= self.version.number
            )
            for mention, status, answers, ruled_in in rows
            if mention in self._reached
        }

    @cached_property
    def touched(self) -> dict[int, bool]:
        """Mentions with an earlier label or ruling, and whether one is now rejected. Those come first."""
        earlier = [(row[0], row[3]) for row in self._labels if row[4] < self.version.number]
        found = {mention for mention, _ in earlier}
        for mention, gold in self._gold.items():
            if not gold.ruled_since and (gold.status == Status.RULED or mention in found):
                found.add(mention)
                earlier += [(mention, answer) for answer in gold.answers]
        rejected = {mention for mention, answer in earlier if answer in self._rejects} & self._triggered
        return dict.fromkeys(sorted(rejected), True) | dict.fromkeys(sorted(found - rejected), False)

    @cached_property
    def rejected(self) -> list[int]:
        """Those with a rejected answer that no ruling has settled since."""
        settled = {mention for mention, gold in self._gold.items() if gold.ruled_since}
        return [mention for mention, rejected in self.touched.items() if rejected and mention not in settled]

    def agreement(self) -> tuple[Agreement, Agreement]:
        """Before and after the change. Two answers are compared if they share a round and a side of it."""
        examples = Example.objects.filter(rule__project=self.project).values_list("source_mention", flat=True)
        counted = self._triggered.difference(examples)
        rounds = {round.pk for round in self.project.rounds.all() if self.sight.sees_round(round)}
        groups = dict(self.project.documents.values_list("pk", "group"))
        sides: list[list[_Rating]] = [[], []]
        for mention, round_id, annotator, answer, version, document in self._labels:
            if mention in counted and round_id in rounds:
                rating = (round_id, mention, annotator, answer, groups.get(document) or document)
                sides[version >= self.version.number].append(rating)
        return _agreement(sides[0]), _agreement(sides[1])

    def rows(self, mention_ids: list[int]) -> list[dict[str, Any]]:
        """These mentions in context, with their earlier labels and their gold."""
        self.sight.record_seen(mention_ids)
        labels: dict[int, list[dict[str, Any]]] = {mention: [] for mention in mention_ids}
        earlier = sorted(row for row in self._labels if row[0] in labels and row[4] < self.version.number)
        people = User.objects.in_bulk({row[2] for row in earlier})
        rounds = self.project.rounds.in_bulk()
        for mention, round_id, annotator, answer, *_ in earlier:
            shown = self._answer(mention, answer)
            labels[mention].append({**shown, "annotator": people[annotator], "round": rounds[round_id]})
        contexts, rejected = excerpts(mention_ids), set(self.rejected)
        return [
            {
                **contexts[mention],
                "labels": labels[mention],
                "gold": (gold := self._gold.get(mention)),
                "gold_answers": [self._answer(mention, key) for key in (gold.answers if gold else ())],
                "ticked": mention in rejected,
                "triggered": self.new is not None and mention in self._triggered,
            }
            for mention in mention_ids
        ]

    def _answer(self, mention: int, key: str) -> dict[str, Any]:
        rejected = key in self._rejects and mention in self._triggered
        return {"name": answer_name(key, self.project.catalogue), "rejected": rejected}


def _agreement(ratings: list[_Rating]) -> Agreement:
    # Imported here so that the web process starts without numpy.
    import numpy as np

    from annotation.agreement.coefficients import Answers, agreement

    def numbered(values: Iterable[Hashable]) -> Any:
        numbers: dict[Hashable, int] = {}
        return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=int)

    ratings.sort()
    mention = numbered(rating[:2] for rating in ratings)
    answers = Answers(mention, *(numbered(map(itemgetter(field), ratings)) for field in (2, 3, 4)))
    return agreement(answers, two=len(np.unique(answers.annotator[answers.sizes > 1])) == 2, seed=0)
