"""The one blindness check. Whatever shows others' answers, or anything derived from them, asks here."""

from collections.abc import Iterable
from functools import cached_property

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.accounts.models import User
from annotation.common.errors import Forbidden
from annotation.corpus.models import Project
from annotation.labelling.models import Assignment, Exposure, Round, RoundMention


class Sight:
    """What one person may learn of a project's answers. `user` is None for a command run on the server."""

    def __init__(self, project: Project, user: User | None) -> None:
        self.project = project
        self.user = user

    @cached_property
    def working_rounds(self) -> list[int]:
        """Ids of the rounds in which the person has work open."""
        if self.user is None:
            return []
        unlocked = Assignment.objects.filter(round=OuterRef("pk"), annotator=self.user, locked_at=None)
        return list(self.project.rounds.filter(Exists(unlocked), closed_at=None).values_list("id", flat=True))

    @property
    def is_blind(self) -> bool:
        return bool(self.working_rounds)

    @property
    def hidden_mentions(self) -> QuerySet[RoundMention, int]:
        """Ids of the mentions whose labels, rulings and gold are hidden, for use in `__in`."""
        return RoundMention.objects.filter(round__in=self.working_rounds).values_list("mention", flat=True)

    def sees_round(self, round: Round) -> bool:
        """A round's figures are hidden too if it holds an answer to a mention that the person is assigned."""
        if not self.is_blind:
            return True
        own = Assignment.objects.filter(round__in=self.working_rounds, annotator=self.user)
        return (
            round.pk not in self.working_rounds
            and not round.entries.filter(mention__in=own.values("mention")).exists()
        )

    def require_round(self, round: Round) -> None:
        if not self.sees_round(round):
            raise _blind()

    def require_mention(self, mention_id: int) -> None:
        if self.is_blind and self.hidden_mentions.filter(mention=mention_id).exists():
            raise _blind()

    def require_everything(self) -> None:
        """For what draws on the whole project, such as an export or a count of gold."""
        if self.is_blind:
            raise _blind()

    def record_seen(self, mention_ids: Iterable[int] | None = None) -> None:
        """Call before showing single answers or gold, for these mentions or for all.

        Only the first look at an open round writes; figures about a round need no record.
        """
        if self.user is None:
            return
        rounds = self.project.rounds.filter(closed_at=None).exclude(exposures__user=self.user)
        if mention_ids is not None:
            rounds = rounds.filter(entries__mention__in=list(mention_ids)).distinct()
        if unseen := list(rounds):
            with transaction.atomic():
                Exposure.objects.bulk_create(
                    [Exposure(round=round, user=self.user) for round in unseen], ignore_conflicts=True
                )


def _blind() -> Forbidden:
    return Forbidden("Other people's answers stay hidden until you have submitted all of your own documents.")
