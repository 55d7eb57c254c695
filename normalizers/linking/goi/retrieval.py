"""Drawing each query's candidates: from names, sounds, context, other mentions and examples."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from normalizers.linking.goi import grams
from normalizers.linking.goi.batch import Batch
from normalizers.linking.goi.index import COMMON_GRAM
from normalizers.linking.goi.knowledge import Knowledge
from normalizers.linking.goi.sparse import (
    assemble,
    dense_rows,
    kept,
    largest,
    nearest,
    product,
    rows_of,
    soft_maximum,
    unit_length,
    unit_sum,
    weighted,
    with_values,
)

# How many candidates each signal may bring. The other signals only describe candidates.
QUOTAS = {
    "name": 12,
    "rewritten": 16,
    "sound": 2,
    "variant": 5,
    "context": 20,
    "spotted": 12,
    "other_mention": 6,
    "topic": 5,
    "shipped_votes": 6,
    "terms_votes": 8,
    "terms_core": 5,
    "terms_within": 3,
    "terms_centre": 6,
    "terms_pointed": 6,
    "terms_sound_centre": 3,
    "terms_variant": 2,
    "gold_votes": 8,
    "gold_pointed": 3,
    "gold_variant": 2,
    "gold_scene_votes": 5,
    "gold_sentence": 2,
}
ENTRIES_SEARCHED = 40
CONTEXT_ENTRIES = 32

_Row = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Pairs:
    """Candidates, sorted by query. Each query has at least NIL."""

    rows: np.ndarray
    concepts: np.ndarray
    # The name or synonym that brought the concept, or else its name.
    entries: np.ndarray
    # Queries by concepts.
    signals: dict[str, csr_array]
    # Queries by grams: how likely habit makes it that the name adds the gram.
    expected: csr_array

    @property
    def starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.rows, prepend=-1))


def retrieve(batch: Batch, knowledge: Knowledge, least: int = 0) -> Pairs:
    """`least` asks for so many candidates by name alone, where the vocabulary has them."""
    index, habits = batch.index, knowledge.habits
    expected = product(batch.grams, habits.exchanges)
    expected = with_values(expected, np.tanh(expected.data))
    rewritten = unit_length(
        weighted(
            with_values(batch.grams, habits.keep_rate[batch.grams.indices] + 0.1).maximum(expected * 0.7),
            index.rarity,
        )
    )
    variants, variant_weights = batch.variants
    in_context, spotted = _from_context(batch, knowledge, rewritten)
    by_entry = {
        "name": nearest(index.telling(batch.vectors), index.by_gram, max(ENTRIES_SEARCHED, 4 * least)),
        "rewritten": nearest(index.telling(rewritten), index.by_gram, ENTRIES_SEARCHED),
        "context": in_context,
        "variant": variant_weights @ nearest(variants, index.by_gram, 6),
        "spotted": spotted,
    }
    signals, keys, entries = {}, [], []
    for name, found in by_entry.items():
        rows = rows_of(found)
        order = np.lexsort((-found.data, rows))
        key = rows[order].astype(np.int64) * index.width + index.concept_of[found.indices[order]]
        key, first = np.unique(key, return_index=True)
        signals[name] = assemble(
            *np.divmod(key, index.width), found.data[order][first], (batch.size, index.width)
        )
        keys.append(key)
        entries.append(found.indices[order][first])

    signals["sound"] = soft_maximum(
        nearest(index.telling_sounds(batch.sounds), index.by_sound, 8), index.concept_of_sound
    )
    for source, memory in (
        ("shipped", knowledge.shipped),
        ("terms", knowledge.terms),
        ("gold", knowledge.gold),
    ):
        signals |= {f"{source}_{name}": signal for name, signal in memory.signals(batch).items()}
    signals |= _from_other_mentions(batch, signals)

    chosen = [np.arange(batch.size, dtype=np.int64) * index.width + index.nil]
    for name, quota in (QUOTAS | {"name": max(QUOTAS["name"], least)}).items():
        best = largest(signals[name], quota)
        chosen.append(rows_of(best).astype(np.int64) * index.width + best.indices)
    key = np.unique(np.concatenate(chosen))
    rows, concepts = (column.astype(np.int32) for column in np.divmod(key, index.width))
    known, first = np.unique(np.concatenate([*keys, key]), return_index=True)
    return Pairs(
        rows,
        concepts,
        np.concatenate([*entries, concepts])[first[np.searchsorted(known, key)]],
        signals,
        expected,
    )


def _from_context(batch: Batch, knowledge: Knowledge, rewritten: csr_array) -> tuple[csr_array, csr_array]:
    """Entries that query and scene supply between them, and those that the scene spells out."""
    index = batch.index
    units = kept(rewritten, grams.is_unit(rewritten.indices) & batch.has_context[rows_of(rewritten)])
    overlap = index.telling(units, 3 * COMMON_GRAM) @ index.by_unit
    scenes = np.unique(batch.scene_of[batch.has_context])
    present = batch.scene_grams[scenes]
    shares = zip(
        scenes,
        dense_rows(present, index.share_by_gram),
        dense_rows(present, knowledge.habits.need_by_unit),
        strict=True,
    )
    in_reach, spotted = [], []
    for scene, spelled, supplied in shares:
        entries = np.flatnonzero(spelled > 0.7)
        spotted.append(_best(scene, entries, spelled[entries] ** 6 * np.sqrt(index.unit_mass[entries])))
        reach = np.square(np.square(supplied)) * index.unit_mass
        for row in range(*np.searchsorted(batch.scene_of, [scene, scene + 1])):
            stored = slice(*overlap.indptr[row : row + 2])
            entries = overlap.indices[stored]
            in_reach.append(_best(row, entries, overlap.data[stored] * reach[entries]))

    def matrix(found: list[_Row], height: int) -> csr_array:
        rows, entries, scores = map(
            np.concatenate, zip(_best(0, np.empty(0, int), np.empty(0)), *found, strict=True)
        )
        return assemble(rows, entries, scores, (height, len(index.texts)))

    return matrix(in_reach, batch.size), matrix(spotted, len(batch.scenes))[batch.scene_of]


def _best(row: int, entries: np.ndarray, scores: np.ndarray) -> _Row:
    best = (
        np.argpartition(scores, -CONTEXT_ENTRIES)[-CONTEXT_ENTRIES:]
        if len(scores) > CONTEXT_ENTRIES
        else np.arange(len(scores))
    )
    best = best[scores[best] > 0]
    return np.full(len(best), row), entries[best], scores[best]


def _from_other_mentions(batch: Batch, signals: dict[str, csr_array]) -> dict[str, csr_array]:
    """What the scene's other mentions seem to be, weighted by how like this one and how near it they are."""
    guesses = (
        signals["name"]
        + signals["rewritten"]
        + (signals["terms_votes"] + signals["shipped_votes"]) * 0.5
        + signals["gold_votes"] * 0.7
    )
    guesses = largest(kept(guesses, guesses.indices != batch.index.nil), 2)
    guesses = with_values(guesses, (guesses.data / 2.5) ** 2)
    rows, others = batch.neighbours
    likeness = batch.vectors[rows].multiply(batch.vectors[others]).sum(axis=1)
    gap = batch.spans[rows, 0] - batch.spans[others, 0]
    weights = {
        "other_mention": 0.3 + likeness + 0.3 * np.exp(-np.abs(gap) / 100),
        "like_mention": likeness,
        "near_mention": np.exp(-np.abs(gap) / 60),
        "next_mention": np.exp(-np.abs(gap) / 150) * (gap < 0),
    }
    found = {
        name: assemble(rows, others, weight, (batch.size,) * 2) @ guesses for name, weight in weights.items()
    }
    # What the scene is about: concepts that its mentions reach with its help, and names that it spells out.
    reached = largest(signals["context"], 4)
    reached = unit_sum(with_values(reached, reached.data**3), reserve=0.01) + guesses
    by_scene = assemble(batch.scene_of, np.arange(batch.size), 0.4, (len(batch.scenes), batch.size))
    found["topic"] = largest(by_scene @ reached, 12)[batch.scene_of]
    found["topic"] = kept(found["topic"], batch.has_context[rows_of(found["topic"])])
    return {name: with_values(signal, np.tanh(signal.data)) for name, signal in found.items()}
