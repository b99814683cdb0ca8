"""Notice new rows that lie far outside what a model was trained on, or that lack what it had."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc
from scipy.stats import hypergeom

from mvbounds import text
from mvbounds.datasets.features import Encoder

_NOTABLE_SHARE = 0.05
_NOTABLE_GAPS = 0.2  # by which a column's share of missing values must have grown
_FALSE_ALARM = 1e-4


@dataclass(frozen=True, eq=False)
class Ranges:
    """Each numeric feature's least and greatest value in the table. No voter reads them."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    rows: int
    names: tuple[str, ...]
    gaps: NDArray[np.int64] | None = None  # each feature's missing values, and lone categories

    @classmethod
    def of(cls, features: Any, encoder: Encoder | None) -> "Ranges | None":
        """None for rows that are no array of numbers."""
        if not _is_numbers(features):
            return None
        low, high = (f.reduce(features).astype(float) for f in (np.fmin, np.fmax))
        low[list(encoder.category_positions if encoder else ())] = np.nan
        names = encoder.columns if encoder else tuple(f"column {i + 1}" for i in range(len(low)))
        gaps, novelty = np.isnan(features).sum(axis=0), (encoder and encoder.novelty) or {}
        # A new category counts as missing, and about as many will be new as now stand once.
        once = (len(features) - gaps) * np.array([novelty.get(name, 0) for name in names])
        return cls(low, high, len(features), names, gaps + once.round().astype(int))

    def warnings(self, features: Any) -> list[str]:
        """Signs that these rows come from another source."""
        if not _is_numbers(features) or features.shape[1] != len(self.low):
            return []
        return self._far_outside(features) + self._more_gaps(features)

    def _more_gaps(self, features: NDArray[Any]) -> list[str]:
        """By Fisher's exact test. A wholly blank row is a spacer, and does not count."""
        if self.gaps is None:
            return []
        missing = np.isnan(features)
        missing = missing[~missing.all(axis=1)]
        rows, counts = len(missing), missing.sum(axis=0)
        odd = np.flatnonzero(counts > rows * (self.gaps / self.rows + _NOTABLE_GAPS))
        if len(odd):
            in_both = counts[odd] + self.gaps[odd]
            odd = odd[hypergeom.sf(counts[odd] - 1, self.rows + rows, in_both, rows) < _FALSE_ALARM]
        if not len(odd):
            return []
        return [
            f"The values of {text.listing(np.array(self.names)[odd])} are missing or unknown far "
            f"more often than in training: in {missing[:, odd].any(axis=1).sum():,} of "
            f"{text.counted(rows, 'row')}. The guarantee does not cover rows from another source."
        ]

    def _far_outside(self, features: NDArray[Any]) -> list[str]:
        """A value is far outside if it lies a whole range's width beyond either end."""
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
