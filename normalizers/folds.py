"""Keeping a model away from the documents that it predicts, and from their groups."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from normalizers.documents import Document, Mention
from normalizers.linking.base import Linker, Prediction

# What documents share when one gives the other away.
Ties = Callable[[Document], list[Hashable]]


def _stable_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def fold_of(document: Document, folds: int) -> int:
    """A fold that stays the same as documents come and go.

    A copy under another id may fall in another fold, so pass the training documents through `apart_from`.
    """
    return _stable_hash(document.group or document.id) % folds


def is_term(document: Document) -> bool:
    """Whether it is one mention with no context, as a row of a dictionary is."""
    return len(document.mentions) == 1 and document.mentions[0].text == document.text


def ties(document: Document) -> list[Hashable]:
    """Its id, its group and its text, whatever the line ends and spacing."""
    shared = ("id", document.id), ("group", document.group), ("text", "".join(document.text.split()))
    return [tie for tie in shared if tie[1]]


def families(documents: Sequence[Document], ties_of: Ties = ties) -> list[int]:
    """For each document, the position of the first one that it is tied to, directly or through others."""
    heads = list(range(len(documents)))

    def head(position: int) -> int:
        while heads[position] != position:
            heads[position] = heads[heads[position]]
            position = heads[position]
        return position

    first: dict[Hashable, int] = {}
    for position, document in enumerate(documents):
        for tie in ties_of(document):
            low, high = sorted((head(first.setdefault(tie, position)), head(position)))
            heads[high] = low
    return [head(position) for position in range(len(documents))]


def apart_from(
    documents: Sequence[Document], held_out: Sequence[Document], ties_of: Ties = ties
) -> list[Document]:
    """Those of `documents` that a model may learn from if it is to predict `held_out`."""
    heads = families([*held_out, *documents], ties_of)[len(held_out) :]
    return [document for document, head in zip(documents, heads, strict=True) if head >= len(held_out)]


def balanced_folds(documents: Sequence[Document], folds: int, seed: int = 0) -> list[int]:
    """Each document's fold. Families stay whole, and folds get about as many mentions each."""
    members: dict[int, list[int]] = {}
    for position, head in enumerate(families(documents)):
        members.setdefault(head, []).append(position)

    def size(family: list[int]) -> int:
        return sum(len(documents[position].mentions) for position in family)

    def draw(family: list[int]) -> int:
        return min(_stable_hash(f"{seed} {documents[at].group or documents[at].id}") for at in family)

    loads = [0] * min(folds, len(members))
    assigned = [0] * len(documents)
    for family in sorted(members.values(), key=lambda family: (-size(family), draw(family))):
        fold = loads.index(min(loads))
        loads[fold] += size(family)
        for position in family:
            assigned[position] = fold
    return assigned


def unlabelled(documents: Iterable[Document]) -> list[Document]:
    """Copies without answers, so that no method can read what it is asked for."""
    return [
        replace(
            document,
            mentions=[Mention(m.start, m.end, m.text, certainty=m.certainty) for m in document.mentions],
        )
        for document in documents
    ]


def cross_predict(
    linker: Linker,
    documents: Sequence[Document],
    *,
    extra: Sequence[Document] = (),
    folds: int = 10,
    top: int = 10,
    progress: Callable[[int, int], object] | None = None,
) -> list[list[Prediction]]:
    """Predict each document by a fit on the other folds and on `extra`, less whatever is tied to it.

    `progress` gets the folds done and their number.
    """
    members: dict[int, list[int]] = {}
    for position, fold in enumerate(balanced_folds(documents, folds)):
        if documents[position].mentions:
            members.setdefault(fold, []).append(position)
    predictions: list[list[Prediction]] = [[] for _ in documents]
    for done, positions in enumerate(members.values(), 1):
        held_out = [documents[position] for position in positions]
        linker.fit(apart_from([*documents, *extra], held_out))
        for position, predicted in zip(positions, linker.predict(unlabelled(held_out), top), strict=True):
            predictions[position] = predicted
        if progress:
            progress(done, len(members))
    return predictions
