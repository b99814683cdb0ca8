"""Searches for the weights that minimise an objective, starting from the prior."""

from collections.abc import Callable
from dataclasses import dataclass

from scipy.optimize import OptimizeResult, minimize
from scipy.special import softmax

from mvbounds.theory.blas import one_blas_thread
from mvbounds.theory.bounds.objectives import Problem, Term
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats

Objective = Callable[[Floats, Problem], Term]

_MOST_STEPS = 1000
_MOST_NUMERICAL_STEPS = 60
_TOLERANCE = 1e-9  # a step that gains less than this fraction of the bound ends the search


@dataclass(frozen=True)
class Search:
    """How the weights were found.

    Attributes
    ----------
    trace : tuple of float
        The smooth λ form of the bound, at the start and after each step.
    value : float
        The λ form where the search ended.
    lam : float
        The best λ where the search ended, or NaN for a bound that has none.
    converged : bool
        False if the search ran out of steps. The bound holds either way.

    Examples
    --------
    >>> search = mvbounds.run("breast_cancer", n_voters=5).certificate("fo").search
    >>> search.value <= search.trace[0]
    True
    """

    trace: tuple[float, ...]
    lam: float
    converged: bool

    @property
    def value(self) -> float:
        """The λ form where the search ended."""
        return self.trace[-1]


def minimise(formula: BoundRule, problem: Problem) -> tuple[Floats, Search]:
    """The weights with the least λ form of the rule's bound."""
    assert formula.objective
    if formula.best_weights:
        return _alternate(formula.objective, formula.best_weights, problem)
    return _descend(
        formula.objective, problem, _MOST_NUMERICAL_STEPS if formula.is_own else _MOST_STEPS
    )


def _alternate(
    objective: Objective, best_weights: Callable[[Problem, float], Floats], problem: Problem
) -> tuple[Floats, Search]:
    """λ and ρ each have a closed form given the other."""
    point = objective(weights := softmax(problem.logits), problem)
    trace = [point.value]
    for _ in range(_MOST_STEPS):
        point = objective(weights := best_weights(problem, point.lam), problem)
        trace.append(point.value)
        if trace[-2] - trace[-1] <= _TOLERANCE * trace[-1]:
            return weights, Search(tuple(trace), point.lam, converged=True)
    return weights, Search(tuple(trace), point.lam, converged=False)


@one_blas_thread()
def _descend(objective: Objective, problem: Problem, steps: int) -> tuple[Floats, Search]:
    """Minimise by L-BFGS on the weights' logits."""
    voters = problem.statistics.n_voters
    trace = [objective(softmax(problem.logits), problem).value]
    scale = max(abs(trace[0]), 1e-12)  # makes the tolerance relative, however small the bound

    def value_and_gradient(logits: Floats) -> tuple[float, Floats]:
        weights = softmax(logits)
        value, gradient, _ = objective(weights, problem)
        return value / scale, weights * (gradient - (weights * gradient).sum()) / scale

    def record(intermediate_result: OptimizeResult) -> None:
        trace.append(float(intermediate_result.fun) * scale)

    found = minimize(
        value_and_gradient,
        problem.logits,
        jac=True,
        method="L-BFGS-B",
        callback=record,
        options={
            "maxiter": steps,
            "maxfun": 15 * steps,
            "ftol": _TOLERANCE,
            "gtol": _TOLERANCE / voters,
        },
    )
    weights = softmax(found.x)
    lam = objective(weights, problem).lam
    return weights, Search(tuple(trace), lam, bool(found.success))
