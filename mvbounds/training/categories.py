"""A voter's own category codes, ranked among its bag.

Ranked over the whole table, a scored row's value would have a place among the others that a new
row's value never gets, and the bounds would be false.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import get_tags

# By column position: for each of the table's category codes, the number of its loose spelling.
Spellings = Mapping[int, NDArray[np.intp]]


@dataclass(frozen=True, eq=False)
class BagCategories:
    """The table's codes that a bag holds. Any other value is `unknown` to its voter."""

    met: dict[int, NDArray[np.int32]]
    spellings: Spellings
    unknown: float

    @classmethod
    def of(
        cls, bag: NDArray[np.float32], spellings: Spellings, model: Any, takes_gaps: bool
    ) -> "BagCategories":
        met = {i: np.unique(bag[~np.isnan(bag[:, i]), i]).astype(np.int32) for i in spellings}
        tags = get_tags(model).input_tags
        fixed = 0 if tags.positive_only else -1
        return cls(met, spellings, np.nan if takes_gaps or tags.allow_nan else fixed)

    def recode(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """The rows, with the bag's ranks in place of the table's codes."""
        rows = rows.copy()
        for position, met in self.met.items():
            codes = np.nan_to_num(rows[:, position], nan=-1).astype(np.intp)
            rows[:, position] = self._ranks(met, self.spellings[position])[codes]
        return rows

    def _ranks(self, met: NDArray[np.int32], spellings: NDArray[np.intp]) -> NDArray[np.float64]:
        """A value that the bag lacks stands for the one in it that is spelled alike, if any."""
        alike = np.full(len(spellings), self.unknown, float)
        alike[spellings[met]] = np.arange(len(met))
        alike[np.bincount(spellings[met], minlength=len(spellings)) > 1] = self.unknown
        ranks = np.append(alike[spellings], self.unknown)
        ranks[met] = np.arange(len(met))
        return ranks
