"""Scenes as matrices, with a row for each query."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from normalizers.linking.goi import grams
from normalizers.linking.goi.index import Index, sounds
from normalizers.linking.goi.queries import Scene
from normalizers.linking.goi.sparse import assemble, kept

T = TypeVar("T")

MAX_THREADS = 4
BATCH_QUERIES = 250
FAR = 10_000
_POSITION_BITS = 20


def portions(scenes: Sequence[Scene]) -> Iterator[Sequence[Scene]]:
    first = size = 0
    for end, scene in enumerate(scenes, 1):
        size += len(scene.queries)
        if size >= BATCH_QUERIES or end == len(scenes):
            yield scenes[first:end]
            first, size = end, 0


def in_threads(work: Callable[[Sequence[Scene]], T], parts: Iterable[Sequence[Scene]]) -> list[T]:
    """Most of a batch's time passes in array code, which lets other threads run."""
    parts = list(parts)
    if len(parts) < 2:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, parts))


class Batch:
    def __init__(self, index: Index, scenes: Sequence[Scene]) -> None:
        self.index = index
        self.scenes = scenes
        self.queries = [query for scene in scenes for query in scene.queries]
        self.size = len(self.queries)
        self.scene_of = np.repeat(np.arange(len(scenes)), [len(scene.queries) for scene in scenes])
        self.has_context = np.array([scene.text is not None for scene in scenes], bool)[self.scene_of]
        self.texts = [query.text for query in self.queries]
        self.grams = grams.presence(self.texts)
        self.vectors = index.vectors_of(self.grams)
        self.sounds = index.sound_vectors_of(sounds([query.spelled for query in self.queries]))
        self.spans = np.array([query.span for query in self.queries]).reshape(-1, 2)
        self.sentences = np.array([query.sentence for query in self.queries]).reshape(-1, 2)

        self.surroundings = [scene.text.folded if scene.text else "" for scene in scenes]
        found = grams.occurrences(self.surroundings)
        self._found = grams.Occurrences(*(column[found.gram & 3 != grams.TRIPLE] for column in found))
        self.scene_grams = grams.presence(self.surroundings, self._found)

    @cached_property
    def sentence_vectors(self) -> csr_array:
        sentences = [
            self.surroundings[s][a:b] for s, (a, b) in zip(self.scene_of, self.sentences, strict=True)
        ]
        present = grams.presence(sentences)
        return self.index.vectors_of(kept(present, present.indices & 3 != grams.TRIPLE))

    @cached_property
    def variants(self) -> tuple[csr_array, csr_array]:
        """The vectors of all variants, and queries by variants with each variant's weight."""
        listed = [
            (row, rank, text) for row, q in enumerate(self.queries) for rank, text in enumerate(q.variants)
        ]
        rows, ranks = (np.array([variant[i] for variant in listed], int) for i in (0, 1))
        vectors = self.index.vectors_of(grams.presence([text for _, _, text in listed]))
        return vectors, assemble(
            rows, np.arange(len(listed)), np.where(ranks, 0.6, 1), (self.size, len(listed))
        )

    @cached_property
    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """Every two queries of one scene whose texts differ."""
        membership = assemble(np.arange(self.size), self.scene_of, 1, (self.size, len(self.scenes)))
        pairs = (membership @ membership.T).tocoo()
        texts = np.array(self.texts, object)
        differ = texts[pairs.row] != texts[pairs.col]
        return pairs.row[differ], pairs.col[differ]

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        scene, position, gram = self._found
        places = np.sort((scene.astype(np.int64) * grams.SIZE + gram) << _POSITION_BITS | position)
        places = np.concatenate([[-1], places, [np.iinfo(np.int64).max]])
        _, run, counts = np.unique(places >> _POSITION_BITS, return_inverse=True, return_counts=True)
        return places, counts[run]

    def locate(self, rows: np.ndarray, gram: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For grams that the queries lack: how far off each is, whether in the sentence, and how often."""
        places, counts = self._places
        key = self.scene_of[rows] * grams.SIZE + gram
        start, end = self.spans[rows, 0], self.spans[rows, 1]
        after = np.searchsorted(places, key << _POSITION_BITS | start)
        left, right = places[after - 1] - (key << _POSITION_BITS), places[after] - (key << _POSITION_BITS)
        has_left, has_right = left >= 0, right < 1 << _POSITION_BITS
        distance = np.minimum(
            np.where(has_left, start - left, FAR), np.where(has_right, np.abs(right - end) + 1, FAR)
        )
        in_sentence = (left >= self.sentences[rows, 0]) | (right < self.sentences[rows, 1])
        return distance, in_sentence, np.where(has_left, counts[after - 1], has_right * counts[after])
