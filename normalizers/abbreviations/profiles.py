"""Senses and documents as bags of TF-IDF weighted nouns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from math import log
from typing import TYPE_CHECKING

from normalizers.abbreviations.nouns import nouns
from normalizers.abbreviations.senses import Sense, is_bare_term
from normalizers.abbreviations.short_forms import whole_key
from normalizers.documents import Document
from normalizers.folding import fold_many

if TYPE_CHECKING:
    from normalizers.abbreviations.vectors import WordVectors

# Weights that sum to 1, heaviest first.
Bag = dict[str, float]

PROFILE_SIZE = 30
# A sense with fewer documents than this is topped up with those that share words with its names.
FEW_DOCUMENTS = 5
# What a sense's names, and such a related document, weigh against a document of its own.
NAMES_SHARE = 2.0
RELATED_SHARE = 0.5
# These bound the work for one sense, however large the corpus.
PROFILE_DOCUMENTS = 50
PROFILE_NAMES = 20
DOCUMENT_CHARACTERS = 50_000
CORPUS_CHARACTERS = 2_000_000


class Profiles:
    """Reads the corpus only when a sense first has to be chosen."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self.of_sense = lru_cache(maxsize=4096)(self._of_sense)
        self._sources = lru_cache(maxsize=4096)(self._find_sources)
        self._words = lru_cache(maxsize=None)(self._read)
        self._bags = lru_cache(maxsize=None)(lambda position: self.bag(self._words(position)))

    def bag(self, counts: Mapping[str, float]) -> Bag:
        total = len(self._sample) + 2
        holders = self._holders
        return normalised({w: n * log(total / (len(holders.get(w, ())) + 1)) for w, n in counts.items()})

    @cached_property
    def vectors(self) -> "WordVectors":
        from normalizers.abbreviations.vectors import WordVectors

        return WordVectors([self._bags(position) for position in self._sample])

    def sources(self, sense: Sense, excluded: frozenset[int]) -> list[int]:
        return [position for position in self._sources(sense) if position not in excluded]

    def _of_sense(self, sense: Sense, excluded: frozenset[int]) -> Bag:
        names = self.bag(Counter(noun.word for noun in nouns("\n".join(_names(sense)))))
        shares = dict.fromkeys(self.sources(sense, excluded)[:PROFILE_DOCUMENTS], 1.0)
        if len(shares) < FEW_DOCUMENTS:
            related = self._search(names, FEW_DOCUMENTS - len(shares), excluded.union(shares))
            shares |= dict.fromkeys(related, RELATED_SHARE)
        weights: dict[str, float] = defaultdict(float)
        for bag, share in ((names, NAMES_SHARE), *((self._bags(i), share) for i, share in shares.items())):
            for word, weight in bag.items():
                weights[word] += share * weight
        return normalised(weights, PROFILE_SIZE)

    def _search(self, query: Bag, count: int, excluded: frozenset[int]) -> list[int]:
        """The corpus stands in for the web, which the study searched for each sense's name."""
        scores: dict[int, float] = defaultdict(float)
        for word, weight in query.items():
            for position in self._holders.get(word, ()):
                if position not in excluded:
                    scores[position] += weight * self._bags(position)[word] ** 0.5
        return nlargest(count, scores, key=scores.__getitem__)

    def _find_sources(self, sense: Sense) -> list[int]:
        """Documents that use the abbreviation so, are labelled with the concept, or hold one of its names."""
        labelled = self._labelled.get(sense.concept.code, []) if sense.concept else []
        holding = []
        for name in set(fold_many(_names(sense))):
            # Only a document with the name's rarest word can hold it.
            holding += [position for position in self._candidates(name) if name in self._folded[position]]
        sources = dict.fromkeys((*sorted(sense.uses), *labelled, *sorted(holding)))
        return [position for position in sources if not is_bare_term(self._documents[position])]

    def _candidates(self, name: str) -> Iterable[int]:
        if not name.isascii():
            return self._sample
        holders = (self._holders.get(noun.word, []) for noun in nouns(name))
        return min(holders, key=len, default=[])

    def _read(self, position: int) -> Counter[str]:
        return Counter(noun.word for noun in nouns(self._documents[position].text[:DOCUMENT_CHARACTERS]))

    @cached_property
    def _sample(self) -> list[int]:
        """Positions of the documents that are searched and counted, spread evenly over a large corpus."""
        positions = [i for i, document in enumerate(self._documents) if not is_bare_term(document)]
        size = sum(min(len(self._documents[i].text), DOCUMENT_CHARACTERS) for i in positions)
        return positions[:: size // CORPUS_CHARACTERS + 1]

    @cached_property
    def _folded(self) -> dict[int, str]:
        texts = (self._documents[i].text[:DOCUMENT_CHARACTERS] for i in self._sample)
        return dict(zip(self._sample, fold_many(texts), strict=True))

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for position in self._sample:
            for word in self._words(position):
                holders[word].append(position)
        return holders

    @cached_property
    def _labelled(self) -> dict[str, list[int]]:
        labelled = defaultdict(list)
        for position, document in enumerate(self._documents):
            for code in {code for mention in document.mentions for code in mention.concepts or ()}:
                labelled[code].append(position)
        return labelled


def _names(sense: Sense) -> list[str]:
    synonyms = sense.concept.synonyms if sense.concept else ()
    return [name for name in (sense.long, *synonyms) if not whole_key(name)][:PROFILE_NAMES]


def normalised(weights: Mapping[str, float], size: int | None = None) -> Bag:
    heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:size]
    total = sum(weights[word] for word in heaviest)
    return {word: weights[word] / total for word in heaviest}
