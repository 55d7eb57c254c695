"""Replacing the abbreviations in a document's mentions with their long forms."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

from normalizers.abbreviations.definitions import find_definitions, implied_definition
from normalizers.abbreviations.short_forms import has_short_form, short_forms
from normalizers.documents import Document
from normalizers.folding import Span, fold, fold_many
from normalizers.vocabulary import Vocabulary


class Expansion(NamedTuple):
    text: str
    defined: bool
    support: tuple[Span, ...]
    others: tuple[str, ...] = ()


class Expander:
    def __init__(self, vocabulary: Vocabulary, listed: Sequence[tuple[str, str]] = ()) -> None:
        self.vocabulary = vocabulary

    @cached_property
    def _terms(self) -> set[str]:
        return set(fold_many(name for c in self.vocabulary for name in (c.name, *c.synonyms)))

    def fit(self, documents: Sequence[Document]) -> Self:
        return self

    def expand(self, document: Document) -> list[Expansion | None]:
        if not any(has_short_form(mention.text) for mention in document.mentions):
            return [None] * len(document.mentions)
        found = find_definitions(document, lambda name: fold(name) in self._terms)
        expansions: list[Expansion | None] = []
        for mention in document.mentions:
            text, support = mention.text, []
            for start, end, key in reversed(list(short_forms(text, bool))):
                if definition := found.get(key) or implied_definition(key, document):
                    text = text[:start] + definition.long + text[end:]
                    support.append(definition.span)
            expansions.append(Expansion(text, True, tuple(support)) if support else None)
        return expansions
