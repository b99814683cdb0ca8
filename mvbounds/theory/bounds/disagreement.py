"""The disagreement bound, DIS."""

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.objectives import Problem, Term, linear, lower, quadratic, upper
from mvbounds.theory.bounds.ranges import gibbs_range, pair_range
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats

TWO_CLASSES_ONLY = (
    "Use TND, which limits the same quantity. DIS needs exactly two classes: only then is "
    "disagreeing the same as one erring."
)


def disagreement_bound(evidence: Evidence, delta: float) -> float:
    """4·E[W²] written as 4g − 2s, in which s needs no labels."""
    assert evidence.disagreement is not None
    _, g_high = gibbs_range(evidence, delta)
    s_low, _ = pair_range(evidence.disagreement, evidence.kl, evidence.disagreement_rows, delta)
    return 4 * g_high - 2 * s_low


def objective(weights: Floats, problem: Problem) -> Term:
    errors, pooled = problem.statistics.errors, problem.statistics.pooled
    assert pooled is not None
    g = upper(linear(errors.loss, weights), problem.budget(weights, 1, errors.rows, 2))
    s = lower(quadratic(pooled.split, weights), problem.budget(weights, 2, pooled.pair_rows, 2))
    return Term(4 * g.value - 2 * s.value, 4 * g.gradient - 2 * s.gradient, g.lam)


DIS = BoundRule(
    "dis",
    disagreement_bound,
    label="DIS",
    summary="The tandem bound through disagreement, which unlabelled rows can measure. "
    "Two classes.",
    gist="uses how often voters disagree",
    colour="#C2455B",
    marker="triangle-down",
    count="disagreement_rows",
    obstacle=lambda evidence: TWO_CLASSES_ONLY if evidence.disagreement is None else "",
    objective=objective,
)
