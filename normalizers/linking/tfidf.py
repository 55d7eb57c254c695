"""Linking by the cosine of character n-gram TF-IDF vectors."""

import re
from itertools import pairwise
from operator import add

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from normalizers.linking.dictionary import DictionaryLinker, Neighbour

_ALPHABETIC_WORD = re.compile("[0-9a-z\u00df-\u052f]+")


def character_grams(term: str) -> list[str]:
    """3-grams of alphabetic words, where one letter says little; 1- and 2-grams of everything else."""
    grams = []
    for word in _ALPHABETIC_WORD.findall(term):
        grams += [f" {word} "[start : start + 3] for start in range(len(word))]
    for run in _ALPHABETIC_WORD.split(term):
        if not run.isascii():
            grams += [*run, *map(add, run, run[1:])]
    # A term of punctuation alone still needs a feature.
    return grams or [term]


def neighbours_in(scores: csr_matrix) -> list[list[Neighbour]]:
    """Each row's columns and scores, in their stored order."""
    columns, values = scores.indices.tolist(), scores.data.tolist()
    return [
        list(zip(columns[start:end], values[start:end], strict=True))
        for start, end in pairwise(scores.indptr.tolist())
    ]


class TfidfLinker(DictionaryLinker):
    def index_terms(self) -> None:
        self._vectorizer = TfidfVectorizer(analyzer=character_grams, dtype=np.float32)
        self._terms_by_gram = self._vectorizer.fit_transform(self.terms).T.tocsr()

    def nearest(self, queries: list[str], count: int) -> list[list[Neighbour]]:
        vectors = self._vectorizer.transform(queries)
        return neighbours_in(sp_matmul_topn(vectors, self._terms_by_gram, top_n=min(count, len(self.terms))))
