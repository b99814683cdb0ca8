"""The worst C-bound over a KL ball of rates (both err, exactly one errs, neither errs).

With h = 1/(1 − 2μ), the shifted parabola averages to Σ qₖ·vₖ for v = ((1+h)², 1 − h², (1−h)²).
The most that this can be on the ball of radius ε around p is, by duality, the least
ν − exp(Σ pₖ·ln(ν − vₖ) − ε) over ν > max v. Every (h, ν) gives a valid bound, so a search that
stops early errs on the safe side.
"""

import math
from typing import NamedTuple

from scipy.optimize import minimize_scalar

Rates = tuple[float, float, float]

_LOG_H = (-14.0, 7.0)
_LOG_GAP = (-40.0, 30.0)
_LOG_GAP_TOLERANCE = 1e-7
_MOST_STEPS = 100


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
    # The search makes hundreds of small steps, in which NumPy's numbers are slower than Python's.
    both, one, neither = (max(float(rate), 0.0) for rate in rates)
    rates, radius = (both, one, neither), float(radius)
    best = minimize_scalar(
        lambda log_h: _largest_average(rates, radius, math.exp(log_h))[0],
        bounds=_LOG_H,
        method="bounded",
        options={"xatol": 1e-7},
    )
    value, gap, mean = _largest_average(rates, radius, h := math.exp(best.x))
    if radius == 0:
        return Worst(value, tuple(-drop for drop in _drops(h)), math.inf)
    return Worst(value, tuple(-mean * math.log1p(drop / gap) for drop in _drops(h)), mean)


def _drops(h: float) -> Rates:
    """How far each v lies below the largest."""
    return 0.0, 2 * h * (1 + h), 4 * h


def _largest_average(rates: Rates, radius: float, h: float) -> tuple[float, float, float]:
    """The average, with the dual's gap ν − max v and its term exp(Σ pₖ·ln(ν − vₖ) − ε)."""
    top, (_, one_drop, neither_drop) = (1 + h) ** 2, _drops(h)
    _, one, neither = rates
    if radius == 0:
        return top - (one * one_drop + neither * neither_drop), math.inf, math.inf
    gap = _best_gap(rates, radius, one_drop, neither_drop)
    log_mean = one * math.log1p(one_drop / gap) + neither * math.log1p(neither_drop / gap) - radius
    return top - gap * math.expm1(log_mean), gap, gap * math.exp(log_mean)


def _best_gap(rates: Rates, radius: float, one_drop: float, neither_drop: float) -> float:
    """Where the dual stops falling, by Newton's steps in ln(gap), or by halving where they stray.

    A search for weights asks this ten thousand times, so SciPy's root finders cost too much a call.
    """
    both, one, neither = rates
    low, high = _LOG_GAP
    variance = both * (one * one_drop**2 + neither * neither_drop**2)
    variance += one * neither * (one_drop - neither_drop) ** 2
    log_gap = math.log(variance / (2 * radius)) / 2 if variance else low  # right for a small ball
    log_gap = min(max(log_gap, low), high)
    for _ in range(_MOST_STEPS):
        gap = math.exp(log_gap)
        on_one, on_neither = gap / (gap + one_drop), gap / (gap + neither_drop)
        total = both + one * on_one + neither * on_neither
        descent = math.log(total) - one * math.log(on_one) - neither * math.log(on_neither) - radius
        low, high = (log_gap, high) if descent > 0 else (low, log_gap)
        curvature = (both + one * on_one**2 + neither * on_neither**2) / total - total
        step = descent / curvature if curvature > 0 else math.inf
        if not low <= log_gap + step <= high:
            step = (low + high) / 2 - log_gap
        log_gap += step
        if abs(step) < _LOG_GAP_TOLERANCE:
            break
    return math.exp(log_gap)
