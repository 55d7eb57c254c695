"""What moving a project to a newer edition would change, and how much of its work that touches."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from annotation.adjudication.finding import id_set
from annotation.adjudication.surfaces import record_seen_among
from annotation.common.errors import Refusal
from annotation.corpus.models import Project
from annotation.guidelines.models import Example
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment
from annotation.vocabularies.catalogue import catalogue
from annotation.vocabularies.models import Edition
from normalizers.documents import answer_from_key
from normalizers.editions import Change, Kind, compare


def newer_edition(project: Project, *, pk: int | None = None, label: str | None = None) -> Edition | None:
    """The edition asked for, or else the newest. None if the project is on the newest already."""
    newer = project.edition.newer()
    if pk is None and label is None:
        return newer.last()
    if edition := (newer.filter(pk=pk or 0) if label is None else newer.filter(label=label)).last():
        return edition
    raise Refusal(
        "The project is on {edition}, and can only move to a later edition of that vocabulary.",
        edition=str(project.edition),
    )


@dataclass
class Usage:
    """What uses some concepts. Sets of ids, so that an answer with two of them counts once."""

    labels: set[int] = field(default_factory=set)
    gold: set[int] = field(default_factory=set)
    examples: set[int] = field(default_factory=set)
    # Numbers of the rules that have one of them in an example or a trigger.
    rules: set[int] = field(default_factory=set)

    def as_data(self) -> dict[str, Any]:
        counts = {"labels": len(self.labels), "gold": len(self.gold), "examples": len(self.examples)}
        return {**counts, "rules": sorted(self.rules)}


class Preview:
    """Someone who is blind gets the changes alone: `usage` is then None."""

    def __init__(self, sight: Sight, edition: Edition) -> None:
        self._sight = sight
        self._old, self._new = sight.project.catalogue, catalogue(edition.pk)
        self._changes = compare(self._old.vocabulary, self._new.vocabulary)
        self.usage = None if sight.is_blind else self._usage()

    @cached_property
    def changes(self) -> list[Change]:
        """Those that touch the project come first."""
        return sorted(self._changes, key=lambda change: change.concept.code not in (self.usage or ()))

    def summary(self) -> list[dict[str, Any]]:
        counts = Counter(change.kind for change in self._changes)
        totals = {kind: Usage() for kind in Kind}
        for change in self._changes:
            if self.usage and (used := self.usage.get(change.concept.code)):
                for name, ids in vars(used).items():
                    getattr(totals[change.kind], name).update(ids)
        return [{"kind": k.value, "concepts": counts[k], "touches": self._shown(totals[k])} for k in Kind]

    def describe(self, change: Change) -> dict[str, Any]:
        code = change.concept.code
        successors = self._new.successors(code) if change.kind == Kind.RETIRED else []
        return {
            "kind": change.kind.value,
            "code": code,
            "name": change.concept.name,
            "becomes": change.becomes and {"code": change.becomes.code, "name": change.becomes.name},
            "successors": [{"code": other, "name": self._new.name(other)} for other in successors],
            "touches": self._shown((self.usage or {}).get(code, Usage())),
        }

    def _shown(self, usage: Usage) -> dict[str, Any] | None:
        return None if self.usage is None else usage.as_data()

    def _usage(self) -> dict[str, Usage]:
        """By the code of each changed concept that the project uses."""
        project = self._sight.project
        changed = {change.concept.code for change in self._changes if change.kind != Kind.ADDED}

        @cache
        def changed_in(*keys: str) -> set[str]:
            found = (self._old.vocabulary.get(code) for key in keys for code in answer_from_key(key))
            return {concept.code for concept in found if concept} & changed

        usage: dict[str, Usage] = defaultdict(Usage)
        mention_ids = set()
        answered = Assignment.objects.filter(round__project=project, mention__retired_at=None)
        for pk, mention_id, key in answered.exclude(answer="").values_list("id", "mention", "answer"):
            for code in changed_in(key):
                usage[code].labels.add(pk)
                mention_ids.add(mention_id)
        for mention_id, keys in project.standings.gold().values_list("mention", "answers"):
            for code in changed_in(*keys.split("\n")):
                usage[code].gold.add(mention_id)
                mention_ids.add(mention_id)
        rules = project.rules.filter(retired_at=None)
        examples = Example.objects.filter(rule__in=rules, position__isnull=False)
        for pk, number, accepted, rejected in examples.values_list(
            "id", "rule__number", "accepted", "rejected"
        ):
            for code in changed_in(accepted, rejected):
                usage[code].examples.add(pk)
                usage[code].rules.add(number)
        for number, triggers in rules.values_list("number", "triggers"):
            for code in changed_in(*triggers.get("concepts", ())):
                usage[code].rules.add(number)
        if self._sight.user:
            record_seen_among(self._sight, id_set(mention_ids))
        return dict(usage)
