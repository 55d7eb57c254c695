"""Mentions that list several conditions: 肝障害，黄疸, or "breast and ovarian cancer"."""

import re
from dataclasses import replace
from itertools import islice

from normalizers.folding import fold
from normalizers.linking.goi import grams
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.queries import Query
from normalizers.linking.goi.sparse import nearest

_JOINT = re.compile(
    r"\s*(?:[，、,・／/＋+]|および|及び|ならびに|並びに|または|又は|あるいは|(?<![ぁ-ゖ])[とや](?![ぁ-ゖ])"
    r"|\b(?:and/or|and|or)\b)\s*"
)
MAX_PARTS = 6
# A part may borrow up to so many characters from the end of the last part, or its last words.
LONGEST_HEAD = 4


def _heads(last: str) -> list[str]:
    if last.isascii():
        words = last.split()
        return [" " + " ".join(words[start:]) for start in range(1, len(words))]
    return [last[-length:] for length in range(1, min(LONGEST_HEAD + 1, len(last)))]


def parts_of(index: Index, queries: list[Query]) -> list[list[Query]]:
    """For each query, a query for each of its parts; none if it is not a list, or is a name as it stands."""
    split = [[] if q.text in index.spellings else [p for p in _JOINT.split(q.spelled) if p] for q in queries]
    split = [parts if 1 < len(parts) <= MAX_PARTS else [] for parts in split]
    # In 肝・肺転移 the first part lacks its head. The reading closest to a name is taken.
    readings = [
        [part, *(part + head for head in _heads(parts[-1]) if part is not parts[-1])]
        for parts in split
        for part in parts
    ]
    if not readings:
        return [[] for _ in queries]
    folded = [fold(reading) for options in readings for reading in options]
    closest = nearest(index.vectors_of(grams.presence(folded)), index.by_gram, 1).sum(axis=1)
    scored = zip(closest.round(3).tolist(), folded, strict=True)
    best = (max(zip(options, scored, strict=False), key=lambda option: option[1][0]) for options in readings)
    return [
        [
            replace(query, spelled=spelled, text=text, expansion=None, variants=[])
            for spelled, (_, text) in islice(best, len(parts))
        ]
        for query, parts in zip(queries, split, strict=True)
    ]
