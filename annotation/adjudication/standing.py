"""Where a mention stands, as a pure function of its locked answers and rulings. Answers are answer keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.adjudication.models import Status


class Vote(NamedTuple):
    """One locked answer."""

    answer: str
    nil_reason: str = ""


@dataclass(slots=True)
class RoundEvidence:
    """What one round holds on one mention."""

    round_id: int
    assigned: int = 0
    votes: list[Vote] = field(default_factory=list)
    # Everyone has submitted, or the round is closed.
    finished: bool = False

    @property
    def status(self) -> Status:
        if len({vote.answer for vote in self.votes}) > 1:
            return Status.DISPUTED
        if not self.votes or len(self.votes) < self.assigned:
            return Status.INCOMPLETE
        return Status.AGREED if self.assigned > 1 else Status.SINGLE


class Gold(NamedTuple):
    status: Status
    # The preferred answer first.
    answers: tuple[str, ...]
    nil_reason: str = ""
    ruling_id: int | None = None
    # Ids of the rounds that can no longer reopen it.
    settles: frozenset[int] = frozenset()


class Outcome(NamedTuple):
    status: Status
    gold: Gold | None = None
    # What was gold until a later round reopened it.
    reopened: Gold | None = None


@dataclass(slots=True)
class Evidence:
    # In order, and only those in which someone has submitted the mention.
    rounds: list[RoundEvidence] = field(default_factory=list)
    # Oldest first. None withdraws the ruling then in force.
    rulings: list[Gold | None] = field(default_factory=list)
    # How many submitted flags and review requests it has had. A ruling answers them all.
    calls: int = 0

    @property
    def ruling(self) -> Gold | None:
        """The ruling in force. Withdrawing one brings back the one that it replaced."""
        stack: list[Gold] = []
        for ruling in self.rulings:
            stack = [*stack, ruling] if ruling else stack[:-1]
        return stack[-1] if stack else None

    @property
    def decidable_rounds(self) -> list[int]:
        """Ids of the rounds that a ruling made now would settle."""
        return [r.round_id for r in self.rounds if r.finished or r.status == Status.DISPUTED]


def shared_nil_reason(votes: Sequence[Vote]) -> str:
    reasons = {vote.nil_reason for vote in votes}
    return reasons.pop() if len(reasons) == 1 else ""


def standing_of(evidence: Evidence) -> Outcome:
    gold = evidence.ruling
    status = Status.INCOMPLETE
    for round in evidence.rounds:
        found = round.status
        if gold:
            contradicts = round.finished and any(vote.answer not in gold.answers for vote in round.votes)
            if round.round_id not in gold.settles and (contradicts or found == Status.DISPUTED):
                return Outcome(Status.DISPUTED, reopened=gold)
        elif found == Status.AGREED:
            gold = Gold(found, (round.votes[0].answer,), shared_nil_reason(round.votes))
        elif found != Status.INCOMPLETE and status != Status.DISPUTED:
            status = found
    return Outcome(gold.status, gold) if gold else Outcome(status)


def sides_at_odds(evidence: Evidence) -> list[str]:
    """The sorted answers of a disputed mention, reopened gold among them. Any other mention has none."""
    status, _, reopened = standing_of(evidence)
    if status != Status.DISPUTED:
        return []
    given = {vote.answer for round in evidence.rounds for vote in round.votes}
    return sorted(given.union(reopened.answers if reopened else ()))
