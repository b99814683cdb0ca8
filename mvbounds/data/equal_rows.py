"""Find rows that repeat."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.text import percent

_FIRST_COLUMNS = 4


def repeats(columns: Sequence[ArrayLike]) -> NDArray[np.bool_]:
    """True for each row that equals an earlier row in every column."""
    # After a few columns most rows are already alone, and need no further look.
    repeated = _table(columns[:_FIRST_COLUMNS]).duplicated(keep=False).to_numpy(copy=True)
    if repeated.any():
        repeated[repeated] = _table(columns)[repeated].duplicated()
    return repeated


def row_codes(matrix: NDArray[Any]) -> NDArray[np.intp]:
    """A code for each row, counted from 0 and shared by the rows that have the same bytes."""
    cells = np.ascontiguousarray(matrix)
    rows = cells.view(f"V{cells.shape[1] * cells.itemsize}").ravel().astype(object)
    return pd.factorize(pd.util.hash_array(rows, categorize=False))[0]


def _table(columns: Sequence[ArrayLike]) -> pd.DataFrame:
    return pd.DataFrame(
        {i: pd.Series(c, copy=False).array for i, c in enumerate(columns)}, copy=False
    )


def copied_rows_warning(equal: int, rows: int) -> str | None:
    """A warning, if so many rows repeat that they may be copies."""
    if equal <= 0.25 * rows:
        return None
    return (
        f"{equal:,} of {rows:,} rows ({percent(equal / rows)}) are equal to an earlier row. If "
        "they are copies or oversampling, and not independent draws, the bounds can be false: "
        "drop the duplicates."
    )
