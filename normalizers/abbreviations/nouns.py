"""The nouns of a Japanese or English text."""

import re
from functools import lru_cache
from typing import NamedTuple

from normalizers.abbreviations.definitions import JAPANESE
from normalizers.abbreviations.short_forms import narrow
from normalizers.folding import Span
from normalizers.words import morphemes

_LATIN_WORD = re.compile("[A-Za-z][A-Za-z0-9]+")
_VERB_OR_ADVERB = re.compile("[a-z]{3,}(?:ed|ly(?<!aly))")
_PLURAL = re.compile("(?<=[a-z]{2}[^isu])s$")


class Noun(NamedTuple):
    word: str
    span: Span


@lru_cache(maxsize=65536)
def _latin_noun(word: str) -> str:
    """With no English tagger, a noun is any word but a stop word, a participle or an adverb."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    word = word.lower()
    return "" if word in ENGLISH_STOP_WORDS or _VERB_OR_ADVERB.fullmatch(word) else _PLURAL.sub("", word)


def nouns(text: str) -> list[Noun]:
    latin = _LATIN_WORD.finditer(narrow(text))
    found = [Noun(word, match.span()) for match in latin if (word := _latin_noun(match[0]))]
    if JAPANESE.search(text):
        end = 0
        for morpheme in morphemes(text):
            surface = morpheme.raw_surface()
            start, end = end, end + len(surface)
            kind, subkind, *_ = morpheme.part_of_speech()
            if kind == "名詞" and subkind != "数詞" and JAPANESE.search(surface):
                found.append(Noun(morpheme.normalized_form(), (start, end)))
        found.sort(key=lambda noun: noun.span)
    return found
