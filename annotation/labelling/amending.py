"""How open rounds follow an edit of a document's spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.corpus.models import Document, Mention
from annotation.labelling.labels import next_revision
from annotation.labelling.models import Assignment, Round, RoundMention
from annotation.labelling.rounds import require_eligible


@dataclass(frozen=True)
class Arrival:
    """A mention that an edit adds or restores."""

    mention: Mention
    # Ids of the mentions retired by the same edit that it overlaps.
    replaces: Sequence[int]
    # Set if it is restored.
    away_since: datetime | None = None


def amend_rounds(
    document: Document, retired: Sequence[int], arrivals: Sequence[Arrival], actor: User | None
) -> list[Round]:
    """Return the rounds in which an arrival could not be given to everyone who has the document.

    The caller holds the project's lock and sends `evidence_changed`.
    """
    holds = Assignment.with_withdrawn.filter(round=OuterRef("pk"), document=document)
    rounds = document.project.rounds.filter(Exists(holds), closed_at=None)
    return [round for round in rounds if not _amend(round, document, retired, arrivals, actor)]


def _amend(
    round: Round, document: Document, retired: Sequence[int], arrivals: Sequence[Arrival], actor: User | None
) -> bool:
    listed = set(round.entries.filter(mention__document=document).values_list("mention", flat=True))
    leaving = sorted(listed.intersection(retired))
    due = [arrival for arrival in arrivals if _belongs(arrival, round, listed)]
    if not leaving and not due:
        return True
    revision = next_revision(round.pk)
    ended = round.assignments.filter(mention__in=leaving)
    ended.update(span_retired=True, revision=revision)
    ended.filter(locked_at=None).update(withdrawn_at=timezone.now())

    team = _team(round, document)
    able = {person.pk for person in User.objects.filter(pk__in=team) if _can_work(round, person)}
    added, short = [], []
    for arrival in due:
        mention = arrival.mention
        if mention.pk not in listed:
            if not team or able != team:
                short.append(mention.pk)
                continue
            _enter(round, arrival)
        added.append(mention.pk)
        if not team <= _give(round, mention, able, revision):
            short.append(mention.pk)
    audit(
        "round.amended",
        actor=actor,
        project=document.project.slug,
        round=round.number,
        document=document.name,
        retired=leaving,
        added=added,
        held_back=short,
    )
    return not short


def _belongs(arrival: Arrival, round: Round, listed: set[int]) -> bool:
    """What the round's sample or filters passed over stays out, whatever its span becomes."""
    if arrival.mention.pk in listed:
        return True
    if arrival.replaces:
        return not listed.isdisjoint(arrival.replaces)
    return arrival.away_since is None or arrival.away_since < round.created_at


def _team(round: Round, document: Document) -> set[int]:
    """Those who have the document, but for any who left the round before submitting it."""
    work = Assignment.with_withdrawn.filter(round=round, document=document)
    left = work.filter(withdrawn_at__isnull=False, span_retired=False).values("annotator")
    return set(work.exclude(annotator__in=left).values_list("annotator", flat=True))


def _can_work(round: Round, person: User) -> bool:
    try:
        require_eligible(round, person)
    except Refusal:
        return False
    return True


def _enter(round: Round, arrival: Arrival) -> None:
    mention = arrival.mention
    # Ids play no part, so that a seed draws the same from a copy of the corpus.
    lot = Random(f"unaided/{round.seed}/{mention.document.name}/{mention.start}/{mention.end}").random()
    earlier = RoundMention.objects.filter(
        round__number__lt=round.number, mention__in=[mention.pk, *arrival.replaces]
    )
    round.entries.create(mention=mention, unaided=lot < round.unaided_share, repeated=earlier.exists())


def _give(round: Round, mention: Mention, people: set[int], revision: int) -> set[int]:
    """Bring back what the mention's retirement set aside, add what is missing, and return who has it."""
    work = Assignment.with_withdrawn.filter(round=round, mention=mention)
    work.locked().update(span_retired=False, revision=revision)
    work.filter(span_retired=True, annotator__in=people).update(
        span_retired=False, withdrawn_at=None, amended=True, revision=revision
    )
    shared = {"round": round, "mention": mention, "document": mention.document, "revision": revision}
    Assignment.objects.bulk_create(
        Assignment(annotator_id=person, amended=True, **shared)
        for person in sorted(people.difference(work.values_list("annotator", flat=True)))
    )
    return set(work.filter(withdrawn_at=None).values_list("annotator", flat=True))
