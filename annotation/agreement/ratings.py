"""A round's answers as plain data. Callers check blindness first, and change nothing that they get."""

from dataclasses import dataclass

from annotation.accounts.models import User
from annotation.agreement.tally import RatedMention, Stamp, Tally, current_tally
from annotation.labelling.models import Round

__all__ = ["RatedMention", "Ratings", "annotators_in", "round_ratings"]


@dataclass(frozen=True, eq=False)
class Ratings:
    # In order of id, with or without answers. Retired mentions and the guideline's examples are absent.
    mentions: list[RatedMention]
    # Names by user id, in order of username.
    annotators: dict[int, str]
    examples_left_out: int
    retired_left_out: int
    # Changes whenever `mentions` may have, so it can key a cache together with the round.
    stamp: Stamp


def annotators_in(tally: Tally) -> list[User]:
    people = User.objects.filter(pk__in=[user for user, count in tally.assigned.items() if count])
    return sorted(people, key=lambda user: user.username)


def round_ratings(round: Round) -> Ratings:
    """Each person's newest answers, submitted or not. It is the same object until something changes."""
    with current_tally(round) as (tally, stamp):
        names = {user.pk: str(user) for user in annotators_in(tally)}
        held: Ratings | None = tally.derived.get("ratings")
        if held is None or (held.stamp, held.annotators) != (stamp, names):
            left_out = stamp.examples | stamp.retired
            mentions = [mention for mention in tally.mentions if mention.id not in left_out]
            held = Ratings(mentions, names, len(stamp.examples), len(stamp.retired), stamp)
            tally.derived["ratings"] = held
        return held
