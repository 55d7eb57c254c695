"""Caches that hold documents' text, known here so that a deletion can empty them all."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_caches: list[Any] = []


def text_cache(maxsize: int) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Any:
        _caches.append(lru_cache(maxsize)(function))
        return _caches[-1]

    return decorate


def forget_text() -> None:
    for cache in _caches:
        cache.cache_clear()
