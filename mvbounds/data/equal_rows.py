"""Find rows that repeat. Copies of a training row leak into the rows that score a voter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.text import percent

_SUSPICIOUS_SHARE = 0.25


def repeats(columns: Sequence[ArrayLike]) -> NDArray[np.bool_]:
    """True for each row that equals an earlier row in every column."""
    rows = len(pd.Series(columns[0], copy=False))
    candidates, group = np.arange(rows), np.zeros(rows, np.int64)
    for column in columns:  # most rows are alone in their group after a few columns
        codes, values = pd.factorize(pd.Series(column, copy=False).iloc[candidates])
        group, _ = pd.factorize(group * (len(values) + 1) + codes + 1)
        crowded = np.bincount(group)[group] > 1
        candidates, group = candidates[crowded], group[crowded]
        if not len(candidates):
            break
    repeated = np.zeros(rows, bool)
    repeated[candidates[pd.Series(group).duplicated().to_numpy()]] = True
    return repeated


def copied_rows_warning(equal: int, rows: int) -> str | None:
    """A warning, if so many rows repeat that they may be copies."""
    if equal <= _SUSPICIOUS_SHARE * rows:
        return None
    return (
        f"{equal:,} of {rows:,} rows ({percent(equal / rows)}) are equal to an earlier row. If "
        "they are copies or oversampling, and not independent draws, the bounds can be false: "
        "drop the duplicates."
    )
