"""A copy of the tally as arrays, to compute on while saves go on."""

from array import array
from dataclasses import dataclass

import numpy as np

from annotation.agreement.coefficients import Answers, Array
from annotation.agreement.tally import ASSIGNMENT_COLUMNS, MENTION_COLUMNS, NO_ANSWER, NOBODY, Stamp, Tally


@dataclass(frozen=True)
class Snapshot:
    # Columns by name, with a row for each of the round's mentions.
    mentions: dict[str, Array]
    # The answers that count, and how long each took and when it first came.
    answers: Answers
    active_ms: Array
    order: Array
    # What the numbers of answers and of sources stand for.
    keys: list[str]
    sources: list[str]
    # By user id: assigned, answered, skipped, flagged, submitted.
    progress: dict[int, list[int]]

    @property
    def has_two_annotators(self) -> bool:
        return len(self.progress) <= 2

    def of_mention(self, column: str) -> Array:
        """For each answer, its mention's value."""
        return self.mentions[column][self.answers.mention]


def _columns(numbers: "array[int]", names: tuple[str, ...]) -> dict[str, Array]:
    return dict(zip(names, np.frombuffer(numbers, np.int64).reshape(-1, len(names)).T.copy(), strict=True))


def snapshot_of(tally: Tally, stamp: Stamp) -> Snapshot:
    """The caller holds the tally's lock."""
    mentions = _columns(tally.mention_numbers, MENTION_COLUMNS)
    work = _columns(tally.assignment_numbers, ASSIGNMENT_COLUMNS)
    mention, annotator, answered = work["mention"], work["annotator"], work["answer"] != NO_ANSWER

    marks = (None, answered, work["skipped"], work["flagged"], work["locked"])
    sums = [np.bincount(annotator - NOBODY, mark) for mark in marks]
    people = [user for user, count in tally.assigned.items() if count]
    progress = {user: [int(column[user - NOBODY]) for column in sums] for user in people}

    counted = ~np.isin(mentions["id"], list(stamp.examples | stamp.retired))
    rows = np.flatnonzero(answered & (annotator != NOBODY) & counted[mention])
    rows = rows[np.argsort(mention[rows] * (max(people, default=0) + 1) + annotator[rows], kind="stable")]
    answers = Answers(
        mention[rows], annotator[rows], work["answer"][rows], mentions["cluster"][mention[rows]]
    )
    return Snapshot(
        mentions,
        answers,
        work["active_ms"][rows],
        work["order"][rows],
        list(tally.keys),
        list(tally.sources),
        progress,
    )
