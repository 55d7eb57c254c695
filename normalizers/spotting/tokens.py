"""A text's words, each described by what the vocabulary says about it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from normalizers.folding import FoldedText, fold_many
from normalizers.words import PIECE_LENGTH, is_japanese, morphemes

_LATIN_TOKEN = re.compile(r"\w+|\S")
# So many characters at a term's end say what kind of thing it is: 癌, 骨折, "oma".
ENDING_LENGTHS = (1, 2, 4)


class Token(NamedTuple):
    start: int
    end: int
    word: str
    # The part of speech, or for Latin script the pattern of capitals and digits.
    kind: str
    # Where it stands in a known term: the whole, its beginning, its inside, its end, or in none.
    place: str
    # How many terms end as it does, as orders of magnitude.
    ending: str


def _japanese_words(text: str) -> Iterator[tuple[int, int, str]]:
    for offset in range(0, len(text), PIECE_LENGTH):
        for word in morphemes(text[offset : offset + PIECE_LENGTH]):
            yield offset + word.begin(), offset + word.end(), "-".join(word.part_of_speech()[:3])


def _latin_words(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _LATIN_TOKEN.finditer(text):
        word = match[0]
        yield *match.span(), f"{word.isupper():d}{word.istitle():d}{word.isalpha():d}{min(len(word), 5)}"


class Lexicon:
    def __init__(self, terms: Iterable[str]) -> None:
        known = sorted({term for term in fold_many(terms) if term})
        self._terms = AhoCorasick(known, MatchKind.Standard)
        self._endings = Counter(term[-n:] for term in known for n in ENDING_LENGTHS if len(term) >= n)

    def tokens(self, text: str) -> list[Token]:
        split = _japanese_words if is_japanese(text) else _latin_words
        words = [word for word in split(text) if word[0] < word[1]]
        folded = fold_many(text[start:end] for start, end, _ in words)
        places = self._places(text, words)
        return [
            Token(start, end, word, kind, place, self._ending(word))
            for (start, end, kind), word, place in zip(words, folded, places, strict=True)
        ]

    def _ending(self, word: str) -> str:
        counts = (self._endings[word[-n:]] if len(word) >= n else 0 for n in ENDING_LENGTHS)
        return "".join(str(count.bit_length() // 2) for count in counts)

    def _places(self, text: str, words: list[tuple[int, int, str]]) -> list[str]:
        """From the longest terms that begin and end with a word."""
        starts = {start: i for i, (start, _, _) in enumerate(words)}
        ends = {end: i for i, (_, end, _) in enumerate(words)}
        folded = FoldedText(text)
        matches = self._terms.find_matches_as_indexes(folded.folded, overlapping=True)
        places = ["none"] * len(words)
        for _, left, right in sorted(matches, key=lambda match: match[2] - match[1]):
            start, end = folded.original_span(left, right)
            if start in starts and end in ends:
                first, last = starts[start], ends[end]
                inside = ["inside"] * (last - first - 1)
                places[first : last + 1] = ["whole"] if first == last else ["begin", *inside, "end"]
        return places
