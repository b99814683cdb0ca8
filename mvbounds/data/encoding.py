"""Features as float32: categories become codes, dates become days, and gaps stay NaN."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from mvbounds.exceptions import InputError
from mvbounds.text import listing, quoted

# scikit-learn sums a column in float32 to look for gaps, so the cap leaves room for the sum.
_LARGEST = 1e30


@dataclass(frozen=True)
class Encoder:
    """Codes come from the sorted values of a column. They never look at a label."""

    columns: tuple[str, ...]
    categories: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, features: pd.DataFrame) -> "Encoder":
        features = features.rename(columns=str)
        categories = {
            name: tuple(sorted({str(value) for value in column.dropna().unique()}))
            for name, column in features.items()
            if _is_categorical(column)
        }
        return cls(tuple(features.columns), categories)

    @property
    def category_positions(self) -> tuple[int, ...]:
        return tuple(i for i, name in enumerate(self.columns) if name in self.categories)

    def transform(self, features: Any) -> NDArray[np.float32]:
        """Columns are matched by name. A category that was never seen counts as missing."""
        if not isinstance(features, pd.DataFrame):
            features = pd.DataFrame(features)
            if features.shape[1] == len(self.columns):
                features.columns = list(self.columns)
        features = features.rename(columns=str)
        absent = [name for name in self.columns if name not in features]
        if absent:
            raise InputError(f"These rows lack the feature columns {listing(absent)}.")
        matrix = np.empty((len(features), len(self.columns)), np.float32)
        for position, name in enumerate(self.columns):
            matrix[:, position] = self._numbers(name, features[name])
        return matrix

    def _numbers(self, name: str, column: pd.Series) -> NDArray[np.float64]:
        if name in self.categories:
            local, values = pd.factorize(column)
            known = pd.Index(self.categories[name]).get_indexer([str(value) for value in values])
            return np.append(np.where(known < 0, np.nan, known), np.nan)[local]
        if types.is_datetime64_any_dtype(column):
            column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
        if types.is_timedelta64_dtype(column):
            column = column.dt.total_seconds() / 86_400
        try:
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"The column {quoted(name)} must hold numbers.") from error
        return np.clip(numbers, -_LARGEST, _LARGEST)


def _is_categorical(column: pd.Series) -> bool:
    column = column.infer_objects()
    return not (
        types.is_numeric_dtype(column)
        or types.is_datetime64_any_dtype(column)
        or types.is_timedelta64_dtype(column)
    )
