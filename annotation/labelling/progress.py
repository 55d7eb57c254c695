"""How far each person has come in a round."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotation.accounts.models import User
from annotation.labelling.blindness import Sight
from annotation.labelling.models import Round, State


@dataclass(frozen=True)
class Progress:
    annotator: User
    assigned: int
    answered: int
    skipped: int
    flagged: int
    submitted: int


def progress_in(round: Round, sight: Sight) -> list[Progress]:
    """Everyone's progress, or only the viewer's own while the round is hidden from them."""
    assignments = round.assignments.filter(span_retired=False)
    if not sight.sees_round(round):
        assignments = assignments.filter(annotator=sight.user)
    rows = list(
        assignments.values_list("annotator")
        .annotate(
            assigned=Count("id"),
            answered=Count("id", filter=Q(state=State.ANSWERED)),
            skipped=Count("id", filter=Q(state=State.SKIPPED)),
            flags=Count("id", filter=Q(flagged=True)),
            submitted=Count("locked_at"),
        )
        .order_by("annotator")
    )
    people = User.objects.in_bulk([row[0] for row in rows])
    return [Progress(people[annotator], *counts) for annotator, *counts in rows]
