"""A result that is worked out again only as often as its cost allows."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

# After working for a time, rest this many times as long.
REST = 19
LONGEST_REST_SECONDS = 120


class Paced(Generic[T]):
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._working = threading.Lock()
        self._held: tuple[Hashable, T] | None = None
        self._due = float("-inf")

    def exact(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result for `key`, however long it takes."""
        with self._working:
            return self._renewed(key, compute)

    def latest(self, key: Hashable, compute: Callable[[], T]) -> tuple[T | None, bool]:
        """The newest result to be had without waiting for anyone else, and whether it is behind."""
        if self._clock() >= self._due and self._working.acquire(blocking=False):
            try:
                return self._renewed(key, compute), False
            finally:
                self._working.release()
        held = self._held
        return (held[1], held[0] != key) if held else (None, True)

    def _renewed(self, key: Hashable, compute: Callable[[], T]) -> T:
        if self._held is None or self._held[0] != key:
            start = self._clock()
            self._held = key, compute()
            end = self._clock()
            self._due = end + min(REST * (end - start), LONGEST_REST_SECONDS)
        return self._held[1]
