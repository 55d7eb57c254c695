"""Mentions made ready to look up: folded, with abbreviations spelled out, and placed in their text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from normalizers.abbreviations import Expander, Expansion
from normalizers.documents import Document, Mention
from normalizers.folding import FoldedText, fold_many

# A longer document is read in stretches, which keeps the cost of a mention constant.
SCENE_LENGTH = 2500
SCENE_MENTIONS = 60
SCENE_MARGIN = 500
_SENTENCE_END = re.compile(r"[。．\n]|[.!?](?=\s)")


@dataclass(slots=True)
class Query:
    mention: Mention
    # As written, or with the abbreviations that the document defines spelled out.
    spelled: str
    expansion: Expansion | None = None
    # `spelled` folded, and other folded readings of it, the likeliest first.
    text: str = ""
    variants: list[str] = field(default_factory=list)
    # In the scene's folded text.
    span: tuple[int, int] = (0, 0)
    sentence: tuple[int, int] = (0, 0)


@dataclass(slots=True)
class Scene:
    """Some of a document's mentions with the text around them. A term with no context has no `text`."""

    document: Document
    queries: list[Query]
    text: FoldedText | None = None
    # Where `text` starts in the document.
    offset: int = 0


def scenes_of(documents: Iterable[Document], expander: Expander | None) -> list[Scene]:
    scenes = [scene for document in documents for scene in _scenes(document, expander)]
    queries = [query for scene in scenes for query in scene.queries]
    for query, text in zip(queries, fold_many(query.spelled for query in queries), strict=True):
        query.text = text
        if found := query.expansion:
            query.variants = fold_many([query.mention.text] if found.defined else [found.text, *found.others])
    return scenes


def _scenes(document: Document, expander: Expander | None) -> Iterator[Scene]:
    expansions = expander.expand(document) if expander else [None] * len(document.mentions)
    queries = [
        Query(mention, found.text if found and found.defined else mention.text, found)
        for mention, found in zip(document.mentions, expansions, strict=True)
    ]
    if len(queries) == 1 and queries[0].mention.text == document.text.strip():
        yield Scene(document, queries)
        return
    for _, stretch in groupby(queries, lambda query: query.mention.start // SCENE_LENGTH):
        near = list(stretch)
        for first in range(0, len(near), SCENE_MENTIONS):
            yield _scene(document, near[first : first + SCENE_MENTIONS])


def _scene(document: Document, queries: list[Query]) -> Scene:
    start = max(
        0, min(query.mention.start for query in queries) // SCENE_LENGTH * SCENE_LENGTH - SCENE_MARGIN
    )
    end = max(start + SCENE_LENGTH + SCENE_MARGIN, *(query.mention.end + SCENE_MARGIN for query in queries))
    text = FoldedText(document.text[start:end])
    breaks = [0, *(match.end() for match in _SENTENCE_END.finditer(text.text)), len(text.text)]
    for query in queries:
        left, right = query.mention.start - start, query.mention.end - start
        query.span = text.folded_span(left, right)
        query.sentence = text.folded_span(
            breaks[bisect_right(breaks, left) - 1], breaks[bisect_left(breaks, right)]
        )
    return Scene(document, queries, text, start)
