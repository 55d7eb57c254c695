"""Word vectors from the project's own texts, since an offline installation has no others."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

DIMENSIONS = 100
# Vectors from a small corpus make most words somewhat alike. A power keeps only the close pairs.
SHARPNESS = 4


class WordVectors:
    """Latent semantic analysis, which needs far less text than word2vec does."""

    def __init__(self, bags: Sequence[dict[str, float]]) -> None:
        self._rows: dict[str, int] = {}
        corpus = [
            [(self._rows.setdefault(word, len(self._rows)), weight**0.5) for word, weight in bag.items()]
            for bag in bags
            if bag
        ]
        vectors = np.zeros((0, 1))
        if corpus:
            from gensim.matutils import corpus2csc
            from gensim.models.lsimodel import stochastic_svd

            shape = len(self._rows), len(corpus)
            rank = min(DIMENSIONS, *shape)
            matrix = corpus2csc(corpus, shape[0])
            # One thread repeats exactly, and is far quicker on a busy machine.
            with threadpool_limits(1):
                vectors, _ = stochastic_svd(
                    matrix, rank, shape[0], extra_dims=10, power_iters=1, random_seed=0
                )
            vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        # The last row stands for every unknown word.
        self._vectors = np.vstack([vectors, np.zeros(vectors.shape[1])]).astype(np.float32)

    def similarities(self, left: Sequence[str], right: Sequence[str]) -> NDArray[np.float64]:
        """From 0 to 1 for each pair of words. An unknown word is like itself alone."""
        first, second = (self._vectors[[self._rows.get(word, -1) for word in side]] for side in (left, right))
        similarities = np.clip(first @ second.T, 0, 1).astype(np.float64) ** SHARPNESS
        columns = {word: column for column, word in enumerate(right)}
        for row, word in enumerate(left):
            if word in columns:
                similarities[row, columns[word]] = 1
        return similarities
