"""Find rows that repeat. Copies of a training row leak into the rows that score a voter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.text import percent

_SUSPICIOUS_SHARE = 0.25
_FIRST_COLUMNS = 4
_IGNORED_BITS = 12  # leaves a table of flags of one megabyte
_BLOCK_ROWS = 2**14  # small enough to stay in the processor's cache
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing


def repeats(columns: Sequence[ArrayLike]) -> NDArray[np.bool_]:
    """True for each row that equals an earlier row in every column, judged by a 64-bit hash."""
    series = [pd.Series(column, copy=False) for column in columns]
    # After a few columns most rows are already alone, and need no further look.
    suspects = np.flatnonzero(_may_be_shared(_digest(series[:_FIRST_COLUMNS])))
    repeated = np.zeros(len(series[0]), bool)
    repeated[suspects] = pd.Series(
        _digest([column.iloc[suspects] for column in series])
    ).duplicated()
    return repeated


def _may_be_shared(digest: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """True for every digest that occurs twice, and for a few others that start like one."""
    short = (digest >> np.uint64(32)).astype(np.uint32)
    ordered = np.sort(short)  # much quicker than a hash table over all the rows
    is_twice = np.zeros(2 ** (32 - _IGNORED_BITS), bool)
    is_twice[ordered[1:][ordered[1:] == ordered[:-1]] >> _IGNORED_BITS] = True
    return is_twice.take(short >> _IGNORED_BITS)


def _digest(columns: Sequence[pd.Series]) -> NDArray[np.uint64]:
    arrays, digest = list(map(_as_numbers, columns)), np.zeros(len(columns[0]), np.uint64)
    for start in range(0, len(digest), _BLOCK_ROWS):
        block = digest[start : start + _BLOCK_ROWS]
        for array in arrays:
            block ^= _bits(array[start : start + _BLOCK_ROWS])
            block ^= block >> np.uint64(32)
            block *= _MIXER
    return digest


def _as_numbers(column: pd.Series) -> NDArray[Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes
    is_plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
    return column.to_numpy() if is_plain else pd.factorize(column)[0]


def _bits(numbers: NDArray[Any]) -> NDArray[np.uint64]:
    """64 bits that are equal exactly where the numbers are."""
    if numbers.dtype.kind != "f":
        return numbers.astype(np.uint64)
    values = np.add(numbers, 0, dtype=np.float64)  # −0 becomes 0
    values[np.isnan(values)] = np.nan
    return values.view(np.uint64)


def copied_rows_warning(equal: int, rows: int) -> str | None:
    """A warning, if so many rows repeat that they may be copies."""
    if equal <= _SUSPICIOUS_SHARE * rows:
        return None
    return (
        f"{equal:,} of {rows:,} rows ({percent(equal / rows)}) are equal to an earlier row. If "
        "they are copies or oversampling, and not independent draws, the bounds can be false: "
        "drop the duplicates."
    )
