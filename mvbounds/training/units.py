"""`Units`: the rows, or the groups of rows, that splits, bags and folds draw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.training.randomness import picking_order


@dataclass(frozen=True, eq=False)
class Units:
    """Voters train on every row of a unit, but a unit is scored on one row, picked by the seed."""

    of_row: NDArray[np.intp]
    scored_row: NDArray[np.intp]

    @classmethod
    def of(cls, rows: int, groups: NDArray[np.intp] | None = None, seed: int = 0) -> "Units":
        if groups is None:
            each = np.arange(rows)
            return cls(each, each)
        of_row, order = pd.factorize(groups)[0], picking_order(seed, rows)
        return cls(of_row, order[np.unique(of_row[order], return_index=True)[1]])

    def __len__(self) -> int:
        return len(self.scored_row)

    def all_rows(self, units: NDArray[np.intp]) -> NDArray[np.intp]:
        """Every row of these units, in the units' order."""
        place = np.full(len(self), -1)
        place[units] = np.arange(len(units))
        rows = np.flatnonzero(place[self.of_row] >= 0)
        return rows[np.argsort(place[self.of_row[rows]], kind="stable")]
