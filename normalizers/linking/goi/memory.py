"""Labelled examples, and the votes that they cast for concepts (the k-NN of Nanba et al.'s study)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from normalizers.linking.goi.batch import Batch
from normalizers.linking.goi.habits import Habits
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.sparse import (
    assemble,
    kept,
    nearest,
    row_sums,
    soft_maximum,
    unit_length,
    unit_sum,
    with_values,
)

NEIGHBOURS = 20
SIMILAR_SCENES = 8


@dataclass(frozen=True)
class Examples:
    """Queries of one batch that have a single concept, or NIL, as their answer."""

    batch: Batch
    rows: np.ndarray
    concepts: np.ndarray

    def where(self, mask: np.ndarray) -> "Examples":
        return Examples(self.batch, self.rows[mask], self.concepts[mask])


class Neighbours:
    def __init__(self, index: Index, examples: Examples) -> None:
        batch, rows, concepts = examples.batch, examples.rows, examples.concepts
        texts = np.array(batch.texts, object)[rows]
        _, first, text_of = np.unique(texts, return_index=True, return_inverse=True)
        counts = assemble(text_of, concepts, 1, (len(first), index.width))
        self.labels = with_values(counts, np.sqrt(counts.data))
        self.shares = unit_sum(counts, reserve=0.3)
        self.distinct = rows[first]
        self.by_gram = batch.vectors[self.distinct].T.tocsr()

    def signals(self, batch: Batch) -> dict[str, csr_array]:
        """Queries by concepts."""
        similar = nearest(batch.vectors, self.by_gram, NEIGHBOURS)
        return {
            "nearest": soft_maximum(similar, self.labels),
            "votes": unit_sum(with_values(similar, similar.data**4) @ self.labels, reserve=0.1),
            "same": with_values(similar, similar.data > 0.999) @ self.shares,
        }


class Memory(Neighbours):
    def __init__(self, index: Index, habits: Habits, examples: Examples) -> None:
        super().__init__(index, examples)
        batch, rows, concepts = examples.batch, examples.rows, examples.concepts
        self.habits = habits
        self.frequency = np.log1p(np.bincount(concepts, minlength=index.width))
        self.size = float(np.log1p(len(rows)))
        vectors, sounds = batch.vectors[self.distinct], batch.sounds[self.distinct]
        self.by_sound = sounds.T.tocsr()
        self.by_core = habits.cores(vectors).T.tocsr()
        self.share_by_gram = unit_sum(vectors, reserve=0.1).T.tocsr()
        self.centres = unit_length((self.labels.T @ vectors).tocsr()).T.tocsr()
        self.sound_centres = unit_length((self.labels.T @ sounds).tocsr()).T.tocsr()
        # How strongly each gram alone points to each concept.
        pointers = (with_values(vectors, np.ones(vectors.nnz)).T @ self.shares).tocsr()
        pointers = unit_sum(pointers, reserve=1)
        self.pointers = kept(pointers, pointers.data > 0.02)

    def signals(self, batch: Batch) -> dict[str, csr_array]:
        alike = nearest(batch.sounds, self.by_sound, NEIGHBOURS // 2)
        cores = nearest(self.habits.cores(batch.vectors), self.by_core, NEIGHBOURS)
        variants, weights = batch.variants
        return super().signals(batch) | {
            "core": soft_maximum(cores, self.labels),
            "core_votes": unit_sum(with_values(cores, cores.data**8) @ self.labels, reserve=0.1),
            "within": soft_maximum(nearest(batch.grams, self.share_by_gram, 6), self.labels),
            "centre": nearest(batch.vectors, self.centres, 30),
            "pointed": nearest(unit_sum(batch.vectors), self.pointers, 30),
            "sound": soft_maximum(alike, self.labels),
            "sound_centre": nearest(batch.sounds, self.sound_centres, 20),
            "variant": weights @ soft_maximum(nearest(variants, self.by_gram, 3), self.labels),
        }


class SceneMemory(Memory):
    """Also remembers the sentences and documents in which each concept was the answer."""

    def __init__(self, index: Index, habits: Habits, examples: Examples) -> None:
        super().__init__(index, habits, examples)
        batch, rows, concepts = examples.batch, examples.rows, examples.concepts
        scenes, scene_of = np.unique(batch.scene_of[rows], return_inverse=True)
        present = batch.scene_grams[scenes]
        # Rare among documents, which is not the same as rare among names.
        seen = np.bincount(present.indices, minlength=present.shape[1])
        self.scene_rarity = np.log((len(scenes) + 2) / (seen + 1)).astype(np.float32)
        self.scenes_by_gram = self._scene_vectors(present).T.tocsr()
        labels = assemble(scene_of, concepts, 1, (len(scenes), index.width))
        self.scene_labels = with_values(labels, np.ones(labels.nnz))
        self.spread = np.log1p(row_sums(self.scene_labels.T.tocsr()))
        answers = assemble(concepts, rows, 1, (index.width, batch.size))
        self.sentence_centres = unit_length(answers @ batch.sentence_vectors).T.tocsr()

    def _scene_vectors(self, present: csr_array) -> csr_array:
        return unit_length(with_values(present, self.scene_rarity[present.indices]))

    def signals(self, batch: Batch) -> dict[str, csr_array]:
        similar = nearest(self._scene_vectors(batch.scene_grams), self.scenes_by_gram, SIMILAR_SCENES)
        votes = unit_sum(with_values(similar, similar.data**2), reserve=0.01) @ self.scene_labels
        return super().signals(batch) | {
            "scene_votes": votes[batch.scene_of],
            "scene_nearest": soft_maximum(similar, self.scene_labels)[batch.scene_of],
            "sentence": nearest(batch.sentence_vectors, self.sentence_centres, 20),
        }
