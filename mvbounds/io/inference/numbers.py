"""Numbers as people write them: decimal commas, thousands marks, units and brackets."""

import re
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mvbounds.io.formats.tokens import MISSING_AMONG_NUMBERS, UNIT, is_missing

_SPACE = "[ '’]"
_TO_FLOAT = pc.CastOptions(pa.float64())
_NULL = pa.scalar(None, pa.large_string())


def _pattern(decimal: str, group: str) -> str:
    lead = "[1-9][0-9]{0,2}"
    grouped = f"{lead}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}}|{lead}(?:{_SPACE}[0-9]{{3}})+"
    plain = f"(?:[0-9]+(?:{decimal}[0-9]*)?|{decimal}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    return f"[-+]?(?:(?:{grouped})(?:{decimal}[0-9]*)?|{plain}|(?i:inf|infinity))"


_PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}


_PLAIN = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_MAY_BE_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_TOP_ROWS = 20


class Plain(NamedTuple):
    """A column of numbers without thousands marks or units."""

    values: NDArray[np.float64]
    gaps: list[str]  # how the missing ones were spelled
    mark: str
    is_proven: bool  # a cell near the top shows that the mark is no thousands mark


def parse_plain(column: pd.Series) -> Plain | None:
    """The fast way, for a column of plain numbers and gaps. None for any other column."""
    cells, gaps = pa.array(column.array), []
    top = cells[:_TOP_ROWS].to_pylist()
    present = [cell for cell in top if not is_missing(cell)]
    if not all(map(_PLAIN.fullmatch, present)):
        return None
    mark = "," if "," in "".join(present) else "."
    values = _floats(cells, mark) if len(present) == len(top) else None
    if values is None:
        missing = among(cells, MISSING_AMONG_NUMBERS)
        gaps = pc.unique(cells.filter(missing)).to_pylist()
        values = _floats(pc.if_else(missing, _NULL, cells), mark) if gaps else None
    if values is None or (not present and np.isnan(values).all()):
        return None
    is_proven = any(mark in cell and not _MAY_BE_GROUPED.fullmatch(cell) for cell in present)
    return Plain(values, gaps, mark, is_proven)


def _floats(cells: Any, mark: str) -> NDArray[np.float64] | None:
    if mark == ",":
        if contains(cells, "."):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return np.asarray(pc.call_function("cast", [cells], _TO_FLOAT).to_numpy(False))
    except pa.ArrowInvalid:
        return None


def contains(cells: Any, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def among(cells: Any, spellings: frozenset[str]) -> Any:
    """Which cells of an Arrow array have one of these spellings, in any case."""
    return pc.is_in(pc.ascii_lower(cells), options=_lookup(spellings))


@cache
def _lookup(spellings: frozenset[str]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(spellings, pa.large_string()))


def bare(values: pd.Series) -> pd.Series:
    """Values with plain digits, spaces and minus signs, and without a unit that they share.

    An accountant's (41.36) is −41.36, and so is 41.36-. But 2- may be a grade, and stays.
    """
    values = values.str.normalize("NFKC").str.replace("−", "-")
    if values.str.endswith(")").any():
        values = values.str.replace(rf"^({UNIT}?) ?\( ?([^-+()]+?) ?\)$", r"-\1\2", regex=True)
    if values.str.endswith("-").any():
        values = values.str.replace(r"^([0-9][0-9.,' ]*[.,][0-9]+)-$", r"-\1", regex=True)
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
