"""What happens to someone's open work when they leave a round."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from annotation.accounts.audit import audit
from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.labelling.drawing import hand_over
from annotation.labelling.labels import next_revision
from annotation.labelling.models import Exposure, Round
from annotation.labelling.rounds import give, require_eligible
from annotation.labelling.signals import evidence_changed


def stranded_in(round: Round) -> list[User]:
    """People who have work open but can no longer get to it."""
    can_enter = Q(is_active=True) & (Q(is_superuser=True) | Q(pk__in=round.project.members.values("user")))
    has_work = Exists(round.assignments.open().filter(annotator=OuterRef("pk")))
    return list(User.objects.exclude(can_enter).filter(has_work).order_by("username"))


@transaction.atomic
def reassign(
    *, round: Round, leaver: User, successors: Iterable[User], actor: User | None, allow_fewer: bool = False
) -> None:
    """Withdraw the leaver's unsubmitted documents, and give each to one successor to label afresh.

    With `allow_fewer`, a document that no successor can take stays with its other annotators.
    """
    project = round.project
    project.lock()
    round.refresh_from_db()
    if round.closed_at:
        raise Refusal("This round is closed.")
    people = {person.pk: person for person in successors}
    if leaver.pk in people:
        raise Refusal("{name} cannot take over their own work.", name=str(leaver))
    for person in people.values():
        require_eligible(round, person)
    unsubmitted = round.assignments.filter(annotator=leaver, locked_at=None)
    entries = list(unsubmitted.order_by("mention").values_list("mention", "document"))
    if not entries:
        raise Refusal("{name} has no unsubmitted work in this round.", name=str(leaver))

    sizes, teams = _staffing(round, leaver)
    vacant = {document for _, document in entries}
    heirs = hand_over(sizes, teams, vacant, people, round.seed)
    left_over = vacant - heirs.keys()
    if orphans := left_over - teams.keys():
        raise Refusal("Documents that would have no annotator: {count}. Choose someone.", count=len(orphans))
    if left_over and not allow_fewer:
        raise Refusal(
            "Documents that nobody chosen can take: {count}. Choose someone who does not have them yet.",
            count=len(left_over),
        )

    revision = next_revision(round.pk)
    unsubmitted.update(withdrawn_at=timezone.now(), revision=revision)
    # With no work open the leaver is no longer blind, so they must never get any here again.
    Exposure.objects.get_or_create(round=round, user=leaver)
    audit(
        "round.withdrawn",
        actor=actor,
        project=project.slug,
        round=round.number,
        user=leaver.username,
        mentions=len(entries),
    )
    for pk, person in people.items():
        give(round, person, [entry for entry in entries if heirs.get(entry[1]) == pk], actor)
    evidence_changed.send(Round, project=project, mention_ids=[mention for mention, _ in entries])
    round.refresh_from_db()


def _staffing(round: Round, leaver: User) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Each document's number of mentions, and its annotators other than the leaver."""
    sizes = {}
    teams = defaultdict(list)
    for document, annotator, size in round.assignments.values_list("document", "annotator").annotate(
        Count("id")
    ):
        sizes[document] = size
        if annotator != leaver.pk:
            teams[document].append(annotator)
    return sizes, dict(teams)
