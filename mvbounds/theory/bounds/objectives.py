"""The pieces of the bounds' smooth λ forms, with their analytic gradients in the weights."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mvbounds.theory.bounds.kl import best_lambda, complexity, kl_divergence
from mvbounds.theory.votes.pairs import Floats, Statistics, times


class Term(NamedTuple):
    """A function of the weights, at one point."""

    value: float
    gradient: Floats
    lam: float = math.nan  # λ* of the leading upper limit, where there is one


@dataclass(frozen=True, eq=False)
class Problem:
    """What a search for weights knows. The prior has no zeros, and is uniform if it is None."""

    statistics: Statistics
    delta: float
    prior: Floats | None = None

    @property
    def logits(self) -> Floats:
        """The prior's logits, where every search starts."""
        return np.zeros(self.statistics.n_voters) if self.prior is None else np.log(self.prior)

    def budget(self, weights: Floats, draws: int, rows: int, delta_parts: int) -> Term:
        """The complexity term for `draws` voters drawn at once, with δ split in `delta_parts`."""
        value = complexity(
            draws * kl_divergence(weights, self.prior), rows, self.delta, delta_parts
        )
        ratio = weights * len(weights) if self.prior is None else weights / self.prior
        return Term(value, draws * (np.log(np.maximum(ratio, 1e-300)) + 1) / rows)


def linear(losses: Floats, weights: Floats) -> Term:
    return Term(float((losses * weights).sum()), losses)


def quadratic(matrix: Floats, weights: Floats) -> Term:
    row_means = times(matrix, weights)
    return Term(float((row_means * weights).sum()), 2 * row_means)


def upper(p: Term, c: Term) -> Term:
    """p + c + √(c² + 2pc), which is at least kl⁺(p, c)."""
    root = math.sqrt(c.value**2 + 2 * p.value * c.value)
    gradient = (1 + c.value / root) * p.gradient + (1 + (c.value + p.value) / root) * c.gradient
    return Term(p.value + c.value + root, gradient, best_lambda(p.value, c.value))


def lower(p: Term, c: Term) -> Term:
    """max(0, p − √(2pc)), which is at most kl⁻(p, c)."""
    root = math.sqrt(2 * p.value * c.value)
    if p.value <= root:
        return Term(0.0, np.zeros_like(p.gradient))
    return Term(p.value - root, (1 - c.value / root) * p.gradient - p.value / root * c.gradient)
