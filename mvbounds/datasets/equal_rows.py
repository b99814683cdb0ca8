"""Find rows that repeat."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.text import counted, percent

_ODD = np.uint64(0x9E3779B97F4A7C15)


def repeats(columns: Sequence[ArrayLike]) -> NDArray[np.bool_]:
    """True for each row that equals an earlier row in every column, judged by a 64-bit hash."""
    repeated = np.zeros(np.shape(columns[0])[0], bool)
    # After a few columns most rows are already alone, and need no further look.
    suspects = np.flatnonzero(_may_repeat(columns[:4], slice(None)))
    suspects = suspects[_may_repeat(columns[:32], suspects)]
    if len(suspects):
        cells = {j: _cells(column, suspects) for j, column in enumerate(columns)}
        hashes = pd.util.hash_pandas_object(pd.DataFrame(cells, copy=False), index=False)
        repeated[suspects] = hashes.duplicated()
    return repeated


def kept_note(equal: int, rows: int) -> str:
    return f"Kept {counted(equal, 'row')} ({percent(equal / rows)}) equal to an earlier row."


def _may_repeat(columns: Sequence[ArrayLike], rows: NDArray[np.intp] | slice) -> NDArray[np.bool_]:
    """The rows that share a cheap key with another. Equal rows always do."""
    keys = _cells(columns[0], rows)
    for column in columns[1:]:
        keys *= _ODD
        keys += _cells(column, rows)
    keys *= _ODD  # so that the top bits depend on every cell
    keys = (keys >> 32).astype(np.uint32)
    ordered = np.sort(keys)  # much faster than a hash table of them all
    shared, bits = ordered[1:][ordered[1:] == ordered[:-1]], len(keys).bit_length() + 1
    is_shared = np.zeros(2**bits, bool)  # by a key's top bits, which a few lone rows share too
    is_shared[shared >> 32 - bits] = True
    return is_shared.take(keys >> 32 - bits)


def _cells(column: ArrayLike, rows: NDArray[np.intp] | slice) -> NDArray[np.uint64]:
    """New numbers that are equal exactly where the cells are."""
    cells = pd.Series(column, copy=False).array[rows]
    if isinstance(cells, pd.Categorical):
        return cells.codes.astype(np.uint64)
    if cells.dtype.kind != "f":
        return pd.factorize(cells)[0].astype(np.uint64)
    numbers = cells.to_numpy(float, na_value=np.nan) + 0  # no −0
    numbers[np.isnan(numbers)] = np.nan
    return numbers.view(np.uint64)
