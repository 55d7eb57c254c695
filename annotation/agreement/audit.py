"""Mentions shown with suggestions against those drawn at random to be shown without."""

import numpy as np

from annotation.agreement.coefficients import (
    MIN_DOCUMENTS,
    Answers,
    Array,
    Coefficients,
    Values,
    interval,
    points,
    ratio,
    renumbered,
    resampled,
)
from annotation.agreement.figures import Audit, Comparison, Estimate
from annotation.agreement.snapshot import Snapshot

# What each group needs for a finding. `figures.FINDINGS` quotes both.
ENOUGH_MENTIONS = 30
ENOUGH_DOCUMENTS = 10


class _Group:
    def __init__(self, answers: Answers, seconds: Array, matches: Array, clusters: int, two: bool) -> None:
        """`seconds` and `matches` are NaN for an answer that has none."""
        paired = answers.take(answers.sizes > 1)
        self._coefficients = Coefficients(paired, clusters, two=two)
        self._agreement = ("accuracy", "kappa" if two else "alpha")
        self.n = dict.fromkeys(self._agreement, len(np.unique(paired.mention)))
        self.documents = dict.fromkeys(self._agreement, len(np.unique(paired.cluster)))
        self._sums = {}
        for name, amounts in {"seconds": seconds, "model_match": matches}.items():
            known = ~np.isnan(amounts)
            counts = np.bincount(answers.cluster[known], minlength=clusters)
            self._sums[name] = np.array(
                [np.bincount(answers.cluster[known], amounts[known], clusters), counts]
            )
            self.n[name], self.documents[name] = int(known.sum()), int(np.count_nonzero(counts))

    def __call__(self, weights: Array) -> Values:
        values = self._coefficients(weights)
        means = {name: ratio(*np.einsum("sc,cb->sb", sums, weights)) for name, sums in self._sums.items()}
        return {name: values[name] for name in self._agreement} | means


def audit(snapshot: Snapshot, first_candidates: dict[int, str], seed: int) -> Audit:
    """`first_candidates` holds the answer key of the model's first candidate, by mention id."""
    if not len(snapshot.order):
        return Audit("too_few")
    present, cluster = renumbered(snapshot.answers.cluster)
    answers = Answers(snapshot.answers.mention, snapshot.answers.annotator, snapshot.answers.value, cluster)
    clusters = len(present)
    seconds = np.where(snapshot.active_ms > 0, snapshot.active_ms / 1000, np.nan)
    matches = _matches(snapshot, first_candidates)
    is_unaided = snapshot.of_mention("unaided") == 1
    aided, unaided = (
        _Group(answers.take(rows), seconds[rows], matches[rows], clusters, snapshot.has_two_annotators)
        for rows in (~is_unaided, is_unaided)
    )

    # A document holds mentions of both groups, so both are measured on the same resamples.
    def both(weights: Array) -> Values:
        first, second = aided(weights), unaided(weights)
        sides = {"aided": first, "unaided": second, "difference": {m: first[m] - second[m] for m in first}}
        return {f"{side} {name}": value for side, values in sides.items() for name, value in values.items()}

    values, samples = points(both, clusters), resampled(both, clusters, seed)

    def estimate(side: str, name: str, *groups: _Group) -> Estimate:
        enough = all(group.documents[name] >= MIN_DOCUMENTS for group in groups)
        ends = interval(samples[f"{side} {name}"]) if enough else None
        return Estimate(values[f"{side} {name}"], ends, sum(group.n[name] for group in groups))

    comparisons = {
        name: Comparison(
            estimate("aided", name, aided),
            estimate("unaided", name, unaided),
            estimate("difference", name, aided, unaided),
        )
        for name in aided.n
    }
    ends = comparisons["accuracy"].difference.interval
    if ends is None or any(
        group.n["accuracy"] < ENOUGH_MENTIONS or group.documents["accuracy"] < ENOUGH_DOCUMENTS
        for group in (aided, unaided)
    ):
        return Audit("too_few", comparisons)
    return Audit("higher" if ends[0] > 1e-9 else "lower" if ends[1] < -1e-9 else "unclear", comparisons)


def _matches(snapshot: Snapshot, first_candidates: dict[int, str]) -> Array:
    numbers = {key: number for number, key in enumerate(snapshot.keys)}
    firsts = np.array(
        [
            numbers.get(first_candidates[pk], -1) if pk in first_candidates else np.nan
            for pk in snapshot.mentions["id"].tolist()
        ]
    )[snapshot.answers.mention]
    return np.where(np.isnan(firsts), np.nan, firsts == snapshot.answers.value)
