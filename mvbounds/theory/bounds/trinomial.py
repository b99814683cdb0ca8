"""The worst C-bound over a KL ball of rates (both err, exactly one errs, neither errs).

With h = 1/(1 − 2μ), the shifted parabola averages to Σ qₖ·vₖ for v = ((1+h)², 1 − h², (1−h)²).
The most that this can be on the ball of radius ε around p is, by duality, the least
ν − exp(Σ pₖ·ln(ν − vₖ) − ε) over ν > max v. Every (h, ν) gives a valid bound, so a search that
stops early errs on the safe side.
"""

import math
from typing import NamedTuple

from scipy.optimize import brentq, minimize_scalar

Rates = tuple[float, float, float]

_LOG_H = (-14.0, 7.0)
_LOG_GAP = (-40.0, 30.0)


def reaches_half(rates: Rates, radius: float) -> bool:
    """Whether the ball holds rates with E[W] ≥ ½. The nearest ones have a closed form."""
    both, one, neither = rates
    return both >= neither or one + 2 * math.sqrt(both * neither) >= math.exp(-radius)


class Worst(NamedTuple):
    """The bound, with its slopes in the three rates and in the radius."""

    value: float
    by_rate: tuple[float, ...]
    by_radius: float


def worst_c_bound(rates: Rates, radius: float) -> Worst:
    """The least, over μ, of the parabola's largest average on the ball."""
    best = minimize_scalar(
        lambda log_h: _largest_average(rates, radius, math.exp(log_h)).value,
        bounds=_LOG_H,
        method="bounded",
        options={"xatol": 1e-7},
    )
    return _largest_average(rates, radius, math.exp(best.x))


def _largest_average(rates: Rates, radius: float, h: float) -> Worst:
    top, drops = (1 + h) ** 2, (0, 2 * h * (1 + h), 4 * h)
    terms = [(p, drop) for p, drop in zip(rates, drops, strict=True) if p > 0]
    if radius == 0:
        return Worst(top - sum(p * drop for p, drop in terms), tuple(-d for d in drops), math.inf)

    def log_mean(gap: float) -> float:  # gap is ν − max v
        return sum(p * math.log1p(drop / gap) for p, drop in terms) - radius

    def descent(log_gap: float) -> float:  # positive while the dual still falls
        gap = math.exp(log_gap)
        return log_mean(gap) + math.log(sum(p * gap / (gap + drop) for p, drop in terms))

    low, high = _LOG_GAP
    if descent(low) <= 0:
        gap = math.exp(low)
    elif descent(high) >= 0:
        gap = math.exp(high)
    else:
        gap = math.exp(brentq(descent, low, high, xtol=1e-7))
    mean = gap * math.exp(log_mean(gap))
    slopes = tuple(-mean * math.log1p(drop / gap) for drop in drops)
    return Worst(top - gap * math.expm1(log_mean(gap)), slopes, mean)
