"""How good predictions are. Any accepted alternative counts as right.

Mentions and predictions come in the same order. Given a vocabulary, gold codes are resolved first; a code
that it lacks stays as it is, and so counts as a miss.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from normalizers.documents import NIL, Answer, Document, Mention
from normalizers.folds import families
from normalizers.hierarchy import Hierarchy, Relation
from normalizers.linking.base import Prediction
from normalizers.vocabulary import Vocabulary

RESAMPLES = 1_000
CALIBRATION_BINS = 10
NIL_THRESHOLD = 0.5


class Scores(NamedTuple):
    """Over the `n` mentions that accept an answer of exactly one concept. With none, all are 0."""

    n: int
    acc1: float
    acc5: float
    # One accepted concept is a whole answer, so average precision is 1 / the rank of the first.
    map: float


class CompositeScores(NamedTuple):
    # Mentions whose every accepted answer has several concepts, and the share given exactly such a set.
    n: int
    accuracy: float


class NilScores(NamedTuple):
    # Mentions that accept only NIL, and mentions that were called NIL.
    n: int
    predicted: int
    precision: float | None
    recall: float | None


class ErrorKind(StrEnum):
    TOO_BROAD = "too_broad"
    TOO_NARROW = "too_narrow"
    SIBLING = "sibling"
    UNRELATED = "unrelated"
    NO_CANDIDATE = "no_candidate"


def accepted_answers(mention: Mention, vocabulary: Vocabulary | None = None) -> set[Answer]:
    def own(code: str) -> str:
        return concept.code if vocabulary and (concept := vocabulary.find(code)) else code

    answers = (answer for answer in (mention.concepts, *mention.alternatives) if answer is not None)
    return {tuple(sorted(set(map(own, answer)))) for answer in answers}


def accepted_codes(mention: Mention, vocabulary: Vocabulary | None = None) -> set[str]:
    """The concepts that are each a right answer alone."""
    return {answer[0] for answer in accepted_answers(mention, vocabulary) if len(answer) == 1}


def _ranks(
    mentions: Sequence[Mention], predictions: Sequence[Prediction], vocabulary: Vocabulary | None
) -> Iterator[tuple[Prediction, float]]:
    """For each mention that is scored, its prediction and the rank of the first right candidate."""
    for mention, prediction in zip(mentions, predictions, strict=True):
        if codes := accepted_codes(mention, vocabulary):
            ranks = (rank for rank, found in enumerate(prediction.candidates, 1) if found.code in codes)
            yield prediction, next(ranks, float("inf"))


def score(
    mentions: Sequence[Mention], predictions: Sequence[Prediction], vocabulary: Vocabulary | None = None
) -> Scores:
    ranks = [rank for _, rank in _ranks(mentions, predictions, vocabulary)]
    n = len(ranks) or 1
    return Scores(
        len(ranks), ranks.count(1) / n, sum(rank <= 5 for rank in ranks) / n, sum(1 / r for r in ranks) / n
    )


def interval(
    documents: Sequence[Document],
    predictions: Sequence[Sequence[Prediction]],
    vocabulary: Vocabulary | None = None,
) -> tuple[float, float] | None:
    """A 95% interval for Acc@1, from resampling whole groups. One group alone gives none."""
    import numpy as np

    tallies: dict[int, list[int]] = {}
    for family, document, predicted in zip(families(documents), documents, predictions, strict=True):
        for _, rank in _ranks(document.mentions, predicted, vocabulary):
            tally = tallies.setdefault(family, [0, 0])
            tally[0] += rank == 1
            tally[1] += 1
    if len(tallies) < 2:
        return None
    # Groups with equal tallies are interchangeable, so a resample is only a count for each tally.
    kinds, counts = np.unique(list(tallies.values()), axis=0, return_counts=True)
    right, total = (
        np.random.default_rng(0).multinomial(len(tallies), counts / len(tallies), RESAMPLES) @ kinds
    ).T
    low, high = np.quantile(right / total, [0.025, 0.975])
    return float(low), float(high)


def composite_scores(
    mentions: Sequence[Mention], predictions: Sequence[Prediction], vocabulary: Vocabulary | None = None
) -> CompositeScores | None:
    """None where there is no composite mention, or the method offers no parts."""
    right = [
        tuple(sorted(set(prediction.parts))) in answers
        for mention, prediction in zip(mentions, predictions, strict=True)
        if (answers := accepted_answers(mention, vocabulary)) and min(map(len, answers)) > 1
    ]
    if not right or not any(prediction.parts for prediction in predictions):
        return None
    return CompositeScores(len(right), sum(right) / len(right))


def nil_scores(mentions: Sequence[Mention], predictions: Sequence[Prediction]) -> NilScores | None:
    """None where the method gives no chance of NIL."""
    if all(prediction.nil is None for prediction in predictions):
        return None
    calls = [
        (answers, (prediction.nil or 0) >= NIL_THRESHOLD)
        for mention, prediction in zip(mentions, predictions, strict=True)
        if (answers := accepted_answers(mention))
    ]
    right = [NIL in answers for answers, called in calls if called]
    found = [called for answers, called in calls if answers == {NIL}]
    return NilScores(len(found), len(right), _share(right), _share(found))


def _share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None


def calibration_error(
    mentions: Sequence[Mention], predictions: Sequence[Prediction], vocabulary: Vocabulary | None = None
) -> float | None:
    """The expected calibration error of the top score. None where scores are not chances."""
    gaps, n = [0.0] * CALIBRATION_BINS, 0
    for prediction, rank in _ranks(mentions, predictions, vocabulary):
        if prediction.nil is not None and prediction.candidates:
            chance = prediction.candidates[0].score
            gaps[min(int(chance * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += chance - (rank == 1)
            n += 1
    return sum(map(abs, gaps)) / n if n else None


_KINDS = {
    Relation.SAME: None,
    Relation.BROADER: ErrorKind.TOO_BROAD,
    Relation.NARROWER: ErrorKind.TOO_NARROW,
    Relation.SIBLING: ErrorKind.SIBLING,
    Relation.UNRELATED: ErrorKind.UNRELATED,
}


def error_kind(hierarchy: Hierarchy, predicted: str | None, gold: str | Collection[str]) -> ErrorKind | None:
    """How the top code misses the closest of the accepted codes. None where it is right."""
    if predicted is None:
        return ErrorKind.NO_CANDIDATE
    relations = {hierarchy.relation(predicted, code) for code in ([gold] if isinstance(gold, str) else gold)}
    return next((kind for relation, kind in _KINDS.items() if relation in relations), ErrorKind.UNRELATED)
