"""Find rows that repeat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


def repeats(columns: Sequence[ArrayLike]) -> NDArray[np.bool_]:
    """True for each row that equals an earlier row in every column, judged by a 64-bit hash."""
    repeated = np.zeros(np.shape(columns[0])[0], bool)
    suspects = np.arange(len(repeated))
    # After a few columns most rows are already alone, and need no further look.
    for width in (4, 32, None):
        table = pd.DataFrame(
            {j: _cells(column, suspects) for j, column in enumerate(columns[:width])}, copy=False
        )
        hashes = pd.util.hash_pandas_object(table, index=False)
        shared = hashes.duplicated(keep=False).to_numpy()
        suspects, hashes = suspects[shared], hashes[shared]
        if not len(suspects) or table.shape[1] == len(columns):
            break
    repeated[suspects] = hashes.duplicated()
    return repeated


def row_codes(matrix: NDArray[Any]) -> NDArray[np.intp]:
    """A code for each row, counted from 0 and shared by the rows that have the same bytes."""
    cells = np.ascontiguousarray(matrix)
    rows = cells.view(f"V{cells.shape[1] * cells.itemsize}").ravel().astype(object)
    return pd.factorize(pd.util.hash_array(rows, categorize=False))[0]


def _cells(column: ArrayLike, rows: NDArray[np.intp]) -> NDArray[Any]:
    """Numbers whose bits are equal exactly where the cells are."""
    cells = pd.Series(column, copy=False).array[rows]
    if cells.dtype.kind != "f":
        return pd.factorize(cells)[0]
    return np.where(cells.isna(), np.nan, cells.to_numpy(float, na_value=np.nan) + 0)  # no −0
