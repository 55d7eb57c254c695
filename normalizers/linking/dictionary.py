"""What the methods that compare a mention with names, synonyms and examples have in common."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np

from normalizers.documents import Document
from normalizers.folding import fold_many
from normalizers.linking.base import Candidate, Linker, Prediction
from normalizers.vocabulary import Vocabulary

# A term's position in `DictionaryLinker.terms`, and its similarity from 0 to 1.
Neighbour = tuple[int, float]
# Scores held at once: 32 MB, whatever the size of the vocabulary.
CHUNK_CELLS = 8_000_000


def highest(scores: np.ndarray, count: int) -> list[Neighbour]:
    """The `count` terms that score highest, without those that score 0 or less."""
    terms = np.flatnonzero(scores > 0)
    if len(terms) > count:
        terms = terms[np.argpartition(-scores[terms], count)[:count]]
    return list(zip(terms.tolist(), scores[terms].tolist(), strict=True))


class DictionaryLinker(Linker):
    """A concept scores as its most similar term. Exact matches come first, with a score of 1.

    Ties go to the commoner example, then to a name, then to a synonym, then by vocabulary order.
    """

    def __init__(self, vocabulary: Vocabulary, abbreviations: Sequence[tuple[str, str]] = ()) -> None:
        super().__init__(vocabulary, abbreviations)
        entries = [(concept.name, concept.code) for concept in vocabulary]
        entries += [(synonym, concept.code) for concept in vocabulary for synonym in concept.synonyms]
        self._entries = _folded(entries)
        # How often each folded term was labelled with each code, commonest first.
        self.examples: dict[tuple[str, str], int] = {}
        self._codes: dict[str, list[str]] | None = None
        self.terms: list[str] = []

    def fit(self, documents: Sequence[Document]) -> Self:
        counts = Counter(_folded(self.examples_in(documents)))
        self.examples = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
        self._codes = None
        return self

    def examples_in(self, documents: Sequence[Document]) -> list[tuple[str, str]]:
        """The text and code of each mention whose answer is one concept."""
        examples = []
        for mention in (mention for document in documents for mention in document.mentions):
            concepts = {self.vocabulary.get(code) for code in mention.concepts or ()}
            # Gold may still hold a retired code, which must not be offered.
            if len(concepts) == 1 and (concept := concepts.pop()):
                examples.append((mention.text, concept.code))
        return examples

    def predict(
        self, documents: Sequence[Document], top: int = 10, *, explain: bool = False
    ) -> list[list[Prediction]]:
        queries = fold_many(mention.text for document in documents for mention in document.mentions)
        ranked = self.rank([query for query in dict.fromkeys(queries) if query], top) if top > 0 else {}
        in_order = iter(queries)
        return [
            [Prediction(list(ranked.get(next(in_order), ()))) for _ in document.mentions]
            for document in documents
        ]

    def index_terms(self) -> None:
        """Prepare for `nearest`. Called whenever `terms` has changed."""

    @abstractmethod
    def nearest(self, queries: list[str], count: int) -> list[list[Neighbour]]:
        """For each folded query, its `count` most similar terms in any order, without those that score 0."""

    def dictionary(self) -> dict[str, list[str]]:
        if self._codes is None:
            codes: dict[str, list[str]] = {}
            for term, code in (*self.examples, *self._entries):
                codes.setdefault(term, []).append(code)
            self.terms = list(codes)
            if self.terms:
                self.index_terms()
            self._codes = codes
        return self._codes

    def rank(self, queries: list[str], top: int) -> dict[str, list[Candidate]]:
        codes = self.dictionary()
        ranked = {}
        count = 4 * top
        while queries and codes:
            unsettled = []
            for query, neighbours in zip(queries, self.nearest(queries, count), strict=True):
                # Rounding keeps floating-point noise from deciding a tie.
                ordered = sorted((-round(score, 5), term) for term, score in neighbours)
                scores = dict.fromkeys(codes.get(query, ()), 1.0)
                for negated, term in ordered:
                    for code in codes[self.terms[term]]:
                        scores.setdefault(code, -negated)
                    if len(scores) >= top:
                        break
                best = ranked[query] = [Candidate(*item) for item in scores.items()][:top]
                # Synonyms of a few concepts, or a tie, can fill the neighbours: then look further.
                if len(ordered) == count and (len(best) < top or best[-1].score == -ordered[-1][0]):
                    unsettled.append(query)
            queries, count = unsettled, 8 * count
        return ranked


def _folded(entries: list[tuple[str, str]]) -> list[tuple[str, str]]:
    terms = fold_many(text for text, _ in entries)
    return [(term, code) for term, (_, code) in zip(terms, entries, strict=True) if term]
