"""`Ranges`: what a model remembers of its training rows, to check new ones against."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.checks.finding import Finding
from mvbounds.checks.new_rows import far_outside, more_gaps
from mvbounds.datasets.features import Encoder
from mvbounds.datasets.inputs import Inputs

_ROUNDING = float(np.finfo(np.float32).eps)


@dataclass(frozen=True, eq=False)
class Ranges:
    """Each numeric feature's least and greatest value in the table. No voter reads them."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    rows: int
    names: tuple[str, ...]
    gaps: NDArray[np.int64]  # each feature's missing values, and lone categories
    wordless: dict[str, int] = field(default_factory=dict)  # the rows of each column of text

    @classmethod
    def of(cls, features: Any, encoder: Encoder | None) -> "Ranges | None":
        """None for rows that are no array of numbers."""
        wordless = {name: int(rows.sum()) for name, rows in Inputs.of(features).wordless.items()}
        if not _is_numbers(features := Inputs.of(features).matrix):
            return None
        low, high = (f.reduce(features).astype(float) for f in (np.fmin, np.fmax))
        low[list(encoder.category_positions if encoder else ())] = np.nan
        names = encoder.columns if encoder else tuple(f"column {i + 1}" for i in range(len(low)))
        gaps, novelty = np.isnan(features).sum(axis=0), encoder.novelty if encoder else {}
        # A new category counts as missing, and about as many will be new as now stand once.
        once = (len(features) - gaps) * np.array([novelty.get(name, 0) for name in names])
        return cls(low, high, len(features), names, gaps + once.round().astype(int), wordless)

    def findings(self, features: Any) -> list[Finding]:
        """Signs that these rows come from another source."""
        wordless, features = Inputs.of(features).wordless, Inputs.of(features).matrix
        if not _is_numbers(features) or features.shape[1] != len(self.low):
            return []
        # A constant has no width to allow for rounding, and earlier releases stored it rounded.
        slack = np.where(self.low == self.high, abs(self.low) * _ROUNDING, 0)
        found = far_outside(features, self.low - slack, self.high + slack, self.rows, self.names)
        missing = np.column_stack([np.isnan(features), *wordless.values()])
        if self.names:  # a wholly blank row is a spacer, and does not count
            missing = missing[~missing.all(axis=1)]
        gaps = np.array([*self.gaps, *map(self.wordless.get, wordless)], int)
        return found + more_gaps(missing, gaps, self.rows, (*self.names, *wordless))


def _is_numbers(features: Any) -> bool:
    is_table = isinstance(features, np.ndarray) and features.ndim == 2
    return is_table and features.dtype.kind in "iuf" and len(features) > 0
