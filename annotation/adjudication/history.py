"""Everything that has happened to a mention, and the adjudicators' comments on it."""

from typing import Any

from django.db import transaction
from django.db.models import F

from annotation.adjudication.answers import describe
from annotation.adjudication.evidence import load_evidence
from annotation.adjudication.models import Comment, Status
from annotation.adjudication.rulings import open_cases
from annotation.adjudication.standing import standing_of
from annotation.corpus.models import Member, Mention
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Assignment, Label
from annotation.vocabularies.catalogue import Catalogue
from normalizers.errors import InputError

MAX_COMMENT_LENGTH = 2000
# An incomplete mention may yet be disputed, and a name once seen cannot be hidden again.
_NAMELESS = (Status.DISPUTED, Status.INCOMPLETE)

Event = dict[str, Any]


@transaction.atomic
def add_comment(*, member: Member, mention_id: int, text: str) -> Comment:
    """The same words twice in a row from one person are stored once, so a request can be sent again."""
    open_cases(member, [mention_id])
    text = text.strip()
    if not 0 < len(text) <= MAX_COMMENT_LENGTH:
        raise InputError("A comment needs between 1 and {limit} characters.", limit=MAX_COMMENT_LENGTH)
    newest = Comment.objects.filter(mention=mention_id).order_by("id").last()
    if newest and (newest.author_id, newest.text) == (member.user.pk, text):
        return newest
    return Comment.objects.create(mention_id=mention_id, author=member.user, text=text)


def history_of(sight: Sight, mention: Mention) -> dict[str, Any]:
    """The mention's present standing, and its events from the oldest."""
    sight.require_mention(mention.pk)
    sight.record_seen([mention.pk])
    catalogue = sight.project.catalogue
    status, gold, _ = standing_of(load_evidence(sight.project, [mention.pk])[mention.pk])
    names_hidden = status in _NAMELESS
    events = [*_labels(catalogue, mention, names_hidden), *_rulings(catalogue, mention)]
    for review in mention.reviews.select_related("author").order_by("id"):
        proposals = [describe(catalogue, key) for key in review.proposals]
        events.append(_event("review", review.created_at, review.author, proposals, review.explanation))
    for comment in mention.comments.select_related("author").order_by("id"):
        events.append(_event("comment", comment.created_at, comment.author, [], comment.text))
    return {
        "mention": mention.pk,
        "status": status.value,
        "gold": [describe(catalogue, key) for key in gold.answers] if gold else [],
        "names_hidden": names_hidden,
        "events": sorted(events, key=lambda event: event["at"]),
    }


def _event(kind: str, at: Any, person: Any, answers: list[Any], text: str, **details: Any) -> Event:
    return {"kind": kind, "at": at, "by": person and str(person), "answers": answers, "text": text, **details}


def _labels(catalogue: Catalogue, mention: Mention, names_hidden: bool) -> list[Event]:
    """The label that each person submitted. What they tried before it was never submitted."""
    submitted = Assignment.objects.locked().filter(mention=mention)
    labels = Label.objects.filter(assignment__in=submitted, key=F("assignment__label_key"))
    newest = {label.assignment_id: label for label in labels}
    events = []
    for work in submitted.select_related("round", "annotator").order_by("round", "answer", "state"):
        label = newest.get(work.pk)
        events.append(
            _event(
                "label",
                label.created_at if label else work.locked_at,
                None if names_hidden else work.annotator,
                [describe(catalogue, work.answer, label.edition_id if label else None)]
                if work.answer
                else [],
                work.comment,
                round=work.round.number,
                round_name=work.round.name,
                state=work.state,
                nil_reason=work.nil_reason,
                flagged=work.flagged,
                guideline_version=label.guideline_version if label else None,
                picked_by=label.picked_by if label else "",
                rank=label.rank if label else None,
            )
        )
    return events


def _rulings(catalogue: Catalogue, mention: Mention) -> list[Event]:
    return [
        _event(
            "undo" if ruling.undoes else "import" if ruling.imported_as else "ruling",
            ruling.created_at,
            ruling.author,
            [
                describe(catalogue, key, (ruling.undoes or ruling).edition_id)
                for key in (ruling.undoes or ruling).answers
            ],
            ruling.reason,
            nil_reason=ruling.nil_reason,
            guideline_version=ruling.guideline_version,
            rule=ruling.rule.number if ruling.rule else None,
            batch=ruling.batch_id,
        )
        for ruling in mention.rulings.select_related("author", "rule", "undoes").order_by("id")
    ]
