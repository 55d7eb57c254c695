"""Linking by TF-IDF, after abbreviations have been expanded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from normalizers.abbreviations import Expander, Expansion
from normalizers.documents import Document
from normalizers.linking.base import Prediction, Reason
from normalizers.linking.tfidf import TfidfLinker
from normalizers.vocabulary import Vocabulary


class AbbreviationLinker(TfidfLinker):
    def __init__(self, vocabulary: Vocabulary, abbreviations: Sequence[tuple[str, str]] = ()) -> None:
        super().__init__(vocabulary, abbreviations)
        self._expander = Expander(vocabulary, abbreviations)

    def fit(self, documents: Sequence[Document]) -> Self:
        self._expander.fit(documents)
        examples = []
        for document in documents:
            # A wrong guess would teach a long form the wrong concept.
            defined = [
                found if found and found.defined else None for found in self._expander.expand(document)
            ]
            examples.append(_expanded(document, defined))
        return super().fit(examples)

    def predict(
        self, documents: Sequence[Document], top: int = 10, *, explain: bool = False
    ) -> list[list[Prediction]]:
        expansions = [self._expander.expand(document) for document in documents]
        predictions = super().predict(list(map(_expanded, documents, expansions)), top)
        if not explain:
            return predictions
        return [list(map(_explained, *pair)) for pair in zip(predictions, expansions, strict=True)]


def _expanded(document: Document, expansions: list[Expansion | None]) -> Document:
    pairs = zip(document.mentions, expansions, strict=True)
    return replace(document, mentions=[replace(m, text=found.text) if found else m for m, found in pairs])


def _explained(prediction: Prediction, expansion: Expansion | None) -> Prediction:
    if expansion is None:
        return prediction
    return Prediction(
        [c._replace(reason=Reason.ABBREVIATION, support=expansion.support) for c in prediction.candidates]
    )
