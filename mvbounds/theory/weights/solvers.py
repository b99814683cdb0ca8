"""Searches for the weights that minimise an objective, starting from uniform weights."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import softmax

from mvbounds.theory.bounds import objectives
from mvbounds.theory.votes.pairs import Floats, Statistics

_MOST_STEPS = 1000
_TOLERANCE = 1e-9  # a step that gains less than this share of the bound ends the search


@dataclass(frozen=True)
class Search:
    """How the weights were found. `trace` is the bound's λ form after each step."""

    trace: tuple[float, ...]
    lam: float
    converged: bool

    @property
    def value(self) -> float:
        """The λ form where the search ended."""
        return self.trace[-1]


def uniform_weights(n_voters: int) -> Floats:
    return np.full(n_voters, 1 / n_voters)


def gibbs_weights(statistics: Statistics, lam: float) -> Floats:
    """ρ ∝ π·exp(−λ·n·L): the best first-order weights at a given λ."""
    return softmax(-lam * statistics.errors.rows * statistics.errors.loss)


def alternate(statistics: Statistics, delta: float) -> tuple[Floats, Search]:
    """Minimise the first-order bound: λ and ρ each have a closed form given the other."""
    weights = uniform_weights(statistics.n_voters)
    point = objectives.first_order(weights, statistics, delta)
    trace = [point.value]
    for _ in range(_MOST_STEPS):
        weights = gibbs_weights(statistics, point.lam)
        point = objectives.first_order(weights, statistics, delta)
        trace.append(point.value)
        if trace[-2] - trace[-1] <= _TOLERANCE * trace[-1]:
            return weights, Search(tuple(trace), point.lam, converged=True)
    return weights, Search(tuple(trace), point.lam, converged=False)


def descend(
    objective: objectives.Objective, statistics: Statistics, delta: float
) -> tuple[Floats, Search]:
    """Minimise by L-BFGS on the weights' logits."""
    voters = statistics.n_voters
    trace = [objective(uniform_weights(voters), statistics, delta).value]
    scale = max(abs(trace[0]), 1e-12)  # makes the tolerance relative, however small the bound

    def value_and_gradient(logits: Floats) -> tuple[float, Floats]:
        weights = softmax(logits)
        value, gradient, _ = objective(weights, statistics, delta)
        return value / scale, weights * (gradient - (weights * gradient).sum()) / scale

    def record(intermediate_result: OptimizeResult) -> None:
        trace.append(float(intermediate_result.fun) * scale)

    found = minimize(
        value_and_gradient,
        np.zeros(voters),
        jac=True,
        method="L-BFGS-B",
        callback=record,
        options={"maxiter": _MOST_STEPS, "ftol": _TOLERANCE, "gtol": _TOLERANCE / voters},
    )
    weights = softmax(found.x)
    lam = objective(weights, statistics, delta).lam
    return weights, Search(tuple(trace), lam, bool(found.success))
