"""Row-wise operations on sparse matrices."""

from collections.abc import Iterator
from copy import copy

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn


def rows_of(matrix: csr_array) -> np.ndarray:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    # A shallow copy skips the constructor's checks, which would be most of a single mention's time.
    result = copy(matrix)
    result.data = values.astype(np.float32, copy=False)
    return result


def assemble(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray | float, shape: tuple[int, int]
) -> csr_array:
    """Values at the same place add up."""
    values = np.broadcast_to(np.asarray(values, np.float32), len(rows))
    return csr_array((values, (np.asarray(rows, np.int32), np.asarray(columns, np.int32))), shape=shape)


def kept(matrix: csr_array, mask: np.ndarray) -> csr_array:
    result = with_values(matrix, matrix.data[mask])
    result.indices = matrix.indices[mask]
    result.indptr = np.concatenate([[0], np.cumsum(mask)])[matrix.indptr].astype(matrix.indptr.dtype)
    return result


def weighted(matrix: csr_array, column_weights: np.ndarray) -> csr_array:
    return with_values(matrix, matrix.data * column_weights[matrix.indices])


def row_sums(matrix: csr_array, values: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(rows_of(matrix), matrix.data if values is None else values, matrix.shape[0])


def scaled(matrix: csr_array, row_factors: np.ndarray) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(row_factors, np.diff(matrix.indptr)))


def unit_length(matrix: csr_array) -> csr_array:
    return scaled(matrix, 1 / np.sqrt(row_sums(matrix, matrix.data**2) + 1e-12))


def unit_sum(matrix: csr_array, reserve: float = 1e-9) -> csr_array:
    """Rows that sum to 1, or to less where they hold little beside `reserve`."""
    return scaled(matrix, 1 / (row_sums(matrix) + reserve))


def nearest(queries: csr_array, targets_by_gram: csr_array, count: int) -> csr_array:
    """The `count` largest products in each row."""
    if not queries.nnz or not targets_by_gram.nnz:
        return csr_array((queries.shape[0], targets_by_gram.shape[1]), dtype=np.float32)
    count = min(count, targets_by_gram.shape[1])
    best = sp_matmul_topn(csr_matrix(queries), csr_matrix(targets_by_gram), top_n=count)
    best.sort_indices()
    return csr_array(best)


def product(left: csr_array, right: csr_array) -> csr_array:
    """`left @ right`, without the scratch space for a million columns that SciPy would clear first."""
    picked = right[left.indices]
    source = rows_of(picked)
    shape = (left.shape[0], right.shape[1])
    return assemble(rows_of(left)[source], picked.indices, picked.data * left.data[source], shape)


def dense_rows(left: csr_array, right: csr_array, at_once: int = 32) -> Iterator[np.ndarray]:
    """The rows of a product that has few zeros, for which a sparse product is several times slower."""
    for start in range(0, left.shape[0], at_once):
        part = left[start : start + at_once]
        used, columns = np.unique(part.indices, return_inverse=True)
        dense = np.zeros((len(used), part.shape[0]), np.float32)
        dense[columns, rows_of(part)] = part.data
        yield from np.ascontiguousarray((right[used].T @ dense).T)


def largest(matrix: csr_array, count: int) -> csr_array:
    """Only the `count` largest values of each row."""
    if np.diff(matrix.indptr).max(initial=0) <= count:
        return matrix
    rows = rows_of(matrix)
    order = np.lexsort((-matrix.data, rows))
    mask = np.empty(matrix.nnz, bool)
    mask[order] = np.arange(matrix.nnz) - matrix.indptr[rows] < count
    return kept(matrix, mask)


def sample(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    if not matrix.nnz or not len(rows):
        return np.zeros(len(rows), np.float32)
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    return np.asarray(matrix[rows, columns], np.float32)


def soft_maximum(similar: csr_array, labels: csr_array) -> csr_array:
    """For each label, a little more than the highest similarity among the neighbours that bear it."""
    powered = with_values(similar, similar.data**12) @ with_values(labels, np.ones(labels.nnz))
    return with_values(powered, powered.data ** (1 / 12))
