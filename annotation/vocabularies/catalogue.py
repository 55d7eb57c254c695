"""Editions in memory, ready to look up, search and browse."""

import threading
from functools import cached_property, lru_cache
from typing import TypedDict

from django.utils.translation import get_language

from annotation.vocabularies.models import EditionContent
from normalizers.hierarchy import Hierarchy
from normalizers.search import SearchIndex
from normalizers.vocabulary import Vocabulary

EDITIONS_KEPT = 4


class ConceptCard(TypedDict):
    code: str
    name: str
    icd10: list[str]
    # (code, title) steps, from the chapter or root down.
    path: list[tuple[str, str]]


class Catalogue:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.vocabulary)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.vocabulary)

    def name(self, code: str) -> str:
        """A code that this edition lacks stands for itself."""
        concept = self.vocabulary.get(code)
        return concept.name if concept else code

    def card(self, code: str) -> ConceptCard:
        """A concept as pages and the API show it."""
        concept = self.vocabulary.get(code)
        if concept is None:
            return {"code": code, "name": code, "icd10": [], "path": []}
        path = self.hierarchy.path(concept.code, get_language() or "ja")
        return {"code": concept.code, "name": concept.name, "icd10": list(concept.icd10), "path": path}


_loading = threading.Lock()


def catalogue(edition_id: int) -> Catalogue:
    # The lock keeps simultaneous first requests from each unpacking their own copy.
    with _loading:
        return load_catalogue(edition_id)


@lru_cache(maxsize=EDITIONS_KEPT)
def load_catalogue(edition_id: int) -> Catalogue:
    return Catalogue(Vocabulary.from_bytes(bytes(EditionContent.objects.get(pk=edition_id).packed)))
