"""What test rows say about one fixed vote."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaincc, betainccinv, betaincinv

_MARGIN = 1e-12  # relative, on the safe side of both δ and the limit, to cover their rounding
_SLACK = 1e-10  # relative: a quantile that is looser than this is searched for anew
_LEAST_DELTA = 1e-200  # from about 1e-260 the terms of a tail underflow, and it confirms nothing


def upper_limit(mistakes: float, rows: float, delta: float) -> float:
    """The one-sided Clopper–Pearson limit. Counts may be fractions, to project it to more rows."""
    if mistakes >= rows or delta < _LEAST_DELTA:
        return 1.0
    a, b, tail = mistakes + 1.0, float(rows - mistakes), delta * (1 - _MARGIN)
    return _confirmed(float(betainccinv(a, b, tail)), lambda p: betaincc(a, b, p) <= tail, 1.0)


def lower_limit(mistakes: float, rows: float, delta: float) -> float:
    """The one-sided Clopper–Pearson limit from below."""
    if mistakes <= 0 or delta < _LEAST_DELTA:
        return 0.0
    a, b, tail = float(mistakes), rows - mistakes + 1.0, delta * (1 - _MARGIN)
    return _confirmed(float(betaincinv(a, b, tail)), lambda p: betainc(a, b, p) <= tail, 0.0)


def _confirmed(quantile: float, holds: Callable[[float], bool], safe: float) -> float:
    """The tightest limit that `holds`, which the `safe` end of [0, 1] always does.

    SciPy's quantile is only a guess. In 1.17 it can be far off in either direction at 999 mistakes,
    and NaN for an extremely small δ. The tail itself is right there.
    """
    outwards = 1 if safe else -1
    limit = min(quantile * (1 + outwards * _MARGIN), 1.0)
    if holds(limit) and not holds(min(quantile * (1 - outwards * _SLACK), 1.0)):
        return limit
    limit, unsafe = safe, 1 - safe
    while (middle := (limit + unsafe) / 2) not in (limit, unsafe):
        limit, unsafe = (middle, unsafe) if holds(middle) else (limit, middle)
    return min(limit * (1 + outwards * _MARGIN), 1.0)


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
        return lower_limit(self.mistakes, self.rows, delta / 2), self.bound(delta / 2)
