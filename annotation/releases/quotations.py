"""Finding the documents' words in what the team wrote. Pure functions over plain data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from normalizers.documents import Document

# The shortest runs of characters that count as quoted. Latin letters say less each.
SHORTEST = 10
SHORTEST_ASCII = 30
GAP = "[…]"


def _passages(text: str) -> Iterator[tuple[int, str]]:
    for start in range(len(text) - SHORTEST + 1):
        size = SHORTEST_ASCII if text[start : start + SHORTEST].isascii() else SHORTEST
        if start + size <= len(text):
            yield start, text[start : start + size]


class Quotations:
    """The passages of `texts` that stand in any of the documents."""

    def __init__(self, texts: Iterable[str], documents: Iterable[Document]) -> None:
        by_opening = defaultdict(set)
        for text in texts:
            for _, passage in _passages(text):
                by_opening[passage[:SHORTEST]].add(passage)
        self._found: set[str] = set()
        self.document_ids: set[str] = set()
        for document in documents if by_opening else ():
            text = document.text
            for opening in by_opening.keys() & (text[at : at + SHORTEST] for at in range(len(text))):
                if quoted := [passage for passage in by_opening[opening] if passage in text]:
                    self._found.update(quoted)
                    self.document_ids.add(document.id)

    def masked(self, text: str) -> str:
        pieces: list[str] = []
        end = 0
        for start, passage in _passages(text):
            if passage in self._found:
                if start > end or not pieces:
                    pieces += [text[end:start], GAP]
                end = max(end, start + len(passage))
        return "".join(pieces) + text[end:]
