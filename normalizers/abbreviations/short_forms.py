"""What an abbreviation looks like, and where one stands in a text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

MAX_LENGTH = 10
TOKEN = "[A-Za-z0-9]+(?:[-/][A-Za-z0-9]+)*"

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("　‐‑–−、", " ----,")
_TOKEN = re.compile(TOKEN)
_PIECE = re.compile("[^-/]+")
_CAPITAL = re.compile("[A-ZＡ-Ｚ]")
_SHAPE = re.compile("[A-Z].*[A-Z0-9]|[a-z].*[A-Z]|[0-9].*[A-Z].*[A-Za-z]")
# Roman numerals, tumour stages and ordinary words have capitals too.
_NOT_SHORT = re.compile(
    "(?:I{2,3}|I[VX]|VI{1,3}|XI{1,3})[a-cA-C]?$|[cpy]*[TNM][0-4][a-d]?(?:$|[NM])|.*[a-z]{5}"
)


def narrow(text: str) -> str:
    """Half-width letters and punctuation, at unchanged offsets."""
    return text if text.isascii() else text.translate(_NARROW)


@lru_cache(maxsize=8192)
def short_key(token: str) -> str:
    """What all spellings of a narrowed abbreviation share (irAEs, IRAE), or "" if it is not one."""
    if len(token) > MAX_LENGTH or not _TOKEN.fullmatch(token):
        return ""
    if not _SHAPE.match(token) or _NOT_SHORT.match(token):
        return ""
    singular = token[:-1] if token[-1] == "s" and token[-2].isupper() and len(token) > 2 else token
    return singular.replace("-", "").upper()


def whole_key(text: str) -> str:
    """The key of a text that is one abbreviation and nothing else."""
    return short_key(narrow(text).strip()) if len(text) <= MAX_LENGTH and _CAPITAL.search(text) else ""


def has_short_form(text: str) -> bool:
    return bool(_CAPITAL.search(text)) and any(short_forms(text, bool))


def short_forms(text: str, known: Callable[[str], bool]) -> Iterator[tuple[int, int, str]]:
    """The span and key of each known abbreviation. In A-T-like, A-T is tried before its pieces."""
    text = narrow(text)
    for token in _TOKEN.finditer(text):
        pieces = [piece.span() for piece in _PIECE.finditer(text, *token.span())]
        reached = 0
        for first, (start, _) in enumerate(pieces):
            if start < reached:
                continue
            for _, end in reversed(pieces[first : first + MAX_LENGTH // 2]):
                if (key := short_key(text[start:end])) and known(key):
                    yield start, end, key
                    reached = end
                    break
