"""Agreement coefficients, as pure functions. docs/agreement.md defines each."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

from normalizers.errors import translatable

# One mention's answers, by annotator.
Ratings = Mapping[str, Hashable]

NO_OVERLAP = translatable("no overlap: no mention has two answers")
ONE_ANSWER_ONLY = translatable("undefined: every answer is the same, so chance agreement is 1")
MORE_THAN_TWO = translatable("more than two annotators: see α, and κ for each pair")


@dataclass(frozen=True)
class Agreement:
    """A coefficient that is undefined is None, and `reason` says why."""

    n: int
    accuracy: float | None = None
    kappa: float | None = None
    alpha: float | None = None
    reason: str = ""


def cohen(pairs: Counter[tuple[Hashable, Hashable]]) -> Agreement:
    n = pairs.total()
    if not n:
        return Agreement(0, reason=NO_OVERLAP)
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    for (a, b), count in pairs.items():
        first[a] += count
        second[b] += count
    agreed = sum(count for (a, b), count in pairs.items() if a == b)
    by_chance = sum(count * second[answer] for answer, count in first.items())
    if by_chance == n * n:
        return Agreement(n, agreed / n, reason=ONE_ANSWER_ONLY)
    return Agreement(n, agreed / n, kappa=(n * agreed - by_chance) / (n * n - by_chance))


def krippendorff(mentions: Iterable[Ratings]) -> Agreement:
    """Nominal α. Accuracy is the share of a mention's pairs of answers that agree, averaged over mentions."""
    totals: Counter[Hashable] = Counter()
    n, accuracy, disagreement = 0, 0.0, 0.0
    for ratings in mentions:
        if (size := len(ratings)) < 2:
            continue
        counts = Counter(ratings.values())
        share = sum(count * (count - 1) for count in counts.values()) / (size * (size - 1))
        totals.update(counts)
        n, accuracy, disagreement = n + 1, accuracy + share, disagreement + size * (1 - share)
    if not n:
        return Agreement(0, reason=NO_OVERLAP)
    if len(totals) == 1:
        return Agreement(n, 1.0, reason=ONE_ANSWER_ONLY)
    answers = totals.total()
    by_chance = (answers**2 - sum(count**2 for count in totals.values())) / (answers - 1)
    return Agreement(n, accuracy / n, alpha=1 - disagreement / by_chance, reason=MORE_THAN_TWO)


def by_pair(mentions: Iterable[Ratings]) -> dict[tuple[str, str], Agreement]:
    """Cohen's κ for each two annotators who share a mention, pooled over their mentions."""
    tables: dict[tuple[str, str], Counter[tuple[Hashable, Hashable]]] = defaultdict(Counter)
    for ratings in mentions:
        for a, b in combinations(sorted(ratings), 2):
            tables[a, b][ratings[a], ratings[b]] += 1
    return {pair: cohen(tables[pair]) for pair in sorted(tables)}


def overall(mentions: Iterable[Ratings], annotators: int) -> Agreement:
    if annotators > 2:
        return krippendorff(mentions)
    return next(iter(by_pair(mentions).values()), cohen(Counter()))
