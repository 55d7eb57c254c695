"""A vocabulary's ICD-10 titles. Another process may replace them, so each request asks once which apply."""

from contextlib import suppress
from functools import lru_cache

import orjson

from annotation.vocabularies.models import Icd10Titles
from annotation.vocabularies.serving import current
from normalizers.icd10 import NO_TITLES, Titles

TABLES_KEPT = 4


def titles_of(edition_id: int) -> Titles:
    known = {} if current.titles is None else current.titles
    while edition_id not in known:
        stored = Icd10Titles.objects.filter(vocabulary__editions=edition_id)
        checksum = stored.values_list("checksum", flat=True).first()
        # They may be replaced between the two queries.
        with suppress(IndexError):
            known[edition_id] = _titles(checksum) if checksum else NO_TITLES
    return known[edition_id]


@lru_cache(maxsize=TABLES_KEPT)
def _titles(checksum: str) -> Titles:
    packed = Icd10Titles.objects.filter(checksum=checksum).values_list("packed", flat=True)[0]
    return Titles(orjson.loads(packed))
