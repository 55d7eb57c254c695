"""The dictionaries and abbreviation lists that a project sees, and search that knows them."""

import threading
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import orjson
from django.db.models import Q, QuerySet

from annotation.common.caches import text_cache
from annotation.corpus.models import Project, TermList
from annotation.vocabularies.catalogue import Catalogue
from normalizers.documents import Answer
from normalizers.search import SearchIndex
from normalizers.vocabulary import Vocabulary

INDEXES_KEPT = 4


def term_lists_of(project: Project) -> QuerySet[TermList]:
    """Those of the project's vocabulary, and its own."""
    shared = Q(project=None, vocabulary__editions=project.edition_id)
    visible = TermList.objects.filter(shared | Q(project=project)).values("pk")
    return TermList.objects.filter(pk__in=visible).defer("packed").order_by("id")


def _entries(kind: TermList.Kind, checksums: Iterable[str]) -> Iterator[Any]:
    for checksum in checksums:
        stored = TermList.objects.filter(kind=kind, checksum=checksum).values_list("packed", flat=True)
        for packed in stored[:1]:
            yield from orjson.loads(zlib.decompress(packed))


def abbreviations_in(checksums: Iterable[str]) -> list[tuple[str, str]]:
    return list(dict.fromkeys(map(tuple, _entries(TermList.Kind.ABBREVIATIONS, checksums))))


def terms_in(checksums: Iterable[str], vocabulary: Vocabulary) -> list[tuple[str, Answer]]:
    """A dictionary outlives editions, so the terms of concepts that this one lacks are left out."""
    return list(
        dict.fromkeys(
            (text, vocabulary.resolve(codes))
            for text, codes in _entries(TermList.Kind.DICTIONARY, checksums)
            if all(map(vocabulary.get, codes))
        )
    )


_building = threading.Lock()


def search_index(project: Project) -> SearchIndex:
    dictionaries = term_lists_of(project).filter(kind=TermList.Kind.DICTIONARY)
    checksums = tuple(dictionaries.values_list("checksum", flat=True))
    if not checksums:
        return project.catalogue.index
    # Each key typed is a request, and each would otherwise build its own copy.
    with _building:
        return _index_with(project.catalogue, checksums)


@text_cache(maxsize=INDEXES_KEPT)
def _index_with(catalogue: Catalogue, checksums: tuple[str, ...]) -> SearchIndex:
    added = defaultdict(list)
    for text, answer in terms_in(checksums, catalogue.vocabulary):
        for code in answer:
            added[code].append(text)
    concepts = (
        concept._replace(synonyms=(*concept.synonyms, *added[concept.code]))
        if concept.code in added
        else concept
        for concept in catalogue.vocabulary
    )
    return SearchIndex(Vocabulary(concepts))
