"""The guideline as one person may read it, as plain data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotation.common.caches import text_cache
from annotation.corpus.models import Project
from annotation.guidelines.models import Example, Version
from annotation.guidelines.triggers import Triggers, triggered
from annotation.labelling.blindness import Sight
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import answer_from_key, answer_key

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")


@dataclass(frozen=True)
class NamedConcept:
    code: str
    name: str


@dataclass(frozen=True)
class ShownExample:
    id: int
    mention_text: str
    context: str
    # Empty for NIL; None where the example gives no such answer.
    accepted: list[NamedConcept] | None
    rejected: list[NamedConcept] | None
    source_mention: int | None

    @property
    def parts(self) -> tuple[str, str, str]:
        """The context before the mention, the mention, and the context after it."""
        if self.mention_text in self.context:
            return self.context.partition(self.mention_text)
        return "", self.mention_text, f" — {self.context}" if self.context else ""


@dataclass(frozen=True)
class ShownRule:
    id: int
    number: int
    title: str
    # Markdown.
    body: str
    triggers: Triggers
    trigger_concepts: list[NamedConcept]
    examples: list[ShownExample]
    changed_in: int

    @property
    def html(self) -> SafeString:
        return _html(self.body)

    @property
    def rejected_answers(self) -> list[str]:
        """Keys of the answers that an example rejects and none accepts."""
        rejected = _keys(example.rejected for example in self.examples)
        return sorted(rejected - _keys(example.accepted for example in self.examples))


@dataclass(frozen=True)
class Guideline:
    version: int
    rules: list[ShownRule]

    def triggered(
        self,
        document_text: str,
        source: str,
        spans: Sequence[tuple[int, int]],
        candidate_codes: Sequence[Sequence[str]],
    ) -> list[list[int]]:
        """For each span and its candidates, the numbers of the rules to show."""
        rules = {rule.number: rule.triggers for rule in self.rules}
        return triggered(rules, document_text, source, spans, candidate_codes)

    def rule(self, number: int) -> ShownRule | None:
        return next((rule for rule in self.rules if rule.number == number), None)


def snapshot(project: Project) -> list[dict[str, Any]]:
    """The rules in force, each with the ids of its examples."""
    examples = defaultdict(list)
    current = Example.objects.filter(rule__project=project, position__isnull=False).order_by("position", "id")
    for rule_id, example_id in current.values_list("rule", "id"):
        examples[rule_id].append(example_id)
    rules = project.rules.filter(retired_at=None)
    return [
        {**rule, "examples": examples[rule["id"]]}
        for rule in rules.values("id", "number", "title", "body", "triggers", "changed_in")
    ]


def guideline_for(sight: Sight, version: Version | None = None) -> Guideline:
    """The present guideline or an earlier one, without examples that would give away a hidden answer."""
    project = sight.project
    rules = version.rules if version else snapshot(project)
    visible = Example.objects.filter(pk__in=[pk for rule in rules for pk in rule["examples"]])
    if rules and sight.is_blind:
        visible = visible.exclude(source_mention__in=sight.hidden_mentions)
    examples = {example.pk: _shown_example(example, project.catalogue) for example in visible}
    return Guideline(
        version.number if version else project.guideline_version,
        [_shown_rule(rule, examples, project.catalogue) for rule in rules],
    )


def guideline_at(sight: Sight, number: int) -> Guideline:
    """The guideline as that version left it. Version 0 has no rules."""
    return (
        guideline_for(sight, sight.project.guideline_versions.get(number=number))
        if number
        else Guideline(0, [])
    )


def _keys(answers: Iterable[list[NamedConcept] | None]) -> set[str]:
    return {answer_key(concept.code for concept in answer) for answer in answers if answer is not None}


def _shown_rule(rule: dict[str, Any], examples: dict[int, ShownExample], catalogue: Catalogue) -> ShownRule:
    concepts = _named(rule["triggers"].get("concepts", ()), catalogue)
    triggers = Triggers(**{**rule["triggers"], "concepts": [concept.code for concept in concepts]})
    return ShownRule(
        id=rule["id"],
        number=rule["number"],
        title=rule["title"],
        body=rule["body"],
        triggers=triggers,
        trigger_concepts=concepts,
        examples=[examples[pk] for pk in rule["examples"] if pk in examples],
        changed_in=rule["changed_in"],
    )


def _shown_example(example: Example, catalogue: Catalogue) -> ShownExample:
    accepted, rejected = (
        _named(answer_from_key(key), catalogue) if key else None
        for key in (example.accepted, example.rejected)
    )
    return ShownExample(
        example.pk, example.mention_text, example.context, accepted, rejected, example.source_mention_id
    )


def _named(codes: Sequence[str], catalogue: Catalogue) -> list[NamedConcept]:
    """A code that has since been merged reads as its new concept."""
    current = dict.fromkeys(c.code if (c := catalogue.vocabulary.get(code)) else code for code in codes)
    return [NamedConcept(code, catalogue.name(code)) for code in current]


@text_cache(maxsize=512)
def _html(markdown: str) -> SafeString:
    # Safe because the renderer escapes all HTML and refuses script links.
    return mark_safe(_MARKDOWN.render(markdown))
