"""The interface that every linking method has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self

from normalizers.documents import Document
from normalizers.vocabulary import Vocabulary


class Candidate(NamedTuple):
    code: str
    score: float


class Linker(ABC):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @abstractmethod
    def fit(self, documents: Sequence[Document]) -> Self:
        """Learn from labelled mentions, in place of anything learned before. Optional.

        The caller keeps the documents to be predicted, and their groups, out of `documents`.
        """

    @abstractmethod
    def predict(self, documents: Sequence[Document], top: int = 10) -> list[list[list[Candidate]]]:
        """For each document and each of its mentions, at most `top` distinct concepts, best first."""
