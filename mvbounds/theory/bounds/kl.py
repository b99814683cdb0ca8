"""The binary kl divergence, its two inverses, and the relaxations that the optimisers use."""

import math
from functools import lru_cache
from numbers import Real

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, logsumexp, rel_entr, xlogy

from mvbounds.exceptions import InputError, own_errors

_BRACKET = 1e-14


def binary_kl(p: float, q: float) -> float:
    """kl(p‖q) for 0 < q < 1."""
    wrong = p * math.log(p / q) if p > 0 else 0.0
    right = (1 - p) * (math.log1p(-p) - math.log1p(-q)) if p < 1 else 0.0
    return wrong + right


@own_errors
def kl_upper(p: float, budget: float) -> float:
    """The largest true rate q with kl(p ‖ q) ≤ budget.

    Parameters
    ----------
    p : float
        The measured rate, from 0 to 1.
    budget : float
        The divergence allowed, such as (KL + ln(2√n/δ))/n.

    Returns
    -------
    float
        The limit, to within 1e-14 and on the safe side.

    Examples
    --------
    >>> round(mvbounds.kl_upper(0.1, 0.02), 2)
    0.17
    """
    return _invert(p, budget, outside=1.0)


@own_errors
def kl_lower(p: float, budget: float) -> float:
    """The smallest true rate q with kl(p ‖ q) ≤ budget.

    Parameters
    ----------
    p : float
        The measured rate, from 0 to 1.
    budget : float
        The divergence allowed, such as (KL + ln(2√n/δ))/n.

    Returns
    -------
    float
        The limit, to within 1e-14 and on the safe side.

    Examples
    --------
    >>> round(mvbounds.kl_lower(0.1, 0.02), 2)
    0.05
    """
    return _invert(p, budget, outside=0.0)


def _invert(p: float, budget: float, outside: float) -> float:
    """Bisect between p and an end of [0, 1], and return the bracket's outer, safe end."""
    if not (isinstance(p, Real) and isinstance(budget, Real) and 0 <= p <= 1 and budget >= 0):
        raise InputError(
            f"kl needs a rate from 0 to 1 and a budget of 0 or more, not {p!r} and {budget!r}."
        )
    if budget == 0:
        return p
    inside = p
    while abs(outside - inside) > _BRACKET:
        middle = (inside + outside) / 2
        if binary_kl(p, middle) <= budget:
            inside = middle
        else:
            outside = middle
    return outside


def complexity(kl: float, rows: float, delta: float, delta_parts: int = 1) -> float:
    """(KL + ln(2√n/δ))/n, with δ split in `delta_parts`. Endless rows cost nothing."""
    if math.isinf(rows):
        return 0.0
    return (kl + math.log(2 * delta_parts * math.sqrt(rows)) - math.log(delta)) / rows


@lru_cache(maxsize=1024)
def xi(n: int) -> float:
    """ξ(n) = Σₖ C(n,k)·(k/n)ᵏ·(1 − k/n)ⁿ⁻ᵏ, which lies between √n and 2√n."""
    if n > 20_000:  # Ramanujan's series, cut where it errs upwards, by under 2e-6
        return math.sqrt(math.pi * n / 2) * (1 + 1 / (12 * n)) + 2 / 3
    k = np.arange(n + 1)
    half = xlogy(k, k / n) - gammaln(k + 1)
    return float(np.exp(logsumexp(gammaln(n + 1) + half + half[::-1])))


def kl_divergence(weights: NDArray[np.float64], prior: NDArray[np.float64] | None = None) -> float:
    """KL(ρ‖π), by default for a uniform prior π."""
    if prior is not None:
        return max(0.0, float(rel_entr(weights, prior).sum()))
    if weights.min() == weights.max():
        return 0.0
    return max(0.0, float(xlogy(weights, weights * len(weights)).sum()))


def best_lambda(p: float, budget: float) -> float:
    """The λ at which `lambda_bound` is least."""
    return 2 / (math.sqrt(2 * p / budget + 1) + 1)


def lambda_bound(p: float, budget: float, lam: float) -> float:
    """The PAC-Bayes-λ bound, which is at least kl⁺(p, budget) for every λ in (0, 2)."""
    return p / (1 - lam / 2) + budget / (lam * (1 - lam / 2))
