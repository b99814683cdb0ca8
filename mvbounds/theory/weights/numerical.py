"""An objective for a bound that has only a formula, by finite differences."""

from dataclasses import replace
from typing import Any

import numpy as np

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.objectives import Problem, Term, quadratic
from mvbounds.theory.bounds.rule import BoundRule, FailedCondition
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.weights.solvers import Objective

_STEP = 1e-6
_FAILED = 1e3  # far above any bound, so that the search backs away
_NOTHING: Any = None


def numerical_objective(bound: BoundRule, votes: Votes, prior: Floats | None) -> Objective:
    """Differences in the few moments, if the formula reads no more, and else in every weight."""
    support = np.arange(votes.n_voters) if prior is None else np.flatnonzero(prior)

    def evidence_at(weights: Floats) -> Evidence:
        spread = np.zeros(votes.n_voters)
        spread[support] = weights / weights.sum()
        return Evidence.of(votes, spread, prior)

    def value(evidence: Evidence, delta: float) -> float:
        try:
            return min(bound.formula(evidence, delta), _FAILED)
        except FailedCondition:
            return _FAILED

    def objective(weights: Floats, problem: Problem) -> Term:
        evidence, delta = evidence_at(weights), problem.delta
        here, bare = (
            value(evidence, delta),
            replace(evidence, weights=_NOTHING, votes=_NOTHING, measured={}),
        )
        if value(bare, delta) != here:
            nudged = (evidence_at(weights + step) for step in _STEP * np.eye(len(weights)))
            return Term(here, np.array([value(e, delta) - here for e in nudged]) / _STEP)
        gradient = np.zeros(len(weights))
        for name, slope in _slopes(weights, problem).items():
            moved: Any = {name: getattr(bare, name) + _STEP}
            gradient += (value(replace(bare, **moved), delta) - here) / _STEP * slope
        return Term(here, gradient)

    return objective


def _slopes(weights: Floats, problem: Problem) -> dict[str, Floats]:
    errors, pooled = problem.statistics.errors, problem.statistics.pooled
    pairs = {
        "tandem": errors.tandem,
        "split": errors.split,
        "same_wrong": problem.statistics.same_wrong,
    }
    pairs |= {"disagreement": pooled.split} if pooled else {}
    return {
        "gibbs": errors.loss,
        "kl": problem.budget(weights, 1, 1, 1).gradient,
        **{name: quadratic(matrix, weights).gradient for name, matrix in pairs.items()},
    }
