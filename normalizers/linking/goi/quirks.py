"""A project's own leanings, as one weight for each concept, gram and exchange, on top of the network."""

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from normalizers.linking.goi import grams
from normalizers.linking.goi.batch import Batch
from normalizers.linking.goi.retrieval import Pairs
from normalizers.linking.goi.sparse import rows_of, sample

SIZE = grams.SIZE
CAUTION = 8
# Candidates less likely than this stay so whatever the weights.
LEAST_CHANCE = 3e-4


def marks(batch: Batch, pairs: Pairs) -> csr_array:
    """Pairs by hashed traits: the concept, each gram shared or added, and each dropped for this ending."""
    index, count = batch.index, len(pairs.rows)
    in_name, in_query = index.grams[pairs.entries], batch.grams[pairs.rows]
    name_pair, query_pair = rows_of(in_name), rows_of(in_query)
    shared = sample(batch.grams, pairs.rows[name_pair], in_name.indices)
    dropped = sample(index.grams, pairs.entries[query_pair], in_query.indices) == 0
    endings = index.endings[pairs.entries[query_pair[dropped]]]

    def marked(rows: np.ndarray, value: float, *keys: np.ndarray) -> csr_array:
        columns = grams.hashed(0, *(key.astype(np.uint32) for key in keys)) | len(keys)
        starts = np.searchsorted(rows, np.arange(count + 1)).astype(np.int32)
        return csr_array((np.full(len(rows), value, np.float32), columns, starts), shape=(count, SIZE))

    parts = [
        marked(np.arange(count), 1, pairs.concepts),
        marked(name_pair, 1, in_name.indices, shared),
        marked(query_pair[dropped], 0.7, in_query.indices[dropped], endings, endings),
    ]
    return _side_by_side(parts)


def _side_by_side(parts: list[csr_array]) -> csr_array:
    """The sum of the parts, without the sorting that adding them would cost."""
    joined = hstack(parts, format="csr")
    return csr_array((joined.data, joined.indices % SIZE, joined.indptr), shape=parts[0].shape)


def fit(pieces: list[csr_array], chance: np.ndarray, starts: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The weights that best correct the network's `chance`, under a ridge penalty."""
    from scipy.optimize import minimize

    none = np.maximum(1 - np.add.reduceat(chance, starts), 1e-6)
    live = (chance > LEAST_CHANCE) | right
    lists = (np.searchsorted(starts, np.arange(len(chance)), "right") - 1)[live]
    # Cut down before they are joined, as all of a large fit's marks take hundreds of megabytes.
    masks = np.split(live, np.cumsum([piece.shape[0] for piece in pieces])[:-1])
    marked = vstack([piece[mask] for piece, mask in zip(pieces, masks, strict=True)], format="csr")
    chance, right = chance[live].astype(float), right[live]
    is_used = np.bincount(marked.indices, minlength=SIZE) > 0
    used, columns = np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[marked.indices]
    marked = csr_array((marked.data.astype(float), columns, marked.indptr), shape=(len(chance), len(used)))

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds = chance * np.exp(marked @ values)
        total = np.bincount(lists, odds, len(starts)) + none
        wanted = np.bincount(lists, odds * right, len(starts))
        wanted = np.where(wanted > 0, wanted, none)
        error = odds / total[lists] - odds * right / wanted[lists]
        return np.log(
            total / wanted
        ).sum() + CAUTION / 2 * values @ values, marked.T @ error + CAUTION * values

    weights = np.zeros(SIZE, np.float32)
    if len(used):
        weights[used] = minimize(
            loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": 20}
        ).x
    return weights
