"""How close a sense's profile is to a document, from 0 to 1. Neither bag may be empty."""

from collections.abc import Callable
from math import hypot

from normalizers.abbreviations.profiles import PROFILE_SIZE, Bag, Profiles, normalised

Measure = Callable[[Bag, Bag, Profiles], float]

# Tanabe et al. match words up to this difference in the bags' sizes, and transport them beyond it.
SWITCH = 30


def cosine(profile: Bag, context: Bag, _: Profiles) -> float:
    shared = sum(weight * context.get(word, 0) for word, weight in profile.items())
    return shared / hypot(*profile.values()) / hypot(*context.values())


def weighted_matching(profile: Bag, context: Bag, profiles: Profiles) -> float:
    """Common words count by their lesser weight. The rest pair off greedily, heaviest first."""
    profile, context = _squared(profile), _squared(context)
    score = sum(min(weight, context.get(word, 0)) for word, weight in profile.items())
    left, right = (
        {word: rest for word, weight in bag.items() if (rest := weight - other.get(word, 0)) > 0}
        for bag, other in ((profile, context), (context, profile))
    )
    if not left or not right:
        return score
    similarities = profiles.vectors.similarities(list(left), list(right))
    weights = list(right.values())
    for row, weight in zip(similarities, left.values(), strict=True):
        column = int(row.argmax())
        lesser, greater = sorted((weight, weights[column]))
        score += float(row[column]) * (lesser + greater) / 2 * lesser / greater
        similarities[:, column] = 0
    return score


def earth_movers(profile: Bag, context: Bag, profiles: Profiles) -> float:
    """One less the cheapest way to move the profile's weight onto the document's words."""
    import numpy as np
    from ot import emd

    profile, context = _squared(profile), _squared(context)
    costs = 1 - profiles.vectors.similarities(list(profile), list(context))
    supply, demand = (np.fromiter(bag.values(), float) for bag in (profile, context))
    return 1 - float((emd(supply, demand, costs, center_dual=False, check_marginals=False) * costs).sum())


def switched(profile: Bag, context: Bag, profiles: Profiles) -> float:
    """The switch goes by a full profile's size, so that one measure scores all of a document's senses."""
    measure = weighted_matching if abs(len(context) - PROFILE_SIZE) <= SWITCH else earth_movers
    return measure(profile, context, profiles)


def _squared(bag: Bag) -> Bag:
    """Without this, a document's many light words outweigh the few that say what it is about."""
    return normalised({word: weight * weight for word, weight in bag.items()})
