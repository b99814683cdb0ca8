"""`Cells`: a column of text, looked at one distinct value at a time."""

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mvbounds.caching import cached_property
from mvbounds.io.formats.tokens import MISSING_AMONG_NUMBERS
from mvbounds.io.inference import numbers
from mvbounds.theory.votes.codes import code_type


class Cells:
    """A column of text as its distinct values, trimmed, and each row's position among them."""

    def __init__(self, column: pd.Series) -> None:
        codes, raw = pd.factorize(column)
        self.codes = codes.astype(code_type(len(raw)))  # most need one byte a row
        self.values = pd.Series(raw, dtype="str").str.strip()
        if not self.values.str.isascii().all():
            self.values = self.values.str.normalize("NFC")

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.values))

    def among(self, spellings: frozenset[str]) -> NDArray[np.bool_]:
        return np.array(numbers.among(pa.array(self.values.array), spellings), dtype=bool)

    def spread(self, values: pd.Series | NDArray[np.float64]) -> pd.Series:
        """One value per distinct cell as one value per row."""
        each = pd.Series(values)
        return pd.Series(each.array.take(self.codes), None, each.dtype, each.name, copy=False)

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        return ~self.among(MISSING_AMONG_NUMBERS)

    @cached_property
    def has_digit(self) -> NDArray[np.bool_]:
        return self.values.str.contains(r"\d|[０-９]|(?i:inf)").to_numpy(dtype=bool)

    def share(self, chosen: NDArray[np.bool_]) -> float:
        """The share of chosen cells among those that are not missing."""
        if not (chosen := chosen & self.present).any():
            return 0
        return self.counts[chosen].sum() / self.counts[self.present].sum()

    @cached_property
    def bare(self) -> pd.Series:
        return numbers.bare(self.values)

    @cached_property
    def readable(self) -> dict[str, NDArray[np.bool_]]:
        return {mark: numbers.readable(self.bare, mark) for mark in ".,"}

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, if only one of the two makes these values numbers."""
        point, comma = self.share(self.readable["."]), self.share(self.readable[","])
        if point == comma or max(point, comma) <= 0.5:
            return None
        return "." if point > comma else ","
