"""Limits on the share of cases beyond a threshold, which hold for every threshold at once.

If k of n rows lie beyond a threshold, the true share beyond it is at most Uₖ₊₁, an order statistic
of n uniform draws. Ties only lower it. So it is enough that Uₖ₊₁ ≤ CP(k, n, α) at every rank k.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import gammaln, xlogy

from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.votes.pairs import Floats

_RANKS, _REACH = 100, 0.75
_DEVIATIONS = 10  # a Poisson count strays further from its mean with a chance below 1e-22
_LEAST_DELTA = 1e-9  # below it rounding could matter, so δ is simply split among the ranks
_TOLERANCE = 1e-4  # of log α


def ranks_of(rows: int) -> NDArray[np.intp]:
    """They depend on the number of rows alone, and lie closest where few rows are beyond."""
    return np.unique((_REACH * rows * np.linspace(0, 1, _RANKS) ** 2).astype(np.intp))


def band_limits(beyond: ArrayLike, rows: int, delta: float) -> Floats:
    """For each count of rows beyond a threshold, the limit of the next rank. Past the last, 1."""
    ranks = ranks_of(rows)
    limits = _limits(ranks, rows, level(rows, delta))
    return np.append(limits, 1.0)[np.searchsorted(ranks, beyond)]


@lru_cache(maxsize=1024)
def level(rows: int, delta: float) -> float:
    """The largest α at which all the ranks' limits hold together, except with chance δ."""
    ranks = ranks_of(rows)
    if len(ranks) == 1 or delta < _LEAST_DELTA:
        return delta / len(ranks)

    def excess(log_level: float) -> float:
        limits = _limits(ranks, rows, math.exp(log_level))
        return math.log(chance_broken(ranks, limits, rows) / delta)

    found = brentq(excess, math.log(delta / len(ranks) / 2), math.log(delta), xtol=_TOLERANCE)
    return math.exp(found - 2 * _TOLERANCE)


def chance_broken(ranks: NDArray[np.intp], limits: Floats, rows: int) -> float:
    """The chance that Uₖ₊₁ is above its limit at some rank k.

    Uniform draws are a Poisson process that is known to have `rows` points. This carries the
    chances of its count from one limit to the next, and sets aside the counts of k or less at each.
    """
    chances, least, reached, broken = np.ones(1), 0, 0.0, 0.0  # chances[i] is of `least` + i
    for rank, limit in zip(ranks.tolist(), limits.tolist(), strict=True):
        mean = rows * (limit - reached)
        steps = np.arange(max(0, int(mean - _spread(mean))), int(mean + _spread(mean)))
        chances, least = np.convolve(chances, _poisson(steps, mean)), least + int(steps[0])
        too_few = chances[: max(0, rank + 1 - least)]
        rest = rows - least - np.arange(len(too_few))
        broken += float(too_few @ _poisson(rest, rows * (1 - limit)))
        most = min(rows, int(rows * limit + _spread(rows * limit)))
        chances, least = chances[len(too_few) : most + 1 - least], least + len(too_few)
        reached = limit
    return broken / float(_poisson(rows, rows))


def _limits(ranks: NDArray[np.intp], rows: int, alpha: float) -> Floats:
    return np.array([upper_limit(rank, rows, alpha) for rank in ranks.tolist()])


def _spread(mean: float) -> float:
    return _DEVIATIONS * (math.sqrt(mean) + 3)


def _poisson(counts: NDArray[np.intp] | int, mean: float) -> Floats:
    return np.asarray(np.exp(xlogy(counts, mean) - mean - gammaln(counts + 1)))
