"""How many rows a bound would need, if the measured rates stayed as they are."""

from collections.abc import Callable

_MOST_GROWTH = 2.0**40


def growth_needed(limit: Callable[[float], float], target: float, precision: float) -> float | None:
    """The factor on every count at which `limit` falls below the target, or None if none does."""
    low, high = 0.0, 1.0
    while limit(high) >= target:
        low, high = high, 4 * high
        if high > _MOST_GROWTH:
            return None
    while high - low > precision:
        middle = (low + high) / 2
        low, high = (middle, high) if limit(middle) >= target else (low, middle)
    return high
