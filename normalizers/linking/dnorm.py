"""DNorm (Leaman, Doğan and Lu, 2013): a learned similarity mᵀWn between TF-IDF vectors of words."""

import io
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np
from gensim.parsing.porter import PorterStemmer
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from normalizers.documents import Document
from normalizers.linking.dictionary import CHUNK_CELLS, DictionaryLinker, Neighbour, highest
from normalizers.words import morphemes

MARGIN = 0.3
LEARNING_RATE = 0.1
BATCH = 128
MAX_EPOCHS = 5
# Training stops after this many epochs without a gain on the held-out examples.
PATIENCE = 2
HELD_OUT_EVERY = 10
# With fewer held-out examples than this, stopping early would follow noise.
MIN_HELD_OUT = 50

Positions = NDArray[np.intp]
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=200_000)
def _words(term: str) -> tuple[str, ...]:
    if term.isascii():
        words = [PorterStemmer().stem(word) for word in _WORD.findall(term)]
    else:
        words = [word for morpheme in morphemes(term) for word in _WORD.findall(morpheme.surface())]
    return tuple(words) or (term,)


class DnormLinker(DictionaryLinker):
    """Training examples are names too, as in the other baselines, but never their own."""

    def fit(self, documents: Sequence[Document]) -> Self:
        super().fit(documents)
        if self.examples and self.dictionary():
            self._train()
        return self

    def weights(self) -> bytes:
        if not self.examples:
            return b""
        stored = io.BytesIO()
        sparse.save_npz(stored, self._w)
        return stored.getvalue()

    def restore(self, documents: Sequence[Document], weights: bytes) -> Self:
        super().fit(documents)
        if not (weights and self.dictionary()):
            return self.fit(documents)
        self._w = sparse.load_npz(io.BytesIO(weights))
        return self

    def index_terms(self) -> None:
        self._vectorizer = TfidfVectorizer(analyzer=_words, dtype=np.float32)
        self._names = self._vectorizer.fit_transform(self.terms)
        self._w = sparse.identity(self._names.shape[1], dtype=np.float32, format="csr")
        self._batch = min(BATCH, max(1, CHUNK_CELLS // len(self.terms)))

    def nearest(self, queries: list[str], count: int) -> list[list[Neighbour]]:
        vectors = self._vectorizer.transform(queries)
        # A learned score has no upper bound, and must stay below an exact match's 1.
        return [
            [(term, score / (1 + score)) for term, score in highest(scores, count)]
            for start in range(0, len(queries), self._batch)
            for scores in self._scores(vectors[start : start + self._batch]).T.copy()
        ]

    def _scores(self, mentions: sparse.csr_matrix) -> NDArray[np.float32]:
        """Names by mentions. Dense, since a trained W ties a mention to most names."""
        return self._names @ (mentions @ self._w).T.toarray(order="C")

    def _train(self) -> None:
        positions = {term: position for position, term in enumerate(self.terms)}
        names_of: dict[str, list[int]] = {}
        for term, codes in self.dictionary().items():
            for code in dict.fromkeys(codes):
                names_of.setdefault(code, []).append(positions[term])
        self._names_of = {code: np.array(names) for code, names in names_of.items()}
        pairs = [(positions[term], code) for term, code in self.examples if len(self._names_of[code]) > 1]
        random = np.random.default_rng(0)
        pairs = [pairs[position] for position in random.permutation(len(pairs))]
        split = len(pairs) // HELD_OUT_EVERY if len(pairs) >= HELD_OUT_EVERY * MIN_HELD_OUT else 0
        held_out, training = pairs[:split], pairs[split:]
        best, best_epoch, best_accuracy = self._w, 0, self._accuracy(held_out)
        for epoch in range(1, MAX_EPOCHS + 1):
            training = [training[position] for position in random.permutation(len(training))]
            for start in range(0, len(training), self._batch):
                self._step(training[start : start + self._batch])
            if (accuracy := self._accuracy(held_out)) > best_accuracy or not held_out:
                best, best_epoch, best_accuracy = self._w, epoch, accuracy
            elif epoch - best_epoch >= PATIENCE:
                break
        self._w = best

    def _accuracy(self, pairs: list[tuple[int, str]]) -> float:
        batches = (pairs[start : start + self._batch] for start in range(0, len(pairs), self._batch))
        return sum(int((self._contest(batch)[2] > 0).sum()) for batch in batches) / (len(pairs) or 1)

    def _step(self, pairs: list[tuple[int, str]]) -> None:
        """Where the right name does not lead by the margin, W gains m(n⁺ − n⁻)ᵀ."""
        right, wrong, lead = self._contest(pairs)
        short = lead < MARGIN
        mentions = self._names[np.array([term for term, _ in pairs])[short]]
        rivals = sparse.diags((wrong[short] >= 0).astype(np.float32)) @ self._names[wrong[short]]
        self._w = self._w + (mentions.T @ (self._names[right[short]] - rivals)).tocsr() * LEARNING_RATE

    def _contest(self, pairs: list[tuple[int, str]]) -> tuple[Positions, Positions, NDArray[np.float64]]:
        """For each example, its best right name, its best wrong one (-1 for none), and the former's lead."""
        mentions = [term for term, _ in pairs]
        scores = self._scores(self._names[mentions])
        columns = np.arange(len(pairs))
        scores[mentions, columns] = -np.inf
        right, right_scores = np.empty_like(columns), np.empty(len(pairs))
        for column, (_, code) in enumerate(pairs):
            names = self._names_of[code]
            right[column] = names[scores[names, column].argmax()]
            right_scores[column] = scores[right[column], column]
            scores[names, column] = -np.inf
        # Two passes along the rows are several times quicker than an argmax down the columns.
        wrong_scores = scores.max(axis=0).clip(min=np.finfo(np.float32).tiny)
        rows, found = np.divmod(np.flatnonzero(scores == wrong_scores), len(pairs))
        wrong = np.full_like(columns, -1)
        wrong[found] = rows
        return right, wrong, right_scores - wrong_scores
