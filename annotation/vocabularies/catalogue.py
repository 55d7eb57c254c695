"""Editions in memory, ready to look up, search and browse."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TypedDict

from django.utils.translation import get_language

from annotation.vocabularies.models import Edition, EditionContent
from annotation.vocabularies.titles import titles_of
from normalizers.documents import Answer, answer_from_key
from normalizers.editions import likely_successors
from normalizers.errors import InputError
from normalizers.hierarchy import Hierarchy
from normalizers.icd10 import NO_TITLES
from normalizers.search import SearchIndex
from normalizers.vocabulary import Concept, Vocabulary

EDITIONS_KEPT = 4


class ConceptCard(TypedDict):
    code: str
    name: str
    icd10: list[str]
    # (code, title) steps, from the chapter or root down.
    path: list[tuple[str, str]]


class Catalogue:
    def __init__(self, vocabulary: Vocabulary, edition_id: int | None = None) -> None:
        self.vocabulary = vocabulary
        self._edition_id = edition_id
        self._successors: dict[str, list[str]] = {}
        self._index: SearchIndex | None = None
        self._indexing = threading.Lock()

    @property
    def index(self) -> SearchIndex:
        # Each key typed is a request, and each would otherwise build its own copy.
        with self._indexing:
            if self._index is None:
                self._index = SearchIndex(self.vocabulary)
            return self._index

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.vocabulary)

    @cached_property
    def _retired(self) -> dict[str, dict[int, Concept]]:
        """The codes that only earlier editions have, each with its concept in those, oldest first."""
        found: dict[str, dict[int, Concept]] = {}
        if self._edition_id is not None:
            earlier = Edition.objects.filter(vocabulary__editions=self._edition_id, pk__lt=self._edition_id)
            for pk in earlier.order_by("id").values_list("id", flat=True):
                old = _stored_vocabulary(pk)
                for code in old.positions.keys() - self.vocabulary.positions.keys():
                    found.setdefault(code, {})[pk] = old.concepts[old.positions[code]]
        return found

    def name(self, code: str, given_in: int | None = None) -> str:
        """A retired code has the name that it had in the edition `given_in`, or else its last one."""
        if concept := self.vocabulary.get(code):
            return concept.name
        former = self._retired.get(code)
        return former.get(given_in or 0, former[max(former)]).name if former else code

    def retired_in(self, keys: str) -> list[str]:
        """The codes that this edition lacks, among answer keys that are one to a line."""
        codes = (code for key in keys.split("\n") if key for code in answer_from_key(key))
        return [code for code in dict.fromkeys(codes) if code not in self.vocabulary.positions]

    def successors(self, code: str) -> list[str]:
        """The codes that are likely to replace a retired one, the best first."""
        if code not in self._successors and (former := self._retired.get(code)):
            last = max(former)
            found = likely_successors(former[last], catalogue(last).vocabulary, self.vocabulary, self.index)
            self._successors[code] = [concept.code for concept in found]
        return self._successors.get(code, [])

    def resolve(self, codes: Sequence[str]) -> Answer:
        """As the vocabulary does, but a retired code is refused by name."""
        for code in codes:
            if self.vocabulary.find(code) is None and code in self._retired:
                raise InputError(
                    "{name} ({code}) has been retired from the vocabulary. Choose another concept.",
                    name=self.name(code),
                    code=code,
                )
        return self.vocabulary.resolve(codes)

    def card(self, code: str, given_in: int | None = None) -> ConceptCard:
        """A concept as pages and the API show it."""
        concept = self.vocabulary.get(code)
        if concept is None:
            return {"code": code, "name": self.name(code, given_in), "icd10": [], "path": []}
        titles = titles_of(self._edition_id) if self._edition_id and concept.icd10 else NO_TITLES
        path = self.hierarchy.path(concept.code, get_language() or "ja", titles)
        return {"code": concept.code, "name": concept.name, "icd10": list(concept.icd10), "path": path}


_loading: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def catalogue(edition_id: int) -> Catalogue:
    # An edition's lock keeps simultaneous first requests from each unpacking their own copy.
    with _loading[edition_id]:
        return load_catalogue(edition_id)


@lru_cache(maxsize=EDITIONS_KEPT)
def load_catalogue(edition_id: int) -> Catalogue:
    return Catalogue(_stored_vocabulary(edition_id), edition_id)


def _stored_vocabulary(edition_id: int) -> Vocabulary:
    return Vocabulary.from_bytes(bytes(EditionContent.objects.get(pk=edition_id).packed))
