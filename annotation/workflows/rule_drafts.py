"""A rule drafted from a repeated disagreement. Nothing here stores it."""

from collections import Counter
from typing import Any

from django.utils.translation import gettext as _

from annotation.adjudication.models import Standing, Status
from annotation.common.errors import Refusal
from annotation.guidelines.api import MAX_TRIGGER_LENGTH, MAX_TRIGGER_VALUES
from annotation.guidelines.models import Rule
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round
from annotation.vocabularies.catalogue import Catalogue
from annotation.workflows.reach import excerpts
from normalizers.documents import Answer, answer_from_key
from normalizers.errors import InputError
from normalizers.hierarchy import Relation

CONTEXT_WIDTH = 100
FORMS_IN_TITLE = 3


def draft_from_disagreement(sight: Sight, round: Round, first: str, second: str) -> dict[str, Any]:
    """The draft, in the shape of `guidelines.api.rule_record`. `first` and `second` are answer keys."""
    sight.require_round(round)
    if not first or not second or first == second:
        raise InputError("A rule is drafted from two different answers.")
    disputed = (
        round.assignments.filter(
            answer=first,
            mention__in=round.assignments.filter(answer=second).values("mention"),
            mention__retired_at=None,
        )
        .exclude(mention__in=sight.hidden_mentions)
        .order_by("mention")
    )
    texts = dict(disputed.values_list("mention", "mention__text"))
    if not texts:
        raise Refusal("No mention in this round has both of these answers.")
    forms = Counter(texts.values())
    ruled = Standing.objects.filter(status=Status.RULED, mention__in=disputed.values("mention"))
    rulings = dict(ruled.order_by("mention").values_list("mention", "answers"))
    catalogue = sight.project.catalogue
    if rulings:
        usual = Counter(rulings.values()).most_common(1)[0][0]
        acceptable = usual.split("\n")
        choices = [mention for mention, answers in rulings.items() if answers == usual]
    else:
        acceptable, choices = [_narrower(first, second, catalogue)], list(texts)
    mention = max(choices, key=lambda pk: forms[texts[pk]])
    sight.record_seen([mention])

    excerpt = excerpts([mention], CONTEXT_WIDTH)[mention]
    rejected: list[Answer | None] = [answer_from_key(key) for key in (first, second) if key not in acceptable]
    words = [form for form, _count in forms.most_common()]
    title = _("{forms}: {first} or {second}").format(
        forms=" / ".join(words[:FORMS_IN_TITLE]),
        first=answer_name(first, catalogue),
        second=answer_name(second, catalogue),
    )
    return {
        "title": title[: Rule._meta.get_field("title").max_length],
        "body": "",
        "triggers": {
            "words": [word[:MAX_TRIGGER_LENGTH] for word in words[:MAX_TRIGGER_VALUES]],
            "nearby": [],
            "sources": [],
            "concepts": [],
        },
        "examples": [
            {
                "mention_text": excerpt["text"],
                "sentence": excerpt["before"] + excerpt["text"] + excerpt["after"],
                "accepted": answer_from_key(acceptable[0]),
                "rejected": codes,
                "source_mention": mention,
            }
            for codes in rejected or [None]
        ],
        "names": {
            c: catalogue.name(c) for key in (first, second, acceptable[0]) for c in answer_from_key(key)
        },
    }


def answer_name(key: str, catalogue: Catalogue) -> str:
    return " + ".join(map(catalogue.name, answer_from_key(key))) or _("NIL")


def _narrower(first: str, second: str, catalogue: Catalogue) -> str:
    """The answer that says more: it has each of the other's concepts, or a narrower one. Else the first."""
    within = (Relation.SAME, Relation.NARROWER)
    second_says_more = all(
        any(catalogue.hierarchy.relation(own, other) in within for own in answer_from_key(second))
        for other in answer_from_key(first)
    )
    return second if second_says_more else first
