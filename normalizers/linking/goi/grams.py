"""Folded text as hashed character grams, cut with array operations rather than a loop over characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

SIZE = 1 << 20
# A gram's kind is its two lowest bits.
WORD, KANA_PAIR, PAIR, TRIPLE = range(4)
STEM_LENGTH = 6
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Occurrences(NamedTuple):
    text: np.ndarray
    position: np.ndarray
    gram: np.ndarray


def is_unit(gram: np.ndarray) -> np.ndarray:
    """Units carry meaning on their own: a kanji, a Latin word's stem, or two kana."""
    return gram & 3 <= KANA_PAIR


def hashed(kind: int, *characters: np.ndarray) -> np.ndarray:
    value = np.zeros(len(characters[0]), np.uint64)
    for character in characters:
        value = (value + character + np.uint64(1)) * _MULTIPLIER
        value ^= value >> np.uint64(29)
    return ((value * _MULTIPLIER) >> np.uint64(46)).astype(np.int32) << 2 | kind


def occurrences(texts: Sequence[str]) -> Occurrences:
    joined = "\0" + "\0".join(texts) + "\0" * STEM_LENGTH
    code = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    latin = (
        ((code >= 48) & (code <= 57)) | ((code >= 97) & (code <= 122)) | ((code >= 0xDF) & (code < 0x2000))
    )
    kana = (code >= 0x30A1) & (code <= 0x30FC) & (code != 0x30FB)
    kanji = (code >= 0x3400) | (code == ord("々"))
    letter = np.where(latin, code, 0)

    at = np.flatnonzero(kanji)
    found = [(at, hashed(WORD, code[at]))]
    at = np.flatnonzero(latin[1:] & ~latin[:-1]) + 1
    stem = letter[at[None, :] + np.arange(STEM_LENGTH)[:, None]]
    found.append((at, hashed(WORD, *(stem * np.logical_and.accumulate(stem > 0)))))
    at = np.flatnonzero(latin)
    found.append((at, hashed(TRIPLE, letter[at - 1], letter[at], letter[at + 1])))
    both_kana = kana[:-1] & kana[1:]
    at = np.flatnonzero(both_kana)
    found.append((at, hashed(KANA_PAIR, code[at], code[at + 1])))
    at = np.flatnonzero(both_kana[:-1] & kana[2:])
    found.append((at, hashed(TRIPLE, code[at], code[at + 1], code[at + 2])))
    written = latin | kana | kanji
    at = np.flatnonzero(written[:-1] & written[1:] & ~both_kana & ~(latin[:-1] & latin[1:]))
    found.append((at, hashed(PAIR, code[at], code[at + 1])))

    # The last character says what kind of thing a name is. It counts toward similarity alone, as triples do.
    at = np.flatnonzero((kanji | kana)[:-1] & (code[1:] == 0))
    found.append((at, hashed(TRIPLE, code[at])))

    at, gram = (np.concatenate(column) for column in zip(*found, strict=True))
    starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
    text = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(starts))[at - 1]
    return Occurrences(text, at - starts[text], gram)


def presence(texts: Sequence[str], found: Occurrences | None = None) -> csr_array:
    """Texts by grams, with 1 where the text holds the gram."""
    found = found or occurrences(texts)
    matrix = csr_array(
        (np.ones(len(found.gram), np.float32), (found.text, found.gram)), shape=(len(texts), SIZE)
    )
    matrix.data[:] = 1
    return matrix


def rarity(matrix: csr_array) -> np.ndarray:
    """Each gram's inverse frequency, lowered for the kinds that a word has many of."""
    counts = np.bincount(matrix.indices, minlength=SIZE)
    weights = np.log((matrix.shape[0] + 5) / (counts + 2)) / np.log(matrix.shape[0] + 5) + 0.05
    return (weights * np.tile([1.0, 0.55, 0.7, 0.45], SIZE // 4)).astype(np.float32)
