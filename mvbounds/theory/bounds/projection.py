"""What more scored rows would do to a bound, allowing for chance in the measured rates."""

import math
from collections.abc import Callable

from scipy.special import ndtr, ndtri

from mvbounds.theory.bounds.holdout import lower_limit, upper_limit

# A bound with `growth` times every count, and with its rates `shift` standard errors worse.
Projection = Callable[[float, float], float]

_PROBABLE = float(ndtri(0.8))
_TELLING = float(ndtri(0.85))  # above `_PROBABLE`, at which the size would grow without end
_SURE = float(ndtri(0.975))
_MOST_GROWTH = 2.0**40


def shifted(rate: float, rows: float, shift: float, kl: float = 0) -> float:
    """The exact limit that lies `shift` standard errors from a rate, on either side of it.

    Weights that the same rows chose flatter the rate, so their `kl` widens the distance.
    """
    if not shift:
        return rate
    tail = float(ndtr(-math.sqrt(shift**2 + 2 * kl)))
    return (upper_limit if shift > 0 else lower_limit)(rate * rows, rows, tail)


def floor_range(projected: Projection) -> tuple[float, float]:
    """A 95% interval for the bound with endless rows."""
    return projected(math.inf, -_SURE), projected(math.inf, _SURE)


def probable(projected: Projection, growth: float) -> float:
    """What the bound stays below four times in five. Both counts have their own chance in them."""
    return projected(growth, _PROBABLE * math.sqrt(1 + 1 / growth))


def growth_needed(projected: Projection, target: float, precision: float) -> float | None:
    """The factor on every count that probably meets the target, or None if none can be named."""
    if projected(math.inf, _TELLING) >= target:
        return None
    low, high = 0.0, 1.0
    while probable(projected, high) >= target:
        low, high = high, 4 * high
        if high > _MOST_GROWTH:
            return None
    while high - low > max(precision, high * 1e-9):
        middle = (low + high) / 2
        low, high = (middle, high) if probable(projected, middle) >= target else (low, middle)
    return high
