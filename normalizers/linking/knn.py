"""Votes from similar gold mentions and documents, as in the best systems of NTCIR-7 patent mining."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from normalizers.documents import Document
from normalizers.folding import fold_many
from normalizers.folds import is_term
from normalizers.linking.base import Candidate, Prediction, Reason
from normalizers.linking.tfidf import TfidfLinker, character_grams, neighbours_in

SIMILAR_TERMS = 30
SIMILAR_DOCUMENTS = 5
# A vote is a similarity to this power, so that one near neighbour outweighs many far ones.
SHARPNESS = 4
# A concept's votes are divided by its frequency in gold to this power.
FREQUENCY_CORRECTION = 0.25
# How much the similar documents' votes multiply a concept's score, and what they are worth alone.
DOCUMENT_FACTOR = 4.0
DOCUMENT_VOTE = 0.05


class KnnLinker(TfidfLinker):
    """A concept starts from its most similar term, which is all there is until gold arrives."""

    _documents: TfidfVectorizer | None = None

    def fit(self, documents: Sequence[Document]) -> Self:
        super().fit(documents)
        labelled = [
            (document.text, codes)
            for document in documents
            if not is_term(document) and (codes := {code for _, code in self.examples_in([document])})
        ]
        self._documents = None
        if labelled:
            self._documents = TfidfVectorizer(analyzer=character_grams, dtype=np.float32, sublinear_tf=True)
            vectors = self._documents.fit_transform(fold_many(text for text, _ in labelled))
            self._documents_by_gram = vectors.T.tocsr()
            self._document_codes = [sorted(codes) for _, codes in labelled]
            self._document_counts = Counter(code for _, codes in labelled for code in codes)
        return self

    def predict(
        self, documents: Sequence[Document], top: int = 10, *, explain: bool = False
    ) -> list[list[Prediction]]:
        texts = fold_many(mention.text for document in documents for mention in document.mentions)
        queries = [query for query in dict.fromkeys(texts) if query]
        similar = self.rank(queries, max(top, SIMILAR_TERMS))
        votes = dict(zip(queries, self._mention_votes(queries), strict=True))
        in_order = iter(texts)
        return [
            [
                Prediction(_elect(similar[query], votes[query], context)[:top] if query in similar else [])
                for query in (next(in_order) for _ in document.mentions)
            ]
            for document, context in zip(documents, self._document_votes(documents), strict=True)
        ]

    def _mention_votes(self, queries: list[str]) -> list[dict[str, float]]:
        votes: list[dict[str, float]] = [{} for _ in queries]
        if not (queries and self.examples):
            return votes
        frequency: Counter[str] = Counter()
        voters: dict[str, list[tuple[str, int]]] = {}
        for (term, code), count in self.examples.items():
            frequency[code] += count
            voters.setdefault(term, []).append((code, count))
        for tally, neighbours in zip(votes, self.nearest(queries, SIMILAR_TERMS), strict=True):
            for position, similarity in neighbours:
                for code, count in voters.get(self.terms[position], ()):
                    vote = count**0.5 * similarity**SHARPNESS / frequency[code] ** FREQUENCY_CORRECTION
                    tally[code] = tally.get(code, 0) + vote
        return votes

    def _document_votes(self, documents: Sequence[Document]) -> list[dict[str, float]]:
        votes: list[dict[str, float]] = [{} for _ in documents]
        if self._documents is None or not documents:
            return votes
        vectors = self._documents.transform(fold_many(document.text for document in documents))
        count = min(SIMILAR_DOCUMENTS, len(self._document_codes))
        similar = neighbours_in(sp_matmul_topn(vectors, self._documents_by_gram, top_n=count))
        for document, tally, neighbours in zip(documents, votes, similar, strict=True):
            for position, similarity in () if is_term(document) else neighbours:
                for code in self._document_codes[position]:
                    vote = similarity / self._document_counts[code] ** FREQUENCY_CORRECTION
                    tally[code] = tally.get(code, 0) + vote
        return votes


def _elect(similar: list[Candidate], votes: dict[str, float], context: dict[str, float]) -> list[Candidate]:
    starts = {candidate.code: candidate.score**SHARPNESS for candidate in similar}
    elected = []
    for code in starts | votes | context:
        own, support = starts.get(code, 0) + votes.get(code, 0), context.get(code, 0)
        total = own * (1 + DOCUMENT_FACTOR * support) + DOCUMENT_VOTE * support
        reason = Reason.EXAMPLE if code in votes else Reason.SIMILAR if own else Reason.SIMILAR_DOCUMENT
        elected.append(Candidate(code, total / (1 + total), reason))
    return sorted(elected, key=lambda candidate: -candidate.score)
