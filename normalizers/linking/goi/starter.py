"""What the linker knows before it has seen a label. `python -m benchmarks.starter` rebuilds it."""

import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from normalizers.documents import NIL, Answer, Document
from normalizers.linking.goi import grams
from normalizers.linking.goi.batch import Batch
from normalizers.linking.goi.habits import Counts
from normalizers.linking.goi.index import Index
from normalizers.linking.goi.knowledge import Prior, examples_in
from normalizers.linking.goi.memory import Neighbours
from normalizers.linking.goi.network import Weights
from normalizers.linking.goi.queries import scenes_of
from normalizers.linking.goi.sparse import assemble

PATH = Path(__file__).with_name("starter.npz")


def pack(arrays: dict[str, np.ndarray]) -> bytes:
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def unpack(packed: bytes) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(packed), allow_pickle=False))


@dataclass(frozen=True)
class Starter:
    # The features that the network reads, in order.
    names: list[str]
    weights: Weights
    counts: Counts
    # Rows of a mention and its concept's name, which is empty for NIL, from the fictional reports.
    examples: np.ndarray

    def prior(self, index: Index) -> Prior:
        """Examples whose concept this vocabulary lacks are left out."""
        answers: dict[str, Answer] = {"": NIL} | {
            concept.name: (concept.code,) for concept in index.vocabulary
        }
        terms = [
            Document.of_term("", text, answers[name])
            for text, name in self.examples.tolist()
            if name in answers
        ]
        batch = Batch(index, scenes_of(terms, None))
        return Prior(self.counts, Neighbours(index, examples_in(batch)))

    def to_bytes(self) -> bytes:
        counted = np.flatnonzero(self.counts.tallies.any(axis=0))
        exchanges = self.counts.exchanges.tocoo()
        arrays = {
            "names": np.array(self.names),
            "examples": self.examples,
            "tallies": np.vstack([counted, self.counts.tallies[:, counted]]).astype(np.int32),
            "exchanges": np.vstack([exchanges.row, exchanges.col, exchanges.data]).astype(np.int32),
        }
        return pack(arrays | self.weights)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Starter":
        arrays = unpack(packed)
        names, examples, stored, exchanges = map(arrays.pop, ("names", "examples", "tallies", "exchanges"))
        tallies = np.zeros((len(stored) - 1, grams.SIZE), np.float32)
        tallies[:, stored[0]] = stored[1:]
        rows, columns, counts = exchanges
        exchanged = assemble(rows, columns, counts, (grams.SIZE, grams.SIZE))
        return cls(names.tolist(), arrays, Counts(tallies, exchanged), examples)


@cache
def shipped() -> Starter:
    return Starter.from_bytes(PATH.read_bytes())
