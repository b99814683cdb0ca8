"""Features as a SciPy sparse matrix, which stays one from the file to the voters."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.precision import LARGEST, Narrowing, compact, narrowed

_BLOCK_CELLS = 2**22


def as_sparse(X: Any) -> sparse.csr_matrix:
    """Numbers in rows, with 32-bit indexes and no stored zeros. In float32, if that holds them."""
    try:
        matrix = sparse.csr_matrix(
            X if sparse.issparse(X) else np.asarray(X, float), dtype=float, copy=True
        )
    except (TypeError, ValueError) as error:
        raise InputError("Rows for a sparse table must hold numbers alone.") from error
    if np.isnan(matrix.data).any():
        raise InputError("A sparse table cannot have gaps. Fill them, or pass a dense table.")
    matrix.sum_duplicates()
    values = compact(matrix.data.clip(-LARGEST, LARGEST))
    places = (part.astype(np.int32) for part in (matrix.indices, matrix.indptr))
    matrix = sparse.csr_matrix((values, *places), shape=matrix.shape)
    matrix.eliminate_zeros()
    return matrix


def stack(parts: Sequence[Any]) -> Any:
    """The rows of several matrices, one below the other."""
    return sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts)


def row_keys(matrix: sparse.csr_matrix) -> pd.Series:
    """A value for each row, which is equal exactly where the rows are."""
    values = matrix.data.astype(float, copy=False)
    parts = (np.split(part, matrix.indptr[1:-1]) for part in (matrix.indices, values))
    return pd.Series([i.tobytes() + v.tobytes() for i, v in zip(*parts, strict=True)])


def hashed_parts(matrix: Any) -> Iterator[Any]:
    """The bytes of a table's hash: its values in float32, and in full where that blurs them."""
    yield from _bytes_of(narrowed(matrix))
    if len(blurred := np.unique(Narrowing.of(matrix).columns)):
        yield from _bytes_of(matrix[:, blurred].astype(float))


def _bytes_of(matrix: Any) -> Iterator[Any]:
    """They are the dense table's, wherever that could be held."""
    if not sparse.issparse(matrix):
        yield np.ascontiguousarray(np.where(np.isnan(matrix), np.float32("nan"), matrix + 0)).data
    elif math.prod(matrix.shape) > limits.CELLS.local:
        yield from (matrix.indptr.data, matrix.indices.data, matrix.data.data)
    else:
        step = max(1, _BLOCK_CELLS // matrix.shape[1])
        yield from (matrix[i : i + step].toarray().data for i in range(0, matrix.shape[0], step))
