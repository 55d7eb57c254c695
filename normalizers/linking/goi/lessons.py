"""Candidate lists to train the network on, each drawn without the examples of its own document."""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from normalizers.linking.goi import quirks
from normalizers.linking.goi.batch import Batch, in_threads, portions
from normalizers.linking.goi.features import Features, describe
from normalizers.linking.goi.knowledge import Knowledge, Prior, examples_in
from normalizers.linking.goi.network import QUERIES_PER_STEP, Lists, Weights, chances, train
from normalizers.linking.goi.queries import Scene
from normalizers.linking.goi.retrieval import retrieve
from normalizers.linking.goi.starter import Starter

FOLDS = 5
# With fewer examples than this, the starting weights stay as they are.
LEAST_EXAMPLES = 30
# More lists than this cost time and add little.
MOST_LISTS = 24_000
MOST_TERMS_BESIDE_GOLD = 1500
RATE, PULL, EPOCHS = 0.002, 20, 3
# With fewer lists the steps are smaller, or the network would forget what it came with.
FULL_PACE_LISTS = 6000


def scene_folds(scenes: Sequence[Scene], folds: int) -> np.ndarray:
    """A group's documents share a fold, and so do terms that fold to the same text."""
    keys = (s.document.group or (s.document.text if s.text else s.queries[0].text) for s in scenes)
    return np.array([zlib.crc32(key.encode(errors="replace")) % folds for key in keys], int)


def as_matrix(features: Features, names: Sequence[str]) -> np.ndarray:
    return np.array([features[name] for name in names], np.float32).T


def lists_of(
    scenes: Sequence[Scene], knowledge: Knowledge, names: Sequence[str]
) -> list[tuple[Lists, csr_array]]:
    return in_threads(lambda part: _lists(Batch(knowledge.index, part), knowledge, names), portions(scenes))


def _lists(batch: Batch, knowledge: Knowledge, names: Sequence[str]) -> tuple[Lists, csr_array]:
    """The examples' lists and their quirks' marks. An accepted alternative counts as right."""
    index, examples = batch.index, examples_in(batch)
    pairs = retrieve(batch, knowledge)
    right = (examples.rows.astype(np.int64) * index.width + examples.concepts).tolist()
    right += [
        row * index.width + index.vocabulary.positions[answer[0]]
        for row in examples.rows.tolist()
        for answer in batch.queries[row].mention.alternatives
        if len(answer) == 1 and answer[0] in index.vocabulary.positions
    ]
    is_right = np.isin(pairs.rows.astype(np.int64) * index.width + pairs.concepts, right)
    # Half precision halves the memory of a large fit, and the network does not notice.
    features = as_matrix(describe(batch, knowledge, pairs), names).astype(np.float16, order="C")
    lists = Lists(features, pairs.starts, is_right).take(examples.rows)
    return lists, quirks.marks(batch, pairs)[np.isin(pairs.rows, examples.rows)]


def tuned_weights(everything: Batch, starter: Starter, prior: Prior) -> Weights:
    """The starting weights, moved toward the batch's examples as far as their number warrants."""
    index, examples = everything.index, examples_in(everything)
    if len(examples.rows) < LEAST_EXAMPLES:
        return starter.weights
    scene_of = everything.scene_of[examples.rows]
    sizes = np.bincount(scene_of, minlength=len(everything.scenes))
    in_context = np.array([scene.text is not None for scene in everything.scenes])
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(sizes))
    gold, terms = shuffled[in_context[shuffled]], shuffled[~in_context[shuffled]]
    # Gold in context is what annotators' work resembles, so terms take only the room that it leaves.
    room = MOST_TERMS_BESIDE_GOLD if sizes[gold].sum() >= LEAST_EXAMPLES else MOST_LISTS
    chosen = np.sort(np.concatenate([gold[np.cumsum(sizes[gold]) <= MOST_LISTS], terms[:room]]))

    folds = scene_folds(everything.scenes, FOLDS)
    parts = []
    for fold in np.unique(folds[chosen]):
        knowledge = Knowledge(index, examples.where(folds[scene_of] != fold), prior)
        held_out = [everything.scenes[scene] for scene in chosen[folds[chosen] == fold]]
        parts += lists_of(held_out, knowledge, starter.names)
    lists = Lists.join([lists for lists, _ in parts])
    marks = [marks for _, marks in parts]
    del parts, knowledge
    has_context = lists.features[lists.starts, starter.names.index("has_context")] > 0
    count = len(lists.starts)
    weights = train(
        starter.weights,
        lists,
        emphasis=np.where(has_context, 4.0, 1.0),
        steps=100 + EPOCHS * count // QUERIES_PER_STEP,
        rate=RATE * min(1, (count / FULL_PACE_LISTS) ** 0.5),
        pull=PULL / count,
    )
    pieces = map(lists.take, np.array_split(np.arange(count), count // 1000 + 1))
    chance = np.concatenate([chances(weights, piece.features, piece.starts) for piece in pieces])
    return weights | {"quirks": quirks.fit(marks, chance, lists.starts, lists.right)}
