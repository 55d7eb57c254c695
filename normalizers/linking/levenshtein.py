"""Linking by edit distance, normalised by length."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from normalizers.linking.dictionary import DictionaryLinker, Neighbour

# Scores held at once: 32 MB, whatever the size of the vocabulary.
CHUNK_CELLS = 8_000_000


class LevenshteinLinker(DictionaryLinker):
    def nearest(self, queries: list[str], count: int) -> list[list[Neighbour]]:
        rows = max(1, CHUNK_CELLS // len(self.terms))
        neighbours = []
        for start in range(0, len(queries), rows):
            chunk = queries[start : start + rows]
            for scores in process.cdist(
                chunk, self.terms, scorer=Levenshtein.normalized_similarity, workers=-1
            ):
                terms = np.flatnonzero(scores > 0)
                if len(terms) > count:
                    terms = terms[np.argpartition(-scores[terms], count)[:count]]
                neighbours.append(list(zip(terms.tolist(), scores[terms].tolist(), strict=True)))
        return neighbours
