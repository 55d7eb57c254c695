"""Saving a label and submitting a document."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.http import Http404
from django.utils import timezone

from annotation.common.errors import Refusal
from annotation.corpus.models import Member
from annotation.labelling.models import Assignment, Label, Round, State
from annotation.labelling.signals import evidence_changed
from normalizers.documents import answer_key
from normalizers.errors import InputError


@dataclass(frozen=True)
class Draft:
    """A label as its sender describes it."""

    key: str
    state: str = State.ANSWERED
    # None unless answered; empty for NIL.
    concepts: Sequence[str] | None = None
    nil_reason: str = ""
    flagged: bool = False
    comment: str = ""
    # The key of the newest label that the sender knew of: empty for none, None to skip the check.
    previous: str | None = None
    active_ms: int = 0
    # The version on the sender's screen, if known.
    guideline_version: int | None = None
    candidates: Sequence[str] = ()
    picked_by: str = ""
    rank: int | None = None


def next_revision(round_id: int) -> int:
    """Advance the round's revision. Its row stays locked, so changes commit in revision order.

    Call it before changing an assignment or reading the clock: it waits for saves that are under way.
    """
    rounds = Round.objects.filter(pk=round_id)
    rounds.update(revision=F("revision") + 1)
    return rounds.values_list("revision", flat=True).get()


@transaction.atomic
def save_label(*, member: Member, assignment_id: int, draft: Draft) -> Label:
    """Add a label to the member's own assignment. It becomes the answer even if `stale`.

    A label for a mention that has been retired meanwhile is stored on that mention.
    """
    project = member.project
    own = Assignment.with_withdrawn.not_left().filter(
        pk=assignment_id, annotator=member.user, round__project=project
    )
    # Every change locks the round before its assignments, so none can deadlock or slip in after this read.
    Round.objects.filter(pk__in=own.values("round")).update(revision=F("revision") + 1)
    found = own.values_list("round__revision", "round__closed_at", "locked_at", "label_key", "active_ms")
    try:
        revision, closed_at, locked_at, newest_key, active_ms = found.get()
    except Assignment.DoesNotExist:
        raise Http404 from None
    if newest_key and (stored := Label.objects.filter(assignment=assignment_id, key=draft.key).first()):
        transaction.set_rollback(True)
        return stored
    if closed_at:
        raise Refusal("This round is closed.")
    if locked_at:
        raise Refusal("This document has been submitted, so its answers are locked.")

    verdict = _verdict(member, draft)
    version = project.guideline_version
    label = Label.objects.create(
        assignment_id=assignment_id,
        key=draft.key,
        stale=draft.previous not in (None, newest_key),
        active_ms=draft.active_ms,
        guideline_version=version
        if draft.guideline_version is None
        else min(draft.guideline_version, version),
        edition_id=project.edition_id,
        candidates=list(draft.candidates),
        picked_by=draft.picked_by,
        rank=draft.rank,
        **verdict,
    )
    Assignment.with_withdrawn.filter(pk=assignment_id).update(
        label_key=draft.key, active_ms=active_ms + draft.active_ms, revision=revision, **verdict
    )
    return label


def _verdict(member: Member, draft: Draft) -> dict[str, str | bool]:
    if (draft.state == State.ANSWERED) != (draft.concepts is not None):
        raise InputError(
            "An answer needs a list of concepts, which is empty for NIL. Other states take none."
        )
    is_nil = draft.concepts is not None and not draft.concepts
    if is_nil != bool(draft.nil_reason):
        raise InputError("NIL needs a reason, and only NIL takes one.")
    catalogue = member.project.catalogue
    return {
        "state": draft.state,
        "answer": "" if draft.concepts is None else answer_key(catalogue.resolve(draft.concepts)),
        "nil_reason": draft.nil_reason,
        "flagged": draft.flagged,
        "comment": draft.comment,
    }


@transaction.atomic
def submit_document(
    *, member: Member, round: Round, document_id: int, shown: Collection[int] | None = None
) -> bool:
    """Lock the member's answers in one document, and say whether none is left open. Twice is as once.

    Only the assignments in `shown` are locked. Without it, untouched work from an edit of spans stays open.
    """
    member.project.lock()
    own = Assignment.with_withdrawn.not_left().filter(
        round=round, annotator=member.user, document=document_id
    )
    rows = [*own.values_list("id", "mention", "amended", "state", "locked_at", "withdrawn_at", named=True)]
    if not rows:
        raise Http404
    unlocked = [row for row in rows if not (row.locked_at or row.withdrawn_at)]
    if shown is None:
        shown = {row.id for row in unlocked if not (row.amended and row.state == State.UNTOUCHED)}
    if locking := {row.id: row.mention for row in unlocked if row.id in shown}:
        round.refresh_from_db()
        if round.closed_at:
            raise Refusal("This round is closed.")
        revision = next_revision(round.pk)
        own.filter(pk__in=locking).update(locked_at=timezone.now(), revision=revision)
        evidence_changed.send(Round, project=member.project, mention_ids=list(locking.values()))
    return len(locking) == len(unlocked)
