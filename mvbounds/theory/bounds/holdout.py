"""What test rows say about one fixed vote."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainccinv, betaincinv


def upper_limit(mistakes: float, rows: float, delta: float) -> float:
    """The one-sided Clopper–Pearson limit. Counts may be fractions, to project it to more rows."""
    if mistakes >= rows:
        return 1.0
    limit = float(betainccinv(mistakes + 1, rows - mistakes, delta))
    return limit if limit <= 1 else 1.0  # SciPy gives NaN for an extremely small δ


@dataclass(frozen=True)
class HoldOut:
    """A vote's mistakes on rows that chose nothing, with exact Clopper–Pearson limits."""

    mistakes: int
    rows: int

    @classmethod
    def of(cls, wrong: NDArray[np.bool_]) -> "HoldOut":
        return cls(int(wrong.sum()), len(wrong))

    @property
    def error(self) -> float:
        return self.mistakes / self.rows

    def bound(self, delta: float) -> float:
        """The hold-out bound: the one-sided upper limit."""
        return upper_limit(self.mistakes, self.rows, delta)

    def interval(self, delta: float) -> tuple[float, float]:
        """The two-sided interval around the test error."""
        right = self.rows - self.mistakes
        low = float(betaincinv(self.mistakes, right + 1, delta / 2)) if self.mistakes else 0.0
        return low if low >= 0 else 0.0, self.bound(delta / 2)
