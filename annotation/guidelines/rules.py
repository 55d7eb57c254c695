"""Changing the guideline. Each real change makes a new version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.corpus.models import Project
from annotation.guidelines.models import Change, Example, Rule, Version
from annotation.guidelines.reading import snapshot
from annotation.guidelines.triggers import Triggers
from annotation.labelling.blindness import Sight
from normalizers.documents import answer_key
from normalizers.errors import InputError
from normalizers.folding import fold


@dataclass(frozen=True)
class ExampleDraft:
    mention_text: str
    context: str = ""
    # Empty for NIL; None for no such answer.
    accepted: Sequence[str] | None = None
    rejected: Sequence[str] | None = None
    source_mention: int | None = None
    # The stored example that this one keeps or rewrites. It passes its source mention on.
    id: int | None = None


@dataclass(frozen=True)
class RuleDraft:
    title: str
    body: str = ""
    triggers: Triggers = field(default_factory=Triggers)
    examples: Sequence[ExampleDraft] = ()
    # An example taken from a mention goes only if its id is here: the editor may never have seen it.
    removed_examples: Sequence[int] = ()


@transaction.atomic
def save_rule(
    *,
    project: Project,
    actor: User | None,
    draft: RuleDraft,
    number: int | None = None,
    changed_in: int | None = None,
) -> Rule:
    """Add a rule, or rewrite rule `number`, which must still be as version `changed_in` left it."""
    project.lock()
    if not draft.title.strip():
        raise InputError("A rule needs a title.")
    if number is None:
        last = project.rules.aggregate(last=Max("number"))["last"] or 0
        rule = Rule.objects.create(project=project, number=last + 1)
    else:
        rule = _rule(project, number)
        if rule.retired_at:
            raise Refusal("Rule {number} has been retired.", number=number)

    stored = list(rule.examples.exclude(position=None).order_by("position", "id"))
    examples = _examples(Sight(project, actor), rule, stored, draft)
    content = (draft.title.strip(), draft.body.strip(), tidy_triggers(project, draft.triggers))
    if content == (rule.title, rule.body, rule.triggers) and examples == stored:
        return rule
    if number is not None:
        _require_unchanged(rule, changed_in)

    rule.title, rule.body, rule.triggers = content
    rule.examples.update(position=None)
    for position, example in enumerate(examples):
        example.position = position
        example.save()
    _add_version(project, rule, Change.ADDED if number is None else Change.EDITED, actor)
    return rule


@transaction.atomic
def retire_rule(*, project: Project, actor: User | None, number: int, changed_in: int) -> None:
    """Take a rule out of force. Earlier versions and the rulings that cite it keep it."""
    project.lock()
    rule = _rule(project, number)
    if rule.retired_at is None:
        _require_unchanged(rule, changed_in)
        rule.retired_at = timezone.now()
        _add_version(project, rule, Change.RETIRED, actor)


def _rule(project: Project, number: int) -> Rule:
    try:
        return project.rules.get(number=number)
    except Rule.DoesNotExist:
        raise Http404 from None


def _require_unchanged(rule: Rule, changed_in: int | None) -> None:
    if changed_in != rule.changed_in:
        raise Refusal(
            "Rule {number} was changed in version {version}, after you opened it. Nothing was saved.",
            number=rule.number,
            version=rule.changed_in,
        )


def _add_version(project: Project, rule: Rule, change: Change, actor: User | None) -> None:
    project.guideline_version += 1
    project.save(update_fields=["guideline_version"])
    rule.changed_in = project.guideline_version
    rule.save()
    Version.objects.create(
        project=project,
        number=project.guideline_version,
        rules=snapshot(project),
        change=change,
        rule_number=rule.number,
        author=actor,
    )
    audit(
        f"rule.{change.value}", actor=actor, project=project.slug, rule=rule.number, version=rule.changed_in
    )


def tidy_triggers(project: Project, triggers: Triggers) -> dict[str, list[str]]:
    return {
        "words": _distinct(triggers.words),
        "nearby": _distinct(triggers.nearby),
        "sources": _distinct(triggers.sources),
        "concepts": list(project.catalogue.resolve(triggers.concepts)),
    }


def _distinct(words: Iterable[str]) -> list[str]:
    # A word that folds to nothing would match everything.
    return list(dict.fromkeys(word.strip() for word in words if fold(word).strip()))


def _examples(sight: Sight, rule: Rule, stored: list[Example], draft: RuleDraft) -> list[Example]:
    """The rule's examples after the edit: stored rows where they are unchanged, and else new ones."""
    sources = {example.pk: example.source_mention_id for example in stored}
    known = {_content(example): example for example in stored}
    examples = {}
    for wanted in draft.examples:
        example = _new_example(sight, rule, wanted, sources.get(wanted.id or 0) or wanted.source_mention)
        examples[_content(example)] = known.get(_content(example), example)
    result = list(examples.values())

    named = {*draft.removed_examples, *(wanted.id for wanted in draft.examples)}
    for position, example in enumerate(stored):
        if example.source_mention_id is None or example in result:
            continue
        if example.pk in named:
            sight.require_mention(example.source_mention_id)
        else:
            result.insert(position, example)
    return result


def _content(example: Example) -> tuple[str | int | None, ...]:
    return (
        example.mention_text,
        example.context,
        example.accepted,
        example.rejected,
        example.source_mention_id,
    )


def _new_example(sight: Sight, rule: Rule, draft: ExampleDraft, source_mention: int | None) -> Example:
    text = draft.mention_text.strip()
    if not text:
        raise InputError("An example needs a mention.")
    if source_mention is not None:
        if not sight.project.mentions.filter(pk=source_mention).exists():
            raise InputError("The project has no mention {id}.", id=source_mention)
        sight.require_mention(source_mention)
    accepted, rejected = (
        "" if codes is None else answer_key(sight.project.catalogue.resolve(codes))
        for codes in (draft.accepted, draft.rejected)
    )
    if not accepted and not rejected:
        raise InputError("The example “{mention}” needs an accepted or a rejected answer.", mention=text)
    if accepted == rejected:
        raise InputError("The example “{mention}” accepts and rejects the same answer.", mention=text)
    return Example(
        rule=rule,
        mention_text=text,
        context=draft.context.strip(),
        accepted=accepted,
        rejected=rejected,
        source_mention_id=source_mention,
    )
