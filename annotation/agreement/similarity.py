"""How alike two answers are, as sparse matrices over the distinct answers. Distance is 1 less this."""

import time
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from normalizers.hierarchy import Hierarchy

LINEAGE = 2 / 3
SIBLING = 1 / 3

_relatives: WeakKeyDictionary[Hierarchy, dict[str, dict[str, float]]] = WeakKeyDictionary()


def _members(keys: Sequence[str]) -> tuple[csr_array, dict[str, int]]:
    """Which codes each answer holds. NIL counts as a code, and is related to no other."""
    codes: dict[str, int] = {}
    cells = [
        (row, codes.setdefault(code, len(codes))) for row, key in enumerate(keys) for code in key.split("|")
    ]
    rows, columns = np.array(cells, dtype=int).reshape(-1, 2).T
    return csr_array((np.ones(len(cells)), (rows, columns)), (len(keys), len(codes))), codes


def masi(keys: Sequence[str]) -> csr_array:
    """Jaccard times 1 for equal sets, 2/3 for a subset and 1/3 for any other overlap."""
    members, _ = _members(keys)
    sizes = members.sum(axis=1)
    shared = (members @ members.T).tocoo()
    a, b, both = sizes[shared.row], sizes[shared.col], shared.data
    monotonicity = (1 + (both == a).astype(int) + (both == b)) / 3
    return csr_array((both / (a + b - both) * monotonicity, (shared.row, shared.col)), shared.shape)


def _relatives_of(code: str, hierarchy: Hierarchy) -> dict[str, float]:
    known = _relatives.setdefault(hierarchy, {})
    if code not in known:
        siblings = {concept.code: SIBLING for concept in hierarchy.siblings(code)}
        known[code] = siblings | {concept.code: LINEAGE for concept in hierarchy.broader(code)} | {code: 1.0}
        # Thousands of these make seconds of pure Python. Pausing hands the interpreter to waiting saves.
        time.sleep(0.0001)
    return known[code]


def hierarchical(keys: Sequence[str], hierarchy: Hierarchy) -> csr_array:
    """The mean, over the concepts of both answers, of each one's likeness to its closest in the other."""
    members, codes = _members(keys)
    cells = [
        (row, codes[other], likeness)
        for code, row in codes.items()
        for other, likeness in _relatives_of(code, hierarchy).items()
        if other in codes
    ]
    rows, columns, values = np.array(cells).reshape(-1, 3).T
    upward = csr_array((values, (rows.astype(int), columns.astype(int))), (len(codes), len(codes)))
    concepts = upward.maximum(upward.T)
    # The greatest likeness of any of an answer's concepts, found a level at a time.
    closest = csr_array(members.shape)
    for level in (SIBLING, LINEAGE, 1.0):
        closest = closest.maximum(((members @ (concepts >= level)) > 0) * level)
    one_way = closest @ members.T
    sums = (one_way + one_way.T).tocoo()
    sizes = members.sum(axis=1)
    return csr_array((sums.data / (sizes[sums.row] + sizes[sums.col]), (sums.row, sums.col)), sums.shape)
