"""The nouns around an abbreviation."""

from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from normalizers.abbreviations.definitions import JAPANESE
from normalizers.abbreviations.nouns import nouns
from normalizers.abbreviations.short_forms import short_forms
from normalizers.documents import Document, Mention
from normalizers.folding import Span

# In a long document, the characters either side of an abbreviation that are read.
REACH = 3000
# The distance in characters at which a noun counts half: about a clause, in either script.
LATIN_CLAUSE = 60
JAPANESE_CLAUSE = 25

# A document's abbreviations are chosen one after another, mostly over the same text.
_nouns = lru_cache(maxsize=2)(nouns)


class Context(NamedTuple):
    # How often each noun occurs, counting less the further it is from the abbreviation.
    counts: dict[str, float]
    # Where each comes closest to it.
    places: dict[str, Span]


def context_of(key: str, mention: Mention, document: Document) -> Context:
    left = max(0, mention.start - REACH)
    text = document.text[left : mention.end + REACH]
    clause = JAPANESE_CLAUSE if JAPANESE.search(text) else LATIN_CLAUSE
    starts = [start for start, _, _ in short_forms(text, key.__eq__)] or [mention.start - left]
    counts: dict[str, float] = defaultdict(float)
    nearest: dict[str, tuple[int, Span]] = {}
    for word, (start, end) in _nouns(text):
        # The abbreviation itself is common to all of its senses.
        if word.upper() == key:
            continue
        after = bisect_left(starts, start)
        distance = min(abs(start - use) for use in starts[max(0, after - 1) : after + 1])
        counts[word] += 1 / (1 + distance / clause)
        place = distance, (left + start, left + end)
        nearest[word] = min(nearest.get(word, place), place)
    return Context(counts, {word: span for word, (_, span) in nearest.items()})
