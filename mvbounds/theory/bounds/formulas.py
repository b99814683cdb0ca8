"""One function per bound. docs/bounds.md has the same formulas in print.

A formula returns a number, which may exceed 1, or raises `FailedCondition`.
"""

import math

from mvbounds.theory.bounds.evidence import Moments
from mvbounds.theory.bounds.kl import complexity, kl_lower, kl_upper, xi
from mvbounds.theory.bounds.trinomial import reaches_half, worst_c_bound

WEAK_VOTERS = "A voter drawn by weight may be wrong half of the time or more."
IMPOSSIBLE = "No real voters have these rates, which come from different rows for each pair."


class FailedCondition(Exception):
    """A condition of the bound does not hold. The message says which."""


def first_order_bound(moments: Moments, delta: float) -> float:
    """2·E[W], by Markov's inequality."""
    return 2 * kl_upper(moments.gibbs, complexity(moments.kl, moments.rows, delta))


def tandem_bound(moments: Moments, delta: float) -> float:
    """4·E[W²]. Drawing a pair of voters doubles the KL term."""
    return 4 * kl_upper(moments.tandem, complexity(2 * moments.kl, moments.pair_rows, delta))


def c1_bound(moments: Moments, delta: float) -> float:
    """The C-bound from separate limits on the Gibbs loss and on "exactly one errs"."""
    gibbs = kl_upper(moments.gibbs, _xi_complexity(moments.kl, moments.rows, delta))
    split = kl_lower(moments.split, _xi_complexity(2 * moments.kl, moments.pair_rows, delta))
    _require(gibbs < 0.5, WEAK_VOTERS)
    _require(split < 0.5, IMPOSSIBLE)
    return 1 - (1 - 2 * gibbs) ** 2 / (1 - 2 * split)


def c2_bound(moments: Moments, delta: float) -> float:
    """The worst C-bound in one joint region for "both err" and "exactly one errs"."""
    m, radius = moments.pair_rows, 0.0
    if math.isfinite(m):
        radius = (2 * moments.kl + math.log(xi(int(m)) + m) - math.log(delta)) / m
    rates = (moments.tandem, moments.split, max(0.0, 1 - moments.tandem - moments.split))
    _require(not reaches_half(rates, radius), WEAK_VOTERS)
    return worst_c_bound(rates, radius)


def c_tandem_bound(moments: Moments, delta: float) -> float:
    """The C-bound from two-sided limits on the Gibbs loss and the tandem loss."""
    g_low, g_high = _gibbs_range(moments, delta)
    t_low, t_high = _pair_range(moments.tandem, moments.kl, moments.pair_rows, delta)
    _require(g_high < 0.5, WEAK_VOTERS)
    _require(t_low - g_high + 0.25 > 0, "The limits on g and t are too wide to divide by.")
    return (t_high - g_low**2) / (t_low - g_high + 0.25)


def cctnd_bound(moments: Moments, delta: float) -> float:
    """E[(W − μ)²]/(½ − μ)² at the best μ, by the Chebyshev–Cantelli inequality."""
    g_low, g_high = _gibbs_range(moments, delta)
    _, t_high = _pair_range(moments.tandem, moments.kl, moments.pair_rows, delta)
    _require(g_low < 0.5, WEAK_VOTERS)
    _require(t_high >= g_low**2, IMPOSSIBLE)
    shift = best_shift(g_low, g_high, t_high)
    return shifted_moment(g_low if shift >= 0 else g_high, t_high, shift)


def disagreement_bound(moments: Moments, delta: float) -> float:
    """4·E[W²] written as 4g − 2s, in which s needs no labels."""
    assert moments.disagreement is not None
    _, g_high = _gibbs_range(moments, delta)
    s_low, _ = _pair_range(moments.disagreement, moments.kl, moments.disagreement_rows, delta)
    return 4 * g_high - 2 * s_low


def shifted_moment(gibbs: float, tandem: float, shift: float) -> float:
    """E[(W − μ)²]/(½ − μ)² from E[W], E[W²] and μ."""
    return (tandem - 2 * shift * gibbs + shift**2) / (0.5 - shift) ** 2


def best_shift(g_low: float, g_high: float, tandem: float) -> float:
    """The μ < ½ with the least `shifted_moment`, where μ ≥ 0 reads g_low and μ < 0 g_high."""
    if g_low < 0.5 and g_low / 2 > tandem:
        return min((g_low / 2 - tandem) / (0.5 - g_low), 0.5 - 1e-6)
    if g_high < 0.5 and g_high / 2 < tandem:
        return (g_high / 2 - tandem) / (0.5 - g_high)
    return 0.0


def _gibbs_range(moments: Moments, delta: float) -> tuple[float, float]:
    budget = complexity(moments.kl, moments.rows, delta, shares=2)
    return kl_lower(moments.gibbs, budget), kl_upper(moments.gibbs, budget)


def _pair_range(rate: float, kl: float, rows: float, delta: float) -> tuple[float, float]:
    budget = complexity(2 * kl, rows, delta, shares=2)
    return kl_lower(rate, budget), kl_upper(rate, budget)


def _xi_complexity(kl: float, rows: float, delta: float) -> float:
    if math.isinf(rows):
        return 0.0
    return (kl + math.log(2 * xi(int(rows))) - math.log(delta)) / rows


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise FailedCondition(otherwise)
