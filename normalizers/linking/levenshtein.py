"""Linking by edit distance, normalised by length."""

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from normalizers.linking.dictionary import CHUNK_CELLS, DictionaryLinker, Neighbour, highest


class LevenshteinLinker(DictionaryLinker):
    def nearest(self, queries: list[str], count: int) -> list[list[Neighbour]]:
        rows = max(1, CHUNK_CELLS // len(self.terms))
        neighbours = []
        for start in range(0, len(queries), rows):
            chunk = queries[start : start + rows]
            scores = process.cdist(chunk, self.terms, scorer=Levenshtein.normalized_similarity, workers=-1)
            neighbours += [highest(row, count) for row in scores]
        return neighbours
