"""Search as you type over a vocabulary's names, synonyms, readings and codes."""

import heapq
import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, combinations, islice
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from normalizers.folding import KANJI, SEPARATOR, fold, fold_many
from normalizers.vocabulary import Concept, Vocabulary

MAX_QUERY_LENGTH = 200
# With fewer hits than this, similar names fill the list.
FEW_HITS = 8
MIN_SIMILARITY = 0.4
SIMILAR_KEYS = 60
# How many characters longer than the query a similar name may be.
MAX_ADDED = 5
# A similar name is dropped when it scores under this share of the best one.
SHARE_OF_BEST = 0.7
MAX_CUTS = 40
# Comparing a query with every key is quick up to this many characters of keys.
FULL_SCAN_CHARACTERS = 600_000
SHORTLIST_KEYS = 4000
FOLDED_AT_ONCE = 2000

_ICD10_QUERY = re.compile(r"[a-z][0-9][0-9.]*")
_WORDS = re.compile("[a-z0-9]+|[ァ-ヶー]+|.")
_KANA = re.compile("[ァ-ヶ]")
_KANJI = re.compile(f"[{KANJI}]")
# What an IME shows between two kana: はいg.
_PENDING_ROMAJI = re.compile("(?<=[ぁ-ゖ])[a-zａ-ｚ]{1,2}$")


class Hit(NamedTuple):
    concept: Concept
    # The synonym, reading or code that matched, as written. Empty when the name matched.
    matched: str


class _Keys:
    """Folded keys, shortest first, so that every look-up yields its best hits first and can stop early."""

    def __init__(self, keys: list[str], concepts: list[Concept], written: list[str]) -> None:
        # It needs numpy, which the web process should not wait for when it starts.
        from normalizers.substrings import Substrings

        # Many short sorts, because a sort holds the interpreter's lock and so every other request.
        buckets = defaultdict(list)
        for row, key in enumerate(keys):
            buckets[len(key), key[:1]].append(row)
        self._rows = array("I")
        for bucket in sorted(buckets):
            self._rows.extend(sorted(buckets[bucket], key=keys.__getitem__))
        self._concepts, self._written = concepts, written
        self._keys = [keys[row] for row in self._rows]
        self._characters = sum((length + 1) * len(rows) for (length, _), rows in buckets.items())
        self.containing = Substrings(self._keys).containing
        self._by_length = {
            length: (bisect_left(self._keys, length, key=len), bisect_right(self._keys, length, key=len))
            for length in sorted({length for length, _ in buckets})
        }

    def hits(self, indexes: Iterable[int]) -> Iterator[Hit]:
        for index in indexes:
            row = self._rows[index]
            concept, written = self._concepts[row], self._written[row]
            yield Hit(concept, "" if written == concept.name else written)

    def _starting_with(self, query: str, length: int) -> range:
        low, high = self._by_length.get(length, (0, 0))
        first = bisect_left(self._keys, query, low, high)
        return range(first, bisect_right(self._keys, query + "\U0010ffff", first, high))

    def equal(self, query: str) -> Iterable[int]:
        return self._starting_with(query, len(query))

    def prefixed(self, query: str) -> Iterator[int]:
        for length in self._by_length:
            if length > len(query):
                yield from self._starting_with(query, length)

    def similar(self, query: str) -> list[tuple[float, Hit]]:
        choices: list[str] | dict[int, str]
        if self._characters > FULL_SCAN_CHARACTERS:
            choices = {index: self._keys[index] for index in self._shortlist(query)}
        else:
            choices = self._keys[: bisect_right(self._keys, len(query) + MAX_ADDED, key=len)]
        found = process.extract(
            query,
            choices,
            scorer=Indel.normalized_similarity,
            score_cutoff=MIN_SIMILARITY,
            limit=SIMILAR_KEYS,
        )
        similarity = {index: score for _, score, index in found}
        # A whole name inside a long mention counts, however little of the mention it is.
        for index in self._inside(query):
            similarity.setdefault(index, Indel.normalized_similarity(query, self._keys[index]))
        scores = [score + _likeness(query, self._keys[index]) for index, score in similarity.items()]
        return list(zip(scores, self.hits(similarity), strict=True))

    def _inside(self, query: str) -> Iterator[int]:
        """Keys that are a stretch of the query, without cutting a Latin word or a run of kana."""
        cuts = [0, *(word.end() for word in _WORDS.finditer(query))][-MAX_CUTS:]
        for start, end in combinations(cuts, 2):
            if end - start > 1:
                yield from self.equal(query[start:end])

    def _shortlist(self, query: str) -> Iterator[int]:
        """Keys that share the query's start or its end: a typo spares one of them."""
        size = max(1, min(len(query) // 2, 5))
        lengths = sorted(self._by_length, key=lambda length: abs(length - len(query)))
        same_start = chain.from_iterable(self._starting_with(query[:size], length) for length in lengths)
        yield from islice(same_start, SHORTLIST_KEYS)
        yield from islice(self.containing(query[-size:]), SHORTLIST_KEYS)


def _likeness(query: str, key: str) -> float:
    """What order-bound similarity misses: 上葉肺腺癌 adds nothing to 右肺上葉腺癌, and ends as it does."""
    covered = sum(character in query for character in key) / len(key)
    return covered / 2 + (0.1 if key[-1] == query[-1] else 0)


def fold_in_batches(texts: list[str], *, spellings: bool = True) -> list[str]:
    """Other threads run between batches. A text that folding leaves as it is stays one object."""
    folded: list[str] = []
    for first in range(0, len(texts), FOLDED_AT_ONCE):
        batch = texts[first : first + FOLDED_AT_ONCE]
        pairs = zip(batch, fold_many(batch, spellings=spellings), strict=True)
        folded += [text if text == key else key for text, key in pairs]
    return folded


def _name_keys(concepts: list[Concept]) -> _Keys:
    owners = concepts + [concept for concept in concepts for _ in concept.synonyms]
    owners += [concept for concept in concepts for _ in concept.search_terms]
    written = [concept.name for concept in concepts]
    written += [synonym for concept in concepts for synonym in concept.synonyms]
    written += [term for concept in concepts for term in concept.search_terms]
    keys = fold_in_batches(written)
    # A name is also kept as it is spelled, so that half of a respelled word (胆の) finds it.
    for row, literal in enumerate(fold_in_batches(written, spellings=False)):
        if literal != keys[row]:
            keys.append(literal)
            owners.append(owners[row])
            written.append(written[row])
    return _Keys(keys, owners, written)


def _reading_keys(concepts: list[Concept]) -> _Keys:
    owners = [concept for concept in concepts for _ in concept.readings]
    written = [reading for concept in concepts for reading in concept.readings]
    return _Keys(fold_in_batches(written, spellings=False), owners, written)


class SearchIndex:
    """Never changes once built, so threads can share it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._names = _name_keys(vocabulary.concepts)
        self._readings = _reading_keys(vocabulary.concepts)
        self._codes = sorted(vocabulary.positions, key=str.lower)
        by_icd10 = defaultdict(list)
        for concept in vocabulary:
            for code in concept.icd10:
                by_icd10[code].append(concept)
        self._by_icd10 = {
            code: sorted(concepts, key=lambda concept: (len(concept.name), concept.code))
            for code, concepts in by_icd10.items()
        }
        self._icd10_codes = sorted(by_icd10, key=_plain_icd10)

    def search(self, query: str, limit: int = 30) -> list[Hit]:
        """Distinct concepts: exact matches, then prefixes, then substrings, then similar names."""
        query = query[:MAX_QUERY_LENGTH].replace(SEPARATOR, " ").strip()
        literal = fold(query, spellings=False)
        if not literal or limit <= 0:
            return []
        found: dict[str, Hit] = {}
        _collect(found, self._matches(query), limit)
        if not found and (typed := _PENDING_ROMAJI.sub("", query)) != query:
            _collect(found, self._matches(typed), limit)
        is_code = literal.isdigit() or _ICD10_QUERY.fullmatch(literal) or self._vocabulary.get(query)
        if len(found) < min(FEW_HITS, limit) and len(literal) > 1 and not is_code:
            _collect(found, self._similar(query, by_reading=not found), limit)
        return list(found.values())

    def _spellings(self, query: str) -> list[tuple[_Keys, str, bool]]:
        """Where to look, for which folded form of the query, and whether that form is respelled."""
        respelled, literal = fold(query), fold(query, spellings=False)
        places = [(self._names, respelled, True)]
        if literal != respelled:
            places.append((self._names, literal, False))
        if _KANA.search(literal) and not _KANJI.search(literal):
            places.append((self._readings, literal, False))
        return places

    def _matches(self, query: str) -> Iterator[Hit]:
        places = self._spellings(query)
        code = fold(query, spellings=False)
        for keys, folded, _ in places:
            yield from keys.hits(keys.equal(folded))
        # Two characters are more often the start of a name (C3腎症, 18トリソミー) than of a code.
        if len(code) > 2:
            yield from self._code_matches(code)
        for keys, folded, _ in places:
            yield from keys.hits(keys.prefixed(folded))
        for keys, folded, _ in places:
            yield from keys.hits(keys.containing(folded))
        if len(words := query.split()) > 1:
            for keys, _, spellings in places:
                yield from keys.hits(keys.containing(*fold_many(words, spellings=spellings)))
        if len(code) <= 2:
            yield from self._code_matches(code)

    def _code_matches(self, query: str) -> Iterator[Hit]:
        """The concept with this code, then those under this ICD-10 code, then codes that start so."""
        for code in islice(_with_prefix(self._codes, query, str.lower), 1):
            if code.lower() == query:
                yield self._code_hit(code)
        if _ICD10_QUERY.fullmatch(query):
            yield from self._icd10_matches(_plain_icd10(query))
        yield from map(self._code_hit, _with_prefix(self._codes, query, str.lower))

    def _code_hit(self, code: str) -> Hit:
        return Hit(self._vocabulary.concepts[self._vocabulary.positions[code]], code)

    def _icd10_matches(self, query: str) -> Iterator[Hit]:
        def rows(code: str) -> Iterator[tuple[bool, int, str, Concept]]:
            is_longer = _plain_icd10(code) != query
            return ((is_longer, len(concept.name), code, concept) for concept in self._by_icd10[code])

        merged = heapq.merge(*map(rows, _with_prefix(self._icd10_codes, query, _plain_icd10)))
        return (Hit(concept, code) for _, _, code, concept in merged)

    def _similar(self, query: str, *, by_reading: bool) -> Iterator[Hit]:
        """Names that only sound alike are noise, unless the query is a mistyped reading."""
        scored = []
        for keys, folded, _ in self._spellings(query):
            if by_reading or keys is self._names:
                scored += keys.similar(folded)
        scored.sort(key=lambda pair: -pair[0])
        return (hit for score, hit in scored if score >= SHARE_OF_BEST * scored[0][0])


def _plain_icd10(code: str) -> str:
    return code.lower().replace(".", "")


def _with_prefix(codes: list[str], prefix: str, key: Callable[[str], str]) -> Iterator[str]:
    first = bisect_left(codes, prefix, key=key)
    return map(codes.__getitem__, range(first, bisect_right(codes, prefix + "\U0010ffff", first, key=key)))


def _collect(found: dict[str, Hit], hits: Iterable[Hit], limit: int) -> None:
    for hit in hits:
        found.setdefault(hit.concept.code, hit)
        if len(found) >= limit:
            return
