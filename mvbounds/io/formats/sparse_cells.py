"""Numbers that a file gives by position, leaving out the zeros."""

import math
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mvbounds import limits
from mvbounds.io.formats.sheet import Sheet

WEIGHTS_LEFT_OUT = "Left out the rows' weights, so the guarantee is about rows that count equally."

_WORTH_SPARSE_CELLS = 20_000_000
_WORTH_SPARSE_COLUMNS = 2_000


class SparseCells:
    """Collects a file's values row by row."""

    def __init__(self) -> None:
        self.indexes, self.values, self._ends = array("q"), array("d"), array("q", [0])

    def add_row(self, indexes: Iterable[int], values: Iterable[float]) -> None:
        self.indexes.extend(indexes)
        self.values.extend(values)
        self._ends.append(len(self.values))

    def matrix(self, columns: int, first: int = 0) -> sparse.csr_matrix:
        """The rows, without the columns before `first`."""
        limits.check_sparse_size(len(self._ends) - 1, columns, len(self.values))
        parts = (np.array(self.values), np.array(self.indexes) - first, np.array(self._ends))
        matrix = sparse.csr_matrix(parts, shape=(len(self._ends) - 1, columns))
        matrix.sort_indices()
        return matrix


def stays_sparse(matrix: sparse.csr_matrix) -> bool:
    """A small table is handier with its zeros. Trees take no gaps in a sparse one."""
    cells = math.prod(matrix.shape)
    is_large = cells > min(_WORTH_SPARSE_CELLS, limits.CELLS.value)
    is_large |= matrix.shape[1] > min(_WORTH_SPARSE_COLUMNS, limits.COLUMNS.value)
    return is_large and 3 * matrix.nnz < cells and bool(np.isfinite(matrix.data).all())


def sheet_of(
    matrix: sparse.csr_matrix,
    names: list[str],
    others: dict[str, pd.Series],
    notes: list[str],
    **details: Any,
) -> Sheet:
    """The numbers and then the other columns."""
    if stays_sparse(matrix):
        return Sheet(others, notes, sparse=matrix, sparse_names=tuple(names), **details)
    limits.check_table_size(matrix.shape[0], matrix.shape[1] + len(others))
    columns = [pd.Series(column) for column in matrix.toarray(order="F").T]
    return Sheet.of([*names, *others], [*columns, *others.values()], notes, **details)
