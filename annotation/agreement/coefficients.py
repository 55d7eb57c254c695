"""Agreement coefficients, as pure functions of sums per document, so that resampling is a matrix product."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotation.agreement.figures import MORE_THAN_TWO, NO_OVERLAP, ONE_ANSWER_ONLY, Agreement, Interval

Array = NDArray[Any]
# Values by name. Each array has one value for each column of the weights it was computed from.
Values = dict[str, Array]

RESAMPLES = 1000
RESAMPLES_AT_A_TIME = 50
# Resampling fewer documents than this says next to nothing about other documents.
MIN_DOCUMENTS = 5
# An interval is given only if the figure is defined in this share of the resamples.
MIN_DEFINED = 0.95


@dataclass(frozen=True)
class Answers:
    """One entry per answer, sorted by mention and then annotator."""

    mention: Array
    annotator: Array
    # Equal numbers stand for equal answers.
    value: Array
    # The document, or its group.
    cluster: Array

    def take(self, chosen: Array) -> "Answers":
        return Answers(self.mention[chosen], self.annotator[chosen], self.value[chosen], self.cluster[chosen])

    @cached_property
    def sizes(self) -> Array:
        """For each answer, how many its mention has."""
        return np.bincount(self.mention)[self.mention]

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        """The positions of every two answers to one mention."""
        gaps = range(1, max(2, self.sizes.max(initial=0)))
        firsts = [np.flatnonzero(self.mention[gap:] == self.mention[:-gap]) for gap in gaps]
        return np.concatenate(firsts), np.concatenate([f + gap for f, gap in zip(firsts, gaps, strict=True)])

    def accuracy_by_mention(self) -> Array:
        """The share of each mention's pairs of answers that agree, indexed by mention."""
        left, right = self.pairs
        size = self.sizes[left]
        agreed = (self.value[left] == self.value[right]) * 2 / (size * (size - 1))
        return np.bincount(self.mention[left], agreed)

    def by_pair(self) -> Iterator[tuple[tuple[int, int], "Answers"]]:
        left, right = self.pairs
        base = int(self.annotator.max(initial=0)) + 1
        codes = self.annotator[left] * base + self.annotator[right]
        for code in np.unique(codes):
            shared = codes == code
            yield divmod(int(code), base), self.take(np.sort(np.concatenate([left[shared], right[shared]])))


def renumbered(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers in order, and each entry's place among them."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[numbers]


def ratio(top: Array, bottom: Array) -> Array:
    """NaN where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom > 1e-12)


class Coefficients:
    """Called with a weight for each cluster in each column, it gives every coefficient for each column.

    Every mention must have two answers or more. A similarity is 1 less the distance between two answers,
    and is sparse because most answers have nothing in common.
    """

    def __init__(
        self,
        answers: Answers,
        clusters: int,
        *,
        two: bool,
        similarities: Mapping[str, csr_array] | None = None,
    ) -> None:
        used, value = renumbered(answers.value)
        left, right = answers.pairs
        size, cluster = answers.sizes, answers.cluster

        def counts(chosen: Array | slice, weights: Array) -> csr_array:
            return csr_array((weights[chosen], (value[chosen], cluster[chosen])), (len(used), clusters))

        def over_pairs(amounts: Array) -> Array:
            return np.bincount(cluster[left], amounts * 2 / (size[left] - 1), clusters)

        ones, everything = np.ones(len(value)), slice(None)
        same = value[left] == value[right]
        self._mentions = np.bincount(cluster, 1 / size, clusters).round()
        self._agreed = over_pairs(same / size[left])
        self._counts = counts(everything, ones)
        self._first_counts = counts(left, ones) if two else None
        self._shares = counts(everything, 1 / size) if size.min(initial=2**31) < size.max(initial=0) else None
        self._observed = {"alpha": over_pairs(1.0 - same)}
        self._similarities = {}
        for name, similarity in (similarities or {}).items():
            self._similarities[name] = similarity[used][:, used]
            self._observed[name] = over_pairs(1 - similarity[answers.value[left], answers.value[right]])

    def __call__(self, weights: Array) -> Values:
        def total(per_cluster: Array) -> Array:
            # Not `@`, which would start BLAS threads on the cores that annotators need.
            return np.einsum("c,cb->b", per_cluster, weights)

        n = total(self._mentions)
        accuracy = ratio(total(self._agreed), n)
        counts = self._counts @ weights
        answers = counts.sum(axis=0)

        def beyond(chance: Array) -> Array:
            return ratio(accuracy - chance, 1 - chance)

        shares = counts if self._shares is None else self._shares @ weights
        values = {
            "accuracy": accuracy,
            "fleiss": beyond(ratio(_dot(shares, shares), shares.sum(axis=0) ** 2)),
        }
        if self._first_counts is not None:
            first = self._first_counts @ weights
            values["kappa"] = beyond(ratio(_dot(first, counts - first), n**2))
        for name, observed in self._observed.items():
            alike = self._similarities[name] @ counts if name in self._similarities else counts
            values[name] = 1 - ratio((answers - 1) * total(observed), answers**2 - _dot(counts, alike))
        return values


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("vb,vb->b", a, b)


def points(statistic: Callable[[Array], Values], clusters: int) -> dict[str, float | None]:
    values = statistic(np.ones((clusters, 1)))
    return {name: None if np.isnan(value[0]) else float(value[0]) for name, value in values.items()}


def resampled(statistic: Callable[[Array], Values], clusters: int, seed: int) -> Values:
    """The statistic on each of many samples of the clusters, drawn with replacement."""
    chance = np.random.default_rng(seed)
    parts = []
    for _ in range(RESAMPLES // RESAMPLES_AT_A_TIME):
        draws = chance.integers(clusters, size=(RESAMPLES_AT_A_TIME, clusters))
        weights = np.array([np.bincount(draw, minlength=clusters) for draw in draws])
        parts.append(statistic(weights.T.astype(float, order="C")))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def interval(values: Array) -> Interval | None:
    defined = values[~np.isnan(values)]
    if len(defined) < MIN_DEFINED * len(values):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def agreement(
    answers: Answers,
    *,
    two: bool,
    similarities: Mapping[str, csr_array] | None = None,
    seed: int | None = None,
) -> Agreement:
    """`two` says that the same two people gave all the answers. Without a seed there are no intervals."""
    answers = answers.take(answers.sizes > 1)
    if not len(answers.mention):
        return Agreement(0, reason=NO_OVERLAP)
    present, cluster = renumbered(answers.cluster)
    answers = Answers(answers.mention, answers.annotator, answers.value, cluster)
    clusters = len(present)
    coefficients = Coefficients(answers, clusters, two=two, similarities=similarities)
    values: dict[str, Any] = points(coefficients, clusters)
    if seed is not None and clusters >= MIN_DOCUMENTS:
        samples = resampled(coefficients, clusters, seed)
        values["intervals"] = {name: interval(sample) for name, sample in samples.items()}
    reason = ONE_ANSWER_ONLY if values["alpha"] is None else "" if two else MORE_THAN_TWO
    return Agreement(int(np.count_nonzero(np.bincount(answers.mention))), clusters, reason=reason, **values)
