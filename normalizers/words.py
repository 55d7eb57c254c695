"""Japanese words and their readings, from Sudachi's small dictionary."""

import re
import threading
from collections.abc import Iterator
from functools import cache

from sudachipy import Dictionary, Morpheme, SplitMode

# Sudachi refuses input of more than about 49,000 bytes.
PIECE_LENGTH = 10_000

_JAPANESE = re.compile("[ぁ-ヿ\u4e00-\u9fff]")
_per_thread = threading.local()


@cache
def _dictionary() -> Dictionary:
    return Dictionary(dict="small")


def is_japanese(text: str) -> bool:
    return bool(_JAPANESE.search(text))


def morphemes(text: str) -> Iterator[Morpheme]:
    if not hasattr(_per_thread, "tokenizer"):
        _per_thread.tokenizer = _dictionary().tokenizer(SplitMode.C)
    for start in range(0, len(text), PIECE_LENGTH):
        yield from _per_thread.tokenizer.tokenize(text[start : start + PIECE_LENGTH])


def reading(text: str) -> str:
    """How Japanese text sounds, in katakana. Latin-script text has no reading."""
    if text.isascii():
        return ""
    return "".join(word.reading_form() or word.surface() for word in morphemes(text))
