"""Which of millions of short strings contain a word, found without reading them all."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from normalizers.folding import SEPARATOR

# A search stops at the shard that fills its list, and building one never holds up other threads for long.
SHARD_KEYS = 65_536
_BUCKETS = 2**16
_HASH_FACTOR = np.uint16(40_503)

Characters = NDArray[np.uint16]


def _characters(text: str) -> Characters:
    """The low half of each code point. The few false matches that this allows are dropped afterwards."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint16)


def _pair_buckets(characters: Characters) -> Characters:
    return characters[:-1] * _HASH_FACTOR + characters[1:]


class _Shard:
    """Keys laid end to end, with the places of each pair of characters."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._text = _characters(SEPARATOR.join(keys) + SEPARATOR)
        self._ends = np.cumsum([len(key) + 1 for key in keys], dtype=np.int32)
        buckets = _pair_buckets(self._text)
        self._places = np.argsort(buckets, kind="stable").astype(np.int32)
        self._counts = np.bincount(buckets, minlength=_BUCKETS).astype(np.int32)
        self._firsts = np.cumsum(self._counts, dtype=np.int32) - self._counts

    def holding(self, word: Characters, buckets: Characters) -> NDArray[np.intp]:
        """Ascending key numbers, once for each occurrence."""
        if len(word) == 1:
            return np.searchsorted(self._ends, np.flatnonzero(self._text == word[0]), side="right")
        rarest = int(self._counts[buckets].argmin())
        first = self._firsts[buckets[rarest]]
        starts = self._places[first : first + self._counts[buckets[rarest]]] - rarest
        for offset, character in enumerate(word):
            if not len(starts):
                break
            starts = starts[self._text.take(starts + offset, mode="clip") == character]
        return np.searchsorted(self._ends, starts, side="right")


class Substrings:
    def __init__(self, keys: list[str]) -> None:
        self._keys = keys
        self._shards = {
            first: _Shard(keys[first : first + SHARD_KEYS]) for first in range(0, len(keys), SHARD_KEYS)
        }

    def containing(self, *words: str) -> Iterator[int]:
        """The positions of the keys that hold every word, in order."""
        longest_first = sorted(set(words) - {""}, key=len, reverse=True)
        sought = [(word, _pair_buckets(word)) for word in map(_characters, longest_first)]
        for first, shard in self._shards.items() if sought else ():
            found = shard.holding(*sought[0])
            for word, buckets in sought[1:]:
                if len(found):
                    found = found[np.isin(found, shard.holding(word, buckets), kind="table")]
            for position in (first + found[np.diff(found, prepend=-1) > 0]).tolist():
                if all(map(self._keys[position].__contains__, words)):
                    yield position
