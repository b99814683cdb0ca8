"""What goes into a file reader, and what comes out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mvbounds.exceptions import InputError
from mvbounds.text import listing

PACKED = pa.dictionary(pa.int32(), pa.string())


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: work it out, and say what was assumed."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None
    day_first: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be “.” or “,”, not {self.decimal!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"The separator must be one character, not {self.separator!r}.")


@dataclass
class Sheet:
    """Named columns. One that `is_text` has a type that is still to be worked out."""

    columns: dict[str, pd.Series]
    notes: list[str] = field(default_factory=list)
    sheet_names: tuple[str, ...] = ()
    # Semicolon files come from places that write 1.234 for a thousand and more.
    may_group_with_points: bool = False
    absent_is_zero: bool = False  # LIBSVM does not write a column that is all zero

    @classmethod
    def of(
        cls, names: Sequence[str], columns: Sequence[pd.Series], notes: list[str], **details: Any
    ) -> "Sheet":
        """Give every column a name of its own."""
        names = [" ".join(name.split()) for name in names]
        repeated = [name for name, count in Counter(names).items() if name and count > 1]
        if repeated:
            notes = [*notes, f"Numbered the repeated column names {listing(repeated)}."]
        taken, named = set(names), {}
        for position, (name, column) in enumerate(zip(names, columns, strict=True), start=1):
            base = unique = name or f"Unnamed: {position - 1}"
            copy = 1
            while unique in named or (unique != name and unique in taken):
                copy += 1
                unique = f"{base} ({copy})"
            named[unique] = column.reset_index(drop=True).rename(unique)
        return cls(named, notes, **details)

    @property
    def n_rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))


def is_text(column: pd.Series) -> bool:
    """Raw text, either spelled out or packed as Arrow's dictionary of distinct values."""
    return isinstance(column.dtype, pd.StringDtype) or is_packed(column)


def is_packed(column: pd.Series) -> bool:
    return column.dtype == pd.ArrowDtype(PACKED)


def distinct_cells(column: pd.Series) -> tuple[NDArray[np.integer], pd.Series]:
    """A column of text as each row's position among its distinct values, and those values."""
    if not is_packed(column):
        codes, values = pd.factorize(column)
        return codes, pd.Series(values, dtype="str")
    packed = pa.chunked_array(pa.array(column)).combine_chunks()
    return packed.indices.to_numpy(), pd.Series(packed.dictionary, dtype="str")


def numbered_names(count: int) -> list[str]:
    return [f"column {position + 1}" for position in range(count)]
