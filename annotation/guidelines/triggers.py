"""Which rules a mention calls up. Pure functions over plain data."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from normalizers.folding import Span, fold, fold_many

# A full stop inside a number, or one with no space after it, ends nothing.
_SENTENCE_END = re.compile(r"[。｡！？!?\r\n]|(?<!\d)．|．(?!\d)|\.(?=\s)")


@dataclass(frozen=True)
class Triggers:
    """Any value of a kind will do, and every kind that has values must match."""

    words: Sequence[str] = ()
    nearby: Sequence[str] = ()
    sources: Sequence[str] = ()
    concepts: Sequence[str] = ()

    def __bool__(self) -> bool:
        return any((self.words, self.nearby, self.sources, self.concepts))


def triggered(
    rules: Mapping[int, Triggers],
    text: str,
    source: str,
    spans: Sequence[Span],
    candidate_codes: Sequence[Sequence[str]],
) -> list[list[int]]:
    """For each span, the numbers of the rules that it triggers."""
    mentions = fold_many(text[start:end] for start, end in spans)
    needs_sentences = any(triggers.nearby for triggers in rules.values())
    sentences = folded_sentences(text, spans) if needs_sentences else mentions
    found: list[list[int]] = [[] for _ in spans]
    for number, triggers in rules.items():
        if triggers.sources and fold(source) not in fold_many(triggers.sources):
            continue
        in_mention, in_sentence = cache(word_finder(triggers.words)), cache(word_finder(triggers.nearby))
        concepts = set(triggers.concepts)
        for numbers, mention, sentence, codes in zip(
            found, mentions, sentences, candidate_codes, strict=True
        ):
            if (
                in_mention(mention)
                and in_sentence(sentence)
                and not (concepts and concepts.isdisjoint(codes))
            ):
                numbers.append(number)
    return found


def sentence_spans(text: str, spans: Sequence[Span]) -> list[Span]:
    edges = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [(edges[bisect_right(edges, start) - 1], edges[bisect_left(edges, end)]) for start, end in spans]


def folded_sentences(text: str, spans: Sequence[Span]) -> list[str]:
    around = sentence_spans(text, spans)
    distinct = list(set(around))
    folded = dict(zip(distinct, fold_many(text[start:end] for start, end in distinct), strict=True))
    return [folded[span] for span in around]


def word_finder(words: Sequence[str]) -> Callable[[str], bool]:
    if not words:
        return lambda _: True
    pattern = re.compile("|".join(map(_whole_word, fold_many(words))))
    return lambda folded: pattern.search(folded) is not None


def _whole_word(word: str) -> str:
    """Latin letters match as a whole word, or "AS" would be found in "gastric"."""
    # Looking behind after the word lets the search skip ahead to its first letter, which is much faster.
    before = f"(?<![a-z]{re.escape(word)})" if "a" <= word[:1] <= "z" else ""
    after = "(?![a-z])" if "a" <= word[-1:] <= "z" else ""
    return re.escape(word) + before + after
