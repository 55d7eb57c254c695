"""Editing a document's spans. A mention's span never changes, so no label can move to other text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.corpus.models import Document, Mention
from annotation.labelling.amending import Arrival, amend_rounds
from annotation.labelling.models import Round
from annotation.labelling.signals import evidence_changed
from annotation.suggestions.scheduling import request_suggestions
from normalizers.errors import InputError


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    # What the sender takes to be there, as a check on its offsets.
    text: str | None = None
    # None: that of the mention that it replaces or restores.
    certainty: str | None = None


@dataclass(frozen=True)
class Edit:
    added: list[Mention]
    # Open rounds in which an added mention could not be given to all the document's annotators.
    held_back: list[Round]


@transaction.atomic
def edit_spans(
    *,
    document: Document,
    version: int,
    remove: Collection[int] = (),
    add: Sequence[Span] = (),
    actor: User | None,
) -> Edit:
    """Retire the mentions in `remove` and add `add`. A span that a retired mention had restores it."""
    project = document.project
    project.lock()
    document.refresh_from_db(fields=["spans_version"])
    if version != document.spans_version:
        raise Refusal("Someone else has just edited this document's mentions. Check them and try again.")
    mentions = list(document.mentions.order_by("id"))
    current = {(m.start, m.end): m for m in mentions if not m.retired_at}
    away = {(m.start, m.end): m for m in mentions if m.retired_at}
    removed_ids = set(remove)
    removed = [m for m in current.values() if m.pk in removed_ids]
    if len(removed) != len(removed_ids):
        raise Refusal("A mention to remove is not among this document's current mentions.")
    if not removed and not add:
        raise InputError("Name a mention to remove or a span to add.")
    taken = set(current)
    for span in add:
        _check(span, document.text, taken)
        taken.add((span.start, span.end))

    retired = [m.pk for m in removed]
    document.mentions.filter(pk__in=retired).update(retired_at=timezone.now())
    arrivals = [_arrive(document, span, removed, away.get((span.start, span.end))) for span in add]
    added = [arrival.mention for arrival in arrivals]
    document.spans_version += 1
    document.save(update_fields=["spans_version"])
    audit(
        "spans.edited",
        actor=actor,
        project=project.slug,
        document=document.name,
        retired=[[m.pk, m.start, m.end] for m in removed],
        added=[[m.pk, m.start, m.end] for m in added],
    )
    held_back = amend_rounds(document, retired, arrivals, actor)
    if added:
        request_suggestions(project)
    evidence_changed.send(Round, project=project, mention_ids=retired + [m.pk for m in added])
    return Edit(added, held_back)


def _check(span: Span, text: str, taken: set[tuple[int, int]]) -> None:
    if not 0 <= span.start < span.end <= len(text):
        raise InputError("A span must start before it ends, within 0 to {length}.", length=len(text))
    found = text[span.start : span.end]
    if span.text not in (None, found):
        raise InputError(
            "The text at {start}–{end} is not the text sent. Offsets count code points.",
            start=span.start,
            end=span.end,
        )
    if found.isspace():
        raise InputError("A mention cannot be only white space.")
    if (span.start, span.end) in taken:
        raise Refusal("There is already a mention at {start}–{end}.", start=span.start, end=span.end)


def _arrive(document: Document, span: Span, removed: list[Mention], old: Mention | None) -> Arrival:
    def overlap(mention: Mention) -> int:
        return min(mention.end, span.end) - max(mention.start, span.start)

    replaced = [mention for mention in removed if overlap(mention) > 0]
    closest = max(replaced, key=overlap, default=None)
    mention = old or Mention(
        project=document.project,
        document=document,
        start=span.start,
        end=span.end,
        text=document.text[span.start : span.end],
        supersedes=closest,
    )
    arrival = Arrival(mention, [m.pk for m in replaced], mention.retired_at)
    mention.certainty = (closest or mention).certainty if span.certainty is None else span.certainty
    mention.retired_at = None
    mention.save()
    return arrival


@transaction.atomic
def set_certainty(*, mention: Mention, certainty: str, actor: User | None) -> None:
    """In place: labels name a concept for the text, whatever its certainty."""
    mention.project.lock()
    mention.refresh_from_db(fields=["certainty", "retired_at"])
    if mention.retired_at:
        raise Refusal("Someone else has just edited this document's mentions. Check them and try again.")
    if certainty != mention.certainty:
        audit(
            "mention.certainty_set",
            actor=actor,
            project=mention.project.slug,
            mention=mention.pk,
            before=mention.certainty,
            after=certainty,
        )
        mention.certainty = certainty
        mention.save(update_fields=["certainty"])
