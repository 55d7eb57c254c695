"""Which mentions and people a round can take."""

import secrets
from collections.abc import Collection, Iterable

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.accounts.models import User
from annotation.common.errors import Refusal
from annotation.corpus.models import Mention, Project
from annotation.labelling.models import Round
from normalizers.errors import Note

DEFAULT_UNAIDED_PERCENT = 10


def fresh_seed() -> int:
    """Short enough to quote in a paper."""
    return secrets.randbelow(1_000_000)


def select_mentions(
    project: Project,
    *,
    only_new: bool = False,
    again: Round | None = None,
    sources: Collection[str] | None = None,
    certainties: Collection[str] | None = None,
) -> QuerySet[Mention]:
    """`only_new` leaves out mentions that are in a round already, and `again` keeps those of one round.

    None sets no condition.
    """
    mentions = Mention.objects.current().filter(project=project)
    if only_new:
        mentions = mentions.filter(round_entries=None)
    if again:
        mentions = mentions.filter(pk__in=again.entries.values("mention"))
    for field, wanted in (("document__source", sources), ("certainty", certainties)):
        if wanted is not None:
            _require_known(project, field, wanted)
            mentions = mentions.filter(**{f"{field}__in": wanted})
    return mentions


def _require_known(project: Project, field: str, wanted: Collection[str]) -> None:
    """A misspelt source would otherwise drop out of the round unnoticed."""
    known = dict(mention_counts(project, field))
    for value in wanted:
        if value not in known:
            raise Refusal(
                "No mention has “{value}”. The choices are: {known}.", value=value, known=", ".join(known)
            )


def shortfalls(round: Round, sources: Collection[str] | None, annotators: Iterable[User]) -> list[Note]:
    """Where a round that has just opened got less than was asked for."""
    notes = [
        Note("{name} got no work, because there are too few documents.", {"name": str(annotator)})
        for annotator in annotators
        if not round.assignments.filter(annotator=annotator).exists()
    ]
    if round.per_source:
        if sources is None:
            sources = dict(mention_counts(round.project, "document__source"))
        drawn = dict(round.entries.values_list("mention__document__source").annotate(Count("id")))
        notes += [
            Note(
                "Source {source} has only {count} mentions to draw from, fewer than the {asked} asked for.",
                {"source": source or "–", "count": drawn.get(source, 0), "asked": round.per_source},
            )
            for source in sorted(sources)
            if drawn.get(source, 0) < round.per_source
        ]
    return notes


def mention_counts(project: Project, field: str) -> list[tuple[str, int]]:
    return list(
        select_mentions(project).values_list(field).annotate(count=Count("id")).order_by("-count", field)
    )


def assignable_people(project: Project, asker: User | None) -> QuerySet[User]:
    """The members, and the asker, who may be a site admin and no member."""
    members = project.members.values("user")
    return User.objects.filter(
        Q(pk__in=members) | Q(pk=asker.pk if asker else None), is_active=True
    ).order_by("username")


def people_named(project: Project, asker: User | None, usernames: Collection[str]) -> list[User]:
    people = {user.username.casefold(): user for user in assignable_people(project, asker)}
    for username in usernames:
        if username.casefold() not in people:
            raise Refusal("{name} is not a member of this project.", name=username)
    return list(dict.fromkeys(people[username.casefold()] for username in usernames))


def annotators_of(round: Round) -> QuerySet[User]:
    return User.objects.filter(Exists(round.assignments.filter(annotator=OuterRef("pk")))).order_by(
        "username"
    )
