"""Notice new rows that lie far outside what a model was trained on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from mvbounds import text
from mvbounds.datasets import Encoder

_NOTABLE_SHARE = 0.05
_FALSE_ALARM = 1e-4


@dataclass(frozen=True, eq=False)
class Ranges:
    """Each numeric feature's least and greatest value in the table. No voter reads them."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    rows: int
    names: tuple[str, ...]

    @classmethod
    def of(cls, features: Any, encoder: Encoder | None) -> "Ranges | None":
        """None for rows that are no array of numbers."""
        if not _is_numbers(features):
            return None
        low, high = (f.reduce(features).astype(float) for f in (np.fmin, np.fmax))
        low[list(encoder.category_positions if encoder else ())] = np.nan
        names = encoder.columns if encoder else tuple(f"column {i + 1}" for i in range(len(low)))
        return cls(low, high, len(features), names)

    def warnings(self, features: Any) -> list[str]:
        """A value is far outside if it lies a whole range's width beyond either end."""
        if not _is_numbers(features) or features.shape[1] != len(self.low):
            return []
        width = self.high - self.low
        far = (features < self.low - width) | (features > self.high + width)
        counts = far.sum(axis=0)
        # A fresh row from the same source is beyond an end with chance 2/(rows + 1) at most.
        chance = bdtrc(counts - 1, len(features), min(1, 2 / (self.rows + 1)))
        odd = (counts > _NOTABLE_SHARE * len(features)) | (chance < _FALSE_ALARM)
        if not odd.any():
            return []
        return [
            f"The values of {text.listing(np.array(self.names)[odd])} lie far outside the training "
            f"range in {far[:, odd].any(axis=1).sum():,} of {text.counted(len(features), 'row')}. "
            "The guarantee does not cover rows from another source: check the units."
        ]


def _is_numbers(features: Any) -> bool:
    is_table = isinstance(features, np.ndarray) and features.ndim == 2
    return is_table and features.dtype.kind in "iuf" and len(features) > 0
