"""The interface that every linking method has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from normalizers.documents import Answer, Document
from normalizers.vocabulary import Vocabulary


class Reason(StrEnum):
    """The main ground for a candidate."""

    EXACT = "exact"  # a name or synonym is the mention
    SIMILAR = "similar"  # a name or synonym is like the mention
    READING = "reading"  # they sound alike
    ABBREVIATION = "abbreviation"  # it fits the mention's long form
    CONTEXT = "context"  # the words around the mention supply the rest of the name
    OTHER_MENTION = "other_mention"  # another mention in the document names it
    EXAMPLE = "example"  # a similar mention was labelled with it
    SIMILAR_DOCUMENT = "similar_document"  # a similar document was labelled with it
    PART = "part"  # it fits one part of a composite mention


class Candidate(NamedTuple):
    code: str
    score: float
    # Filled in when a prediction is asked to explain itself.
    reason: Reason = Reason.SIMILAR
    # Spans of the document, outside the mention, that speak for it.
    support: tuple[tuple[int, int], ...] = ()


class Prediction(NamedTuple):
    # Distinct concepts, best first.
    candidates: list[Candidate]
    # The chance that the answer is NIL. Only a method whose scores are chances gives one.
    nil: float | None = None
    # For a composite mention, the concept of each part.
    parts: Answer = ()


class Linker(ABC):
    """`abbreviations` are (short form, long form) pairs, for the methods that expand abbreviations."""

    def __init__(self, vocabulary: Vocabulary, abbreviations: Sequence[tuple[str, str]] = ()) -> None:
        self.vocabulary = vocabulary
        self.abbreviations = abbreviations

    @abstractmethod
    def fit(self, documents: Sequence[Document]) -> Self:
        """Learn from labelled mentions, in place of anything learned before. Optional.

        The caller keeps the documents to be predicted, and their groups, out of `documents`. A term with
        no context is a document that holds nothing else: see `Document.of_term`.
        """

    @abstractmethod
    def predict(
        self, documents: Sequence[Document], top: int = 10, *, explain: bool = False
    ) -> list[list[Prediction]]:
        """For each document, a prediction for each mention, with at most `top` candidates."""

    def weights(self) -> bytes:
        """What `fit` spent its time on, as plain data."""
        return b""

    def restore(self, documents: Sequence[Document], weights: bytes) -> Self:
        """The same as `fit(documents)`, but quicker, given the `weights` of an earlier such fit."""
        return self.fit(documents)
