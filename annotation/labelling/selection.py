"""Which mentions and people a round can take."""

from collections.abc import Collection

from django.db.models import Count, Q, QuerySet

from annotation.accounts.models import User
from annotation.corpus.models import Mention, Project


def select_mentions(
    project: Project,
    *,
    only_new: bool = False,
    sources: Collection[str] | None = None,
    certainties: Collection[str] | None = None,
) -> QuerySet[Mention]:
    """`only_new` leaves out mentions that are in a round already. None sets no condition."""
    mentions = Mention.objects.current().filter(project=project)
    if only_new:
        mentions = mentions.filter(round_entries=None)
    if sources is not None:
        mentions = mentions.filter(document__source__in=sources)
    if certainties is not None:
        mentions = mentions.filter(certainty__in=certainties)
    return mentions


def mention_counts(project: Project, field: str) -> list[tuple[str, int]]:
    return list(
        select_mentions(project).values_list(field).annotate(count=Count("id")).order_by("-count", field)
    )


def assignable_people(project: Project, asker: User) -> QuerySet[User]:
    """The members, and the asker, who may be a site admin and no member."""
    members = project.members.values("user")
    return User.objects.filter(Q(pk__in=members) | Q(pk=asker.pk), is_active=True).order_by("username")
