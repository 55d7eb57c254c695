"""Senses and documents as bags of TF-IDF weighted nouns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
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
# These bound the work for one sense, however large the corpus.
PROFILE_DOCUMENTS = 50
PROFILE_NAMES = 20
CORPUS_CHARACTERS = 2_000_000


class Profiles:
    """Reads the corpus only when a sense first has to be chosen."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self.of_sense = lru_cache(maxsize=4096)(self._of_sense)
        self._sources = lru_cache(maxsize=4096)(self._find_sources)
        self._words = lru_cache(maxsize=8192)(self._read)

    def bag(self, words: Iterable[str]) -> Bag:
        total = len(self._sample) + 2
        counts = Counter(words).items()
        return _normalised({word: n * log(total / (self._frequencies[word] + 1)) for word, n in counts})

    @cached_property
    def vectors(self) -> "WordVectors":
        from normalizers.abbreviations.vectors import WordVectors

        return WordVectors([self.bag(self._words(position)) for position in self._sample])

    def sources(self, sense: Sense, excluded: frozenset[int]) -> list[int]:
        return [position for position in self._sources(sense) if position not in excluded]

    def _of_sense(self, sense: Sense, excluded: frozenset[int]) -> Bag:
        """The sense's names count as one more document, and are all there is for a sense never seen."""
        weights = Counter(self.bag(noun.word for noun in nouns("\n".join(_names(sense)))))
        for position in self.sources(sense, excluded)[:PROFILE_DOCUMENTS]:
            weights.update(self.bag(self._words(position)))
        return _normalised(dict(weights.most_common(PROFILE_SIZE)))

    def _find_sources(self, sense: Sense) -> list[int]:
        """Documents that use the abbreviation so, are labelled with the concept, or hold one of its names."""
        labelled = self._labelled.get(sense.concept.code, []) if sense.concept else []
        names = set(fold_many(_names(sense)))
        holding = []
        for name in names:
            # Only a document with the name's rarest word can hold it.
            holding += [position for position in self._candidates(name) if name in self._folded[position]]
        sources = dict.fromkeys((*sorted(sense.uses), *labelled, *sorted(holding)))
        return [position for position in sources if not is_bare_term(self._documents[position])]

    def _candidates(self, name: str) -> Iterable[int]:
        if not name.isascii():
            return self._sample
        holders = (self._holders.get(noun.word, []) for noun in nouns(name))
        return min(holders, key=len, default=[])

    def _read(self, position: int) -> list[str]:
        return [noun.word for noun in nouns(self._documents[position].text[:CORPUS_CHARACTERS])]

    @cached_property
    def _sample(self) -> list[int]:
        """Positions of the documents that are searched and counted, spread evenly over a large corpus."""
        positions = [i for i, document in enumerate(self._documents) if not is_bare_term(document)]
        return positions[:: sum(len(self._documents[i].text) for i in positions) // CORPUS_CHARACTERS + 1]

    @cached_property
    def _folded(self) -> dict[int, str]:
        return dict(zip(self._sample, fold_many(self._documents[i].text for i in self._sample), strict=True))

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for position in self._sample:
            for word in set(self._words(position)):
                holders[word].append(position)
        return holders

    @cached_property
    def _frequencies(self) -> Counter[str]:
        return Counter({word: len(positions) for word, positions in self._holders.items()})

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


def _normalised(weights: dict[str, float]) -> Bag:
    total = sum(weights.values())
    return {word: weights[word] / total for word in sorted(weights, key=weights.__getitem__, reverse=True)}
