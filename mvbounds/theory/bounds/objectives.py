"""The smooth λ forms of the bounds, with their analytic gradients in the weights."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mvbounds.theory.bounds.formulas import best_shift, shifted_moment
from mvbounds.theory.bounds.kl import best_lambda, complexity, kl_from_uniform
from mvbounds.theory.votes.pairs import Floats, Statistics, times


class Term(NamedTuple):
    """A function of the weights, at one point."""

    value: float
    gradient: Floats
    lam: float = math.nan  # λ* of the leading upper limit, where there is one


Objective = Callable[[Floats, Statistics, float], Term]


def first_order(weights: Floats, statistics: Statistics, delta: float) -> Term:
    errors = statistics.errors
    gibbs = _upper(_linear(errors.loss, weights), _budget(weights, 1, errors.rows, delta, 1))
    return Term(2 * gibbs.value, 2 * gibbs.gradient, gibbs.lam)


def tandem(weights: Floats, statistics: Statistics, delta: float) -> Term:
    errors = statistics.errors
    t = _upper(_quadratic(errors.tandem, weights), _budget(weights, 2, errors.pair_rows, delta, 1))
    return Term(4 * t.value, 4 * t.gradient, t.lam)


def cctnd(weights: Floats, statistics: Statistics, delta: float) -> Term:
    """μ is at its best, so its own movement adds nothing to the gradient."""
    errors = statistics.errors
    t = _upper(_quadratic(errors.tandem, weights), _budget(weights, 2, errors.pair_rows, delta, 2))
    gibbs, budget = _linear(errors.loss, weights), _budget(weights, 1, errors.rows, delta, 2)
    low, high = _lower(gibbs, budget), _upper(gibbs, budget)
    shift = best_shift(low.value, high.value, t.value)
    g = low if shift >= 0 else high
    gradient = (t.gradient - 2 * shift * g.gradient) / (0.5 - shift) ** 2
    return Term(shifted_moment(g.value, t.value, shift), gradient, t.lam)


def disagreement(weights: Floats, statistics: Statistics, delta: float) -> Term:
    errors, pooled = statistics.errors, statistics.pooled
    assert pooled is not None
    g = _upper(_linear(errors.loss, weights), _budget(weights, 1, errors.rows, delta, 2))
    s = _lower(_quadratic(pooled.split, weights), _budget(weights, 2, pooled.pair_rows, delta, 2))
    return Term(4 * g.value - 2 * s.value, 4 * g.gradient - 2 * s.gradient, g.lam)


def _linear(losses: Floats, weights: Floats) -> Term:
    return Term(float((losses * weights).sum()), losses)


def _quadratic(matrix: Floats, weights: Floats) -> Term:
    row_means = times(matrix, weights)
    return Term(float((row_means * weights).sum()), 2 * row_means)


def _budget(weights: Floats, draws: int, rows: int, delta: float, shares: int) -> Term:
    value = complexity(draws * kl_from_uniform(weights), rows, delta, shares)
    log_ratio = np.log(np.maximum(weights * len(weights), 1e-300))
    return Term(value, draws * (log_ratio + 1) / rows)


def _upper(p: Term, c: Term) -> Term:
    """p + c + √(c² + 2pc), which is at least kl⁺(p, c)."""
    root = math.sqrt(c.value**2 + 2 * p.value * c.value)
    gradient = (1 + c.value / root) * p.gradient + (1 + (c.value + p.value) / root) * c.gradient
    return Term(p.value + c.value + root, gradient, best_lambda(p.value, c.value))


def _lower(p: Term, c: Term) -> Term:
    """max(0, p − √(2pc)), which is at most kl⁻(p, c)."""
    root = math.sqrt(2 * p.value * c.value)
    if p.value <= root:
        return Term(0.0, np.zeros_like(p.gradient))
    return Term(p.value - root, (1 - c.value / root) * p.gradient - p.value / root * c.gradient)
