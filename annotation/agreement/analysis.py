"""Every figure of a round, from a snapshot."""

import numpy as np
from scipy.sparse import csr_array

from annotation.agreement import similarity
from annotation.agreement.coefficients import Array, agreement
from annotation.agreement.figures import SECONDS_STEPS, Analysis, Audit, Breakdown, Stretch, Timing
from annotation.agreement.snapshot import Snapshot
from normalizers.hierarchy import Hierarchy

STRETCHES = 10
SHORTEST_STRETCH = 10


def analyse(snapshot: Snapshot, hierarchy: Hierarchy, audit: Audit, seed: int) -> Analysis:
    similarities = {
        "alpha_masi": similarity.masi(snapshot.keys),
        "alpha_hierarchy": similarity.hierarchical(snapshot.keys, hierarchy),
    }
    repeated = snapshot.of_mention("repeated") == 1
    annotator = snapshot.answers.annotator
    timings = {user: _timing(snapshot.active_ms[annotator == user]) for user in snapshot.progress}
    return Analysis(
        _breakdown(snapshot, np.ones_like(repeated), similarities, seed),
        _breakdown(snapshot, ~repeated, similarities, seed) if snapshot.mentions["repeated"].any() else None,
        audit,
        _course(snapshot),
        _timing(snapshot.active_ms),
        {user: timing for user, timing in timings.items() if timing},
    )


def _breakdown(snapshot: Snapshot, chosen: Array, similarities: dict[str, csr_array], seed: int) -> Breakdown:
    answers, two = snapshot.answers.take(chosen), snapshot.has_two_annotators
    source = snapshot.of_mention("source")[chosen]
    overall = agreement(answers, two=two, similarities=similarities, seed=seed)
    by_source = {
        name: overall
        if len(snapshot.sources) == 1
        else agreement(answers.take(source == number), two=two, similarities=similarities, seed=seed)
        for number, name in enumerate(snapshot.sources)
    }
    by_pair = {
        pair: overall if two else agreement(shared, two=True, similarities=similarities, seed=seed)
        for pair, shared in answers.by_pair()
    }
    return Breakdown(overall, dict(sorted(by_source.items())), by_pair)


def _course(snapshot: Snapshot) -> list[Stretch]:
    """A mention is finished when the last of those who have answered it first did so."""
    answers = snapshot.answers
    paired = np.unique(answers.mention[answers.sizes > 1])
    count = min(STRETCHES, len(paired) // SHORTEST_STRETCH)
    if count < 2:
        return []
    finished = np.zeros(len(snapshot.mentions["id"]), np.int64)
    np.maximum.at(finished, answers.mention, snapshot.order)
    accuracy = answers.accuracy_by_mention()[paired[np.argsort(finished[paired], kind="stable")]]
    stretches, done = [], 0
    for part in np.array_split(accuracy, count):
        done += len(part)
        stretches.append(Stretch(done, float(part.mean()), float(accuracy[:done].mean())))
    return stretches


def _timing(active_ms: Array) -> Timing | None:
    seconds = active_ms[active_ms > 0] / 1000
    if not len(seconds):
        return None
    histogram = np.bincount(np.digitize(seconds, SECONDS_STEPS), minlength=len(SECONDS_STEPS) + 1)
    return Timing(len(seconds), float(np.median(seconds)), float(seconds.mean()), histogram.tolist())
