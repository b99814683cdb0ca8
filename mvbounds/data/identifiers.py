"""Spot columns that name rows and do not describe them. This never looks at a label."""

import re

import numpy as np
import pandas as pd

_LEAST_ROWS = 20
_INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)?|index|level_0|row[ _.]?(names?|number|no)?|#", re.I)
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid|key|no|nr))\.?|.*[a-z](Id|ID)")


def is_row_index(name: str, column: pd.Series) -> bool:
    """A column that is named like a row index or an id, and has no value twice."""
    return bool(_INDEX_NAME.fullmatch(name) or _ID_NAME.fullmatch(name)) and column.is_unique


def is_identifier(name: str, column: pd.Series) -> bool:
    """A saved row index, a running number in any order, or text that hardly ever repeats."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        present = int(np.count_nonzero(column.array.codes >= 0))
        many = present >= _LEAST_ROWS and len(column.cat.categories) > 0.9 * present
        return many or is_row_index(name, column)
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return False
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if is_row_index(name, column):
        return bool((values % 1 == 0).all())
    if len(values) < _LEAST_ROWS or values[0] % 1 or np.ptp(values) != len(values) - 1:
        return False
    return bool((np.diff(np.sort(values)) == 1).all())
