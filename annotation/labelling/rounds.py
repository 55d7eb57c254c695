"""Opening, staffing and closing rounds."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.db import insert_rows
from annotation.common.errors import Refusal
from annotation.corpus.models import Mention, Project
from annotation.labelling.labels import next_revision
from annotation.labelling.models import Assignment, Round, RoundMention
from annotation.labelling.signals import evidence_changed


def create_round(project: Project, name: str, mention_ids: Iterable[int], **fields: Any) -> Round:
    """The project's next round with its frozen list of mentions. The caller holds the project's lock."""
    number = (project.rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    round = Round.objects.create(project=project, number=number, name=name, **fields)
    insert_rows(RoundMention, ["mention"], ((mention_id,) for mention_id in mention_ids), round=round)
    return round


@transaction.atomic
def open_round(
    *,
    project: Project,
    name: str,
    mentions: QuerySet[Mention],
    annotators: Sequence[User],
    actor: User | None,
) -> Round:
    project.lock()
    mention_ids = list(mentions.filter(project=project, retired_at=None).values_list("id", flat=True))
    if not mention_ids:
        raise Refusal("No mention fits these choices.")
    round = create_round(project, name, mention_ids)
    audit("round.opened", actor=actor, project=project.slug, round=round.number, mentions=len(mention_ids))
    assign(round=round, annotators=annotators, actor=actor)
    return round


@transaction.atomic
def assign(*, round: Round, annotators: Sequence[User], actor: User | None) -> None:
    """Give each of these people every mention of the round."""
    project = round.project
    project.lock()
    round.refresh_from_db()
    if round.closed_at:
        raise Refusal("This round is closed.")
    entries = list(
        round.entries.order_by("mention__document", "mention__start").values_list(
            "mention", "mention__document"
        )
    )
    for annotator in annotators:
        require_eligible(round, annotator)
        if round.assignments.filter(annotator=annotator).exists():
            raise Refusal("{name} already has work in this round.", name=str(annotator))
        revision = next_revision(round.pk)
        insert_rows(
            Assignment, ["mention", "document"], entries, round=round, annotator=annotator, revision=revision
        )
        audit(
            "round.assigned", actor=actor, project=project.slug, round=round.number, user=annotator.username
        )
    evidence_changed.send(Round, project=project, mention_ids=[mention_id for mention_id, _ in entries])


def require_eligible(round: Round, annotator: User) -> None:
    if not annotator.is_superuser and not round.project.members.filter(user=annotator).exists():
        raise Refusal("{name} is not a member of this project.", name=str(annotator))
    if round.exposures.filter(user=annotator).exists():
        raise Refusal("{name} has seen this round's answers, and so cannot work in it.", name=str(annotator))


@transaction.atomic
def close_round(*, round: Round, actor: User | None) -> None:
    """End the round for good. Answers that were never submitted stay unlocked, and never become gold."""
    round.project.lock()
    if Round.objects.filter(pk=round.pk, closed_at=None).update(closed_at=timezone.now()):
        next_revision(round.pk)
        unfinished = round.assignments.filter(locked_at=None).values_list("mention", flat=True).distinct()
        evidence_changed.send(Round, project=round.project, mention_ids=list(unfinished))
        audit("round.closed", actor=actor, project=round.project.slug, round=round.number)
    round.refresh_from_db()


def round_named(project: Project, reference: str | None) -> Round:
    """The round with this number or name, or else the latest."""
    rounds = list(project.rounds.all())
    if not rounds:
        raise Refusal("The project has no round yet.")
    if reference is None:
        return rounds[-1]
    matches = [r for r in rounds if str(r.number) == reference] or [r for r in rounds if r.name == reference]
    if len(matches) != 1:
        known = ", ".join(f"{r.number} ({r.name})" for r in rounds)
        raise Refusal(
            "{round} does not name one round. The rounds are: {known}.", round=reference, known=known
        )
    return matches[0]
