"""Replacing the abbreviations in a document's mentions with their long forms."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple, Self

from normalizers.abbreviations.context import Context, context_of
from normalizers.abbreviations.definitions import find_definitions, implied_definition, without_definitions
from normalizers.abbreviations.measures import Measure, switched
from normalizers.abbreviations.profiles import Profiles
from normalizers.abbreviations.senses import Inventory, Lexicon, Sense, is_bare_term
from normalizers.abbreviations.short_forms import has_short_form, short_forms
from normalizers.documents import Document, Mention
from normalizers.folding import Span
from normalizers.vocabulary import Vocabulary

RUNNERS_UP = 3
SUPPORTING_WORDS = 3


class Expansion(NamedTuple):
    # The mention, with each abbreviation in it replaced by its long form.
    text: str
    # Whether the document defines them all. Otherwise a sense was guessed.
    defined: bool
    # Spans of the definitions, or of the words that decided a guess.
    support: tuple[Span, ...]
    # The text under the runner-up senses.
    others: tuple[str, ...] = ()


class _Reading(NamedTuple):
    """What one abbreviation means in one document, best first."""

    longs: list[str]
    defined: bool
    support: list[Span]


class Expander:
    """`listed` holds (short form, long form) pairs."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        listed: Sequence[tuple[str, str]] = (),
        measure: Measure = switched,
    ) -> None:
        self.measure = measure
        self._lexicon = Lexicon(vocabulary, listed)
        self.fit([])

    def fit(self, documents: Sequence[Document]) -> Self:
        documents = list(documents)
        self._inventory = Inventory(self._lexicon, documents)
        self._profiles = Profiles(documents)
        self._positions: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for position, document in enumerate(documents):
            for identity in _identities(document):
                self._positions[identity].append(position)
        return self

    def expand(self, document: Document) -> list[Expansion | None]:
        """For each mention, None if it has no abbreviation with a known meaning."""
        wanted = [has_short_form(mention.text) for mention in document.mentions]
        if not any(wanted):
            return [None] * len(wanted)
        definitions = find_definitions(document, self._lexicon.is_term)
        readings: dict[str, _Reading | None] = {
            key: _Reading([item.long], True, [item.span]) for key, item in definitions.items()
        }

        def expansion(mention: Mention) -> Expansion | None:
            def is_known(key: str) -> bool:
                if key not in readings:
                    readings[key] = self._undefined(key, mention, document)
                return readings[key] is not None

            text = without_definitions(mention, definitions)
            found = [
                (start, end, r) for start, end, key in short_forms(text, is_known) if (r := readings[key])
            ]
            if not found:
                return None if text == mention.text else Expansion(text, True, ())
            # A name such as ＭＡＬＴリンパ腫 is best left as the vocabulary spells it.
            is_inside = found[0][:2] != (0, len(text))
            if is_inside and self._lexicon.is_term(text):
                return None
            return _rewritten(text, found)

        return [expansion(m) if has else None for m, has in zip(document.mentions, wanted, strict=True)]

    def senses(self, key: str, document: Document) -> list[Sense]:
        """The senses that are known apart from this document, most frequent first."""
        if key not in self._inventory:
            return []
        own = self._own(document)
        senses = [sense for sense in self._inventory.senses(key) if sense.given or sense.uses - own]
        return sorted(senses, key=lambda sense: -len(sense.uses - own))

    def _own(self, document: Document) -> frozenset[int]:
        return frozenset(i for identity in _identities(document) for i in self._positions.get(identity, ()))

    def _undefined(self, key: str, mention: Mention, document: Document) -> _Reading | None:
        if implied := implied_definition(key, document):
            return _Reading([implied.long], True, [implied.span])
        senses = self.senses(key, document)
        if len(senses) > 1 and not is_bare_term(document):
            context = context_of(key, mention, document)
            if context.counts:
                return self._by_context(senses, context, self._own(document))
        return _Reading([sense.long for sense in senses], False, []) if senses else None

    def _by_context(self, senses: list[Sense], context: Context, own: frozenset[int]) -> _Reading:
        bag = self._profiles.bag(context.counts)
        profiles = {sense: self._profiles.of_sense(sense, own) for sense in senses}

        def standing(sense: Sense) -> tuple[float, int]:
            score = self.measure(profiles[sense], bag, self._profiles) if profiles[sense] else 0
            # Rounding lets frequency, not floating-point noise, decide a tie.
            return round(score, 9), len(self._profiles.sources(sense, own))

        ranked = sorted(senses, key=standing, reverse=True)
        shared = {word: weight * bag[word] for word, weight in profiles[ranked[0]].items() if word in bag}
        deciding = nlargest(SUPPORTING_WORDS, shared, key=shared.__getitem__)
        return _Reading([sense.long for sense in ranked], False, [context.places[word] for word in deciding])


def _identities(document: Document) -> list[tuple[str, ...]]:
    """A document is itself under any id, and is one with its group. A bare term is only ever its own row."""
    itself = ("term", document.id, document.text) if is_bare_term(document) else ("text", document.text)
    return [itself, ("group", document.group)] if document.group else [itself]


def _joined(long: str, rest: str) -> str:
    """Without saying the last word twice, as ＣＭＶ感染症 or "WAS syndrome" would."""
    tail = rest.lstrip(" ")
    for size in range(min(len(long) - 1, len(tail)), 1, -1):
        is_word = not tail[:size].isascii() or (
            long[-size - 1] == " " and not tail[size : size + 1].isalnum()
        )
        if is_word and long[-size:].lower() == tail[:size].lower():
            return long + tail[size:]
    return long + rest


def _rewritten(text: str, found: list[tuple[int, int, _Reading]]) -> Expansion:
    def under(rank: int) -> str:
        result = text
        for start, end, reading in reversed(found):
            long = reading.longs[rank if rank < len(reading.longs) else 0]
            result = result[:start] + _joined(long, result[end:])
        return result

    readings = [reading for _, _, reading in found]
    ranks = min(RUNNERS_UP + 1, max(len(reading.longs) for reading in readings))
    best, *others = dict.fromkeys(map(under, range(ranks)))
    support = sorted({span for reading in readings for span in reading.support})
    return Expansion(best, all(reading.defined for reading in readings), tuple(support), tuple(others))
