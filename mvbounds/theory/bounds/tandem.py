"""The tandem bound, TND."""

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.bounds.objectives import Problem, Term, quadratic, upper
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats


def tandem_bound(evidence: Evidence, delta: float) -> float:
    """4·E[W²]. Drawing a pair of voters doubles the KL term."""
    return 4 * kl_upper(evidence.tandem, complexity(2 * evidence.kl, evidence.pair_rows, delta))


def objective(weights: Floats, problem: Problem) -> Term:
    errors = problem.statistics.errors
    t = upper(quadratic(errors.tandem, weights), problem.budget(weights, 2, errors.pair_rows, 1))
    return Term(4 * t.value, 4 * t.gradient, t.lam)


TND = BoundRule(
    "tnd",
    tandem_bound,
    label="TND",
    summary="The tandem bound: four times the chance that two voters both err.",
    gist="counts pairs that err together",
    colour="#2B83C6",
    marker="circle",
    count="pair_rows",
    objective=objective,
)
