"""Other tools count offsets in other units. The text that they quote shows which."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate

Span = tuple[int, int]
# The fragments of one annotation, and its text where the file gives it.
Quoted = tuple[Sequence[Span], str | None]

CODE_POINTS, UTF16, UTF8 = "code points", "UTF-16", "UTF-8"
# Browsers and Python's text mode read CRLF as one character. Some tools count a byte order mark.
CRLF_AS_ONE, UTF16_CRLF_AS_ONE, AFTER_BOM = "CRLF as one", "UTF-16, CRLF as one", "after a BOM"

_WHITE_SPACE = re.compile(r"\s")


def _utf16_width(character: str) -> int:
    return 2 if character > "\uffff" else 1


_WIDTHS: dict[str, Callable[[str], int]] = {
    UTF16: _utf16_width,
    UTF16_CRLF_AS_ONE: _utf16_width,
    UTF8: lambda character: len(character.encode(errors="surrogatepass")),
}


class Ruler:
    """Turns a text's offsets in one unit into code points."""

    def __init__(self, text: str, unit: str) -> None:
        self._text, self._unit = text, unit

    @cached_property
    def _positions(self) -> dict[int, int]:
        widths = list(map(_WIDTHS.get(self._unit, len), self._text))
        if self._unit in (CRLF_AS_ONE, UTF16_CRLF_AS_ONE):
            for found in re.finditer("\r\n", self._text):
                widths[found.start()] = 0
        positions: dict[int, int] = {}
        for position, offset in enumerate(accumulate(widths, initial=int(self._unit == AFTER_BOM))):
            positions.setdefault(offset, position)
        return positions

    def place(self, fragments: Sequence[Span], quote: str | None) -> list[Span] | None:
        """None where the offsets lie outside the text, inside a character, or on other words."""
        if self._unit == CODE_POINTS or (self._unit == UTF16 and self._is_narrow):
            placed = list(fragments)
        else:
            placed = [(self._positions.get(a, -1), self._positions.get(b, -1)) for a, b in fragments]
        if not placed or not all(0 <= start <= end <= len(self._text) for start, end in placed):
            return None
        if all(start == end for start, end in placed) and len(set(placed)) == 1:
            return None
        return placed if quote is None or self._says(placed, quote) else None

    @cached_property
    def _is_narrow(self) -> bool:
        return len(self._text.encode("utf-16-le", "surrogatepass")) == 2 * len(self._text)

    def _says(self, fragments: list[Span], quote: str) -> bool:
        # Checked first, so that a short quote cannot ask for a copy of the text for each fragment.
        if sum(end - start for start, end in fragments) > 2 * len(quote):
            return False
        found = " ".join(self._text[start:end] for start, end in fragments)
        if found == quote:
            return True
        if len(fragments) > 1:
            return _WHITE_SPACE.sub("", found) == _WHITE_SPACE.sub("", quote)
        # Label Studio quotes a line break as a backslash and an n.
        return _flat(found) == _flat(quote.replace("\\n", "\n"))


def _flat(text: str) -> str:
    return _WHITE_SPACE.sub(" ", text.replace("\r\n", "\n"))


def place_all(text: str, quoted: Sequence[Quoted], units: Sequence[str]) -> list[list[Span] | None]:
    """Each annotation's fragments in code points, by the unit that fits most of them, or else by another."""
    attempts = []
    for unit in units:
        ruler = Ruler(text, unit)
        attempts.append([ruler.place(*one) for one in quoted])
        if all(attempts[-1]):
            return attempts[-1]
    attempts.sort(key=lambda placed: placed.count(None))
    return [next(filter(None, choices), None) for choices in zip(*attempts, strict=True)]
