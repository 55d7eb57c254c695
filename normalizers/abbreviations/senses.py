"""What each abbreviation may stand for, by the vocabulary, an uploaded list and a corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from normalizers.abbreviations.definitions import find_definitions
from normalizers.abbreviations.short_forms import whole_key
from normalizers.documents import Document, Mention
from normalizers.folding import fold, fold_many
from normalizers.vocabulary import Concept, Vocabulary


@dataclass(eq=False, slots=True)
class Sense:
    long: str
    # Where the sense is a concept. All long forms of one concept are one sense.
    concept: Concept | None
    # Given by the vocabulary or the list, and so independent of any document.
    given: bool = False
    # Positions of the corpus documents that use the abbreviation in this sense.
    uses: set[int] = field(default_factory=set)


class Lexicon:
    """What does not depend on the corpus. Each part is built when it is first needed."""

    def __init__(self, vocabulary: Vocabulary, listed: Sequence[tuple[str, str]]) -> None:
        self.vocabulary = vocabulary
        self._listed = listed

    @cached_property
    def _concepts(self) -> dict[str, Concept]:
        entries = [(synonym, concept) for concept in self.vocabulary for synonym in concept.synonyms]
        # Written last, so that a name wins over another concept's synonym.
        entries += [(concept.name, concept) for concept in self.vocabulary]
        terms = fold_many(term for term, _ in entries)
        return {term: concept for term, (_, concept) in zip(terms, entries, strict=True)}

    def concept(self, name: str) -> Concept | None:
        return self._concepts.get(fold(name))

    def is_term(self, name: str) -> bool:
        return fold(name) in self._concepts

    @cached_property
    def given(self) -> dict[str, list[tuple[str, Concept | None]]]:
        """Long forms by key: the list's first, which therefore win a tie."""
        given: dict[str, list[tuple[str, Concept | None]]] = defaultdict(list)
        for short, long in self._listed:
            if key := whole_key(short.strip()):
                given[key].append((long.strip(), None))
        for concept in self.vocabulary:
            for term in (concept.name, *concept.synonyms):
                if key := whole_key(term):
                    given[key].append((concept.name, concept))
        return dict(given)

    def gold(self, mention: Mention) -> Concept | None:
        concepts = mention.concepts or ()
        return self.vocabulary.get(concepts[0]) if len(concepts) == 1 else None


class Inventory:
    def __init__(self, lexicon: Lexicon, documents: Sequence[Document]) -> None:
        self._lexicon = lexicon
        self._uses: dict[str, list[tuple[str, Concept | None, int]]] = defaultdict(list)
        self._senses: dict[str, list[Sense]] = {}
        for position, document in enumerate(documents):
            for key, long, concept in self._used_in(document):
                self._uses[key].append((long, concept, position))

    def __contains__(self, key: str) -> bool:
        return key in self._uses or key in self._lexicon.given

    def senses(self, key: str) -> list[Sense]:
        if key not in self._senses:
            merged: dict[str, Sense] = {}
            given = [(long, concept, None) for long, concept in self._lexicon.given.get(key, ())]
            for long, known, position in (*given, *self._uses.get(key, ())):
                concept = known or self._lexicon.concept(long)
                # A code, a number or another abbreviation explains nothing, unless a concept is so named.
                if not concept and (whole_key(long) or not any(map(str.isalpha, long))):
                    continue
                identity = concept.code if concept else fold(long).replace("-", " ").removesuffix("s")
                sense = merged.setdefault(identity, Sense(concept.name if concept else long, concept))
                if position is None:
                    sense.given = True
                else:
                    sense.uses.add(position)
            self._senses[key] = list(merged.values())
        return self._senses[key]

    def _used_in(self, document: Document) -> Iterator[tuple[str, str, Concept | None]]:
        labelled = set()
        for mention in document.mentions:
            if (key := whole_key(mention.text)) and (concept := self._lexicon.gold(mention)):
                labelled.add(key)
                yield key, concept.name, concept
        if not is_bare_term(document):
            for key, definition in find_definitions(document, self._lexicon.is_term).items():
                if key not in labelled:
                    golds = (self._lexicon.gold(m) for m in document.mentions if m.text == definition.long)
                    yield key, definition.long, next(golds, None)


def is_bare_term(document: Document) -> bool:
    return len(document.mentions) == 1 and document.mentions[0].text == document.text.strip()
