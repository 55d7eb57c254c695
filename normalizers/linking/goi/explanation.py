"""Saying why a candidate is there, and which words of the document speak for it."""

import re
from collections.abc import Callable

import numpy as np

from normalizers.folding import KANJI
from normalizers.linking.base import Reason
from normalizers.linking.goi.features import Features
from normalizers.linking.goi.queries import Query, Scene

# Latin words stay whole; other text is matched character by character.
_PIECES = re.compile(r"[0-9a-z\u00df-\u1fff]+|[^\W_]")
_KANJI = re.compile(f"[{KANJI}]")
# Further off than this, a lone kanji is more likely a coincidence than support.
LONE_KANJI_REACH = 40
MAX_SPANS = 4


def reasons(features: Features) -> list[Reason]:
    """For each pair, the first of these that holds."""
    f = features
    example = np.maximum.reduce([f["gold_nearest"], f["terms_nearest"], f["shipped_nearest"]])
    supplied = (f["supplied_scene"] > 0.2) & (f["unsupplied"] < 0.35)
    grounds = {
        Reason.ABBREVIATION: (f["is_defined"] & (f["cosine"] > 0.6)) | (f["variant"] > f["cosine"] + 0.3),
        Reason.EXACT: f["exact"],
        Reason.EXAMPLE: (example > 0.6) & (example > f["cosine"]),
        Reason.OTHER_MENTION: supplied & (f["other_mention"] > 0.25),
        Reason.CONTEXT: supplied,
        Reason.READING: f["sound"] > np.maximum(f["cosine"] + 0.3, 0.6),
        Reason.SIMILAR: f["cosine"] >= np.maximum(example, 0.05),
        Reason.SIMILAR_DOCUMENT: (example == 0) & (f["gold_scene_votes"] + f["gold_sentence"] > 0),
    }
    listed = [*grounds, Reason.EXAMPLE, Reason.CONTEXT, Reason.SIMILAR]
    holds = [*grounds.values(), example > 0, f["supplied_scene"] > 0.2, np.ones(len(example), bool)]
    return [listed[first] for first in np.argmax(holds, axis=0).tolist()]


def support(
    scene: Scene, query: Query, name: str, is_telling: Callable[[str], bool]
) -> tuple[tuple[int, int], ...]:
    """Where the scene has the longest runs of the folded `name` that add something to the query."""
    if scene.text is None:
        return ()
    pieces = list(_PIECES.finditer(name))
    spans: list[tuple[int, int]] = []
    first = 0
    while first < len(pieces) and len(spans) < MAX_SPANS:
        last, place = first, None
        while last < len(pieces) and (
            found := _closest(scene.text.folded, name[pieces[first].start() : pieces[last].end()], query.span)
        ):
            last, place = last + 1, found
        if place and any(piece[0] not in query.text for piece in pieces[first:last]):
            run = scene.text.folded[place[0] : place[1]]
            near = abs(place[0] - query.span[0]) <= LONE_KANJI_REACH
            if len(run) > 2 or (_KANJI.search(run) and (len(run) > 1 or (near and is_telling(run)))):
                start, end = scene.text.original_span(*place)
                spans.append((start + scene.offset, end + scene.offset))
        first = max(last, first + 1)
    return tuple(sorted(set(spans)))


def _closest(text: str, run: str, mention: tuple[int, int]) -> tuple[int, int] | None:
    before, after = text.rfind(run, 0, mention[0]), text.find(run, mention[1])
    start = (
        before
        if after < 0 or (before >= 0 and mention[0] - before - len(run) <= after - mention[1])
        else after
    )
    return None if start < 0 else (start, start + len(run))
