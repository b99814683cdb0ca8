"""Numbers as people write them: decimal commas, thousands marks, currency and percent signs."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mvbounds.io.formats import UNIT

_SPACE = "[ '’]"


def _pattern(decimal: str, group: str) -> str:
    lead = "[1-9][0-9]{0,2}"
    grouped = f"{lead}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}}|{lead}(?:{_SPACE}[0-9]{{3}})+"
    body = f"(?:{grouped}|[0-9]+)(?:{decimal}[0-9]*)?|{decimal}[0-9]+"
    return f"[-+]?(?:(?:{body})(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity))"


_PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}


def parse_plain(column: pd.Series) -> NDArray[np.float64] | None:
    """The fast way, for a column of plain numbers and empty cells. None for any other column."""
    cells = pa.array(column)
    try:
        cells[:50].filter(pc.not_equal(cells[:50], "")).cast(pa.float64())  # fail early
        if not pc.min(pc.binary_length(cells)).as_py():
            cells = pc.if_else(pc.equal(cells, ""), None, cells)
        return np.asarray(cells.cast(pa.float64()), dtype=float)
    except pa.ArrowInvalid:
        return None


def bare(values: pd.Series) -> pd.Series:
    """Values with plain digits, spaces and minus signs, and without a unit that they share."""
    values = values.str.normalize("NFKC").str.replace("−", "-")
    signs = values[values.str.contains(UNIT)].str.extract(f"({UNIT})", expand=False)
    if signs.nunique() == 1:
        return values.str.replace(f" ?{UNIT} ?", "", regex=True)
    return values


def readable(values: pd.Series, decimal: str) -> NDArray[np.bool_]:
    """Which values are numbers if `decimal` is the decimal mark."""
    return values.str.fullmatch(_PATTERNS[decimal]).to_numpy(dtype=bool)


def parse(values: pd.Series, decimal: str) -> NDArray[np.float64]:
    """The numbers, with NaN for each value that is none."""
    digits = values.where(readable(values, decimal))
    digits = digits.str.replace(f"{_SPACE}|[{',' if decimal == '.' else '.'}]", "", regex=True)
    return np.asarray(pa.array(digits.str.replace(",", ".")).cast(pa.float64()), dtype=float)
