"""Seeded splits that no document, group or text crosses."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from normalizers.documents import Document
from normalizers.folds import families

SPLITS = ("train", "development", "test")


class Family(NamedTuple):
    # Its place in the seeded order. A hash, as `random` may shuffle otherwise in another Python.
    draw: bytes
    weight: int
    ids: list[str]


def split_documents(
    documents: Sequence[Document], shares: Sequence[int], seed: int, others: Sequence[Document] = ()
) -> dict[str, str]:
    """Each document's split, by id. `others` get none, but can tie two documents together."""
    wanted = {split: share for split, share in zip(SPLITS, shares, strict=True) if share}
    placed: dict[str, list[Family]] = {split: [] for split in wanted}
    # In hundredths of a mention. It carries over, so that many small sources do not all round to training.
    owed = dict.fromkeys(wanted, 0)
    for _, stratum in sorted(_strata(documents, others, seed).items()):
        total = sum(family.weight for family in stratum)
        for split, share in wanted.items():
            owed[split] += share * total
        # A family that would overfill the smallest split goes first, while the largest still has room.
        room = min(wanted.values()) * total
        for family in sorted(stratum, key=lambda f: (-f.weight if 100 * f.weight > room else 0, f.draw)):
            neediest = max(owed, key=owed.__getitem__)
            owed[neediest] -= 100 * family.weight
            placed[neediest].append(family)
    for members in placed.values():
        fullest = max(placed.values(), key=len)
        if not members and len(fullest) > 1:
            members.append(min(fullest, key=lambda family: (family.weight, family.draw)))
            fullest.remove(members[0])
    return {id: split for split, members in placed.items() for family in members for id in family.ids}


def _strata(documents: Sequence[Document], others: Sequence[Document], seed: int) -> dict[str, list[Family]]:
    """Families, under the source that most of their mentions have."""
    members = defaultdict(list)
    for document, head in zip(documents, families([*documents, *others]), strict=False):
        members[head].append(document)
    strata = defaultdict(list)
    for family in members.values():
        weights: Counter[str] = Counter()
        for document in family:
            weights[document.source] += len(document.mentions) or 1
        ids = sorted(document.id for document in family)
        draw = hashlib.sha256(f"{seed} {ids[0]}".encode()).digest()
        strata[max(sorted(weights), key=weights.__getitem__)].append(Family(draw, weights.total(), ids))
    return strata
