"""What sort of disagreement two answers are."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from normalizers.documents import NIL, answer_from_key
from normalizers.hierarchy import Hierarchy, Relation


class Kind(models.TextChoices):
    GRANULARITY = "broader_narrower", _("Broader or narrower")
    SIBLING = "sibling", _("Sibling concepts")
    UNRELATED = "unrelated", _("Unrelated concepts")
    NIL = "nil", _("NIL against a concept")
    OVERLAP = "overlap", _("Partly overlapping sets")


class Conflict(NamedTuple):
    """Two different answer keys, in an order that does not depend on who gave which."""

    first: str
    second: str
    kind: Kind
    first_is_broader: bool = False


@lru_cache(maxsize=100_000)
def classify(one: str, other: str, hierarchy: Hierarchy) -> Conflict:
    """Sets that share no concept take the closest relation between any two of their concepts."""
    first, second = sorted((one, other), key=lambda key: (answer_from_key(key) == NIL, key))
    first_codes, second_codes = answer_from_key(first), answer_from_key(second)
    if second_codes == NIL:
        return Conflict(first, second, Kind.NIL)
    if not set(first_codes).isdisjoint(second_codes):
        return Conflict(first, second, Kind.OVERLAP)
    relations = {hierarchy.relation(a, b) for a in first_codes for b in second_codes}
    if Relation.BROADER in relations:
        return Conflict(first, second, Kind.GRANULARITY, Relation.NARROWER not in relations)
    if Relation.NARROWER in relations:
        return Conflict(second, first, Kind.GRANULARITY, True)
    return Conflict(first, second, Kind.SIBLING if Relation.SIBLING in relations else Kind.UNRELATED)


def conflicts_in(answers: Mapping[int, str], hierarchy: Hierarchy) -> list[Conflict]:
    """One for every two different answers to a mention, however many people gave each."""
    return [classify(one, other, hierarchy) for one, other in combinations(set(answers.values()), 2)]


def leans_in(answers: Mapping[int, str], conflicts: list[Conflict]) -> Iterator[tuple[int, str]]:
    """(user id, "broader" or "narrower") for each person whose answer is so beside someone else's."""
    if directed := [conflict for conflict in conflicts if conflict.first_is_broader]:
        broader, narrower = {c.first for c in directed}, {c.second for c in directed}
        for user, key in answers.items():
            if key in broader:
                yield user, "broader"
            if key in narrower:
                yield user, "narrower"
