"""The three C-bounds, from the mean and the variance of the weight on wrong voters."""

import math

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import kl_lower, kl_upper, xi
from mvbounds.theory.bounds.objectives import Problem, Term, quadratic
from mvbounds.theory.bounds.ranges import gibbs_range, pair_range
from mvbounds.theory.bounds.rule import IMPOSSIBLE, WEAK_VOTERS, BoundRule, require
from mvbounds.theory.bounds.trinomial import reaches_half, worst_c_bound
from mvbounds.theory.votes.pairs import Floats


def c1_bound(evidence: Evidence, delta: float) -> float:
    """The C-bound from separate limits on the Gibbs loss and on "exactly one errs"."""
    gibbs = kl_upper(evidence.gibbs, _xi_complexity(evidence.kl, evidence.rows, delta))
    split = kl_lower(evidence.split, _xi_complexity(2 * evidence.kl, evidence.pair_rows, delta))
    require(gibbs < 0.5, WEAK_VOTERS)
    require(split < 0.5, IMPOSSIBLE)
    return 1 - (1 - 2 * gibbs) ** 2 / (1 - 2 * split)


def c2_bound(evidence: Evidence, delta: float) -> float:
    """The worst C-bound in one joint region for "both err" and "exactly one errs"."""
    m, radius = evidence.pair_rows, 0.0
    if math.isfinite(m):
        radius = (2 * evidence.kl + math.log(xi(math.ceil(m)) + m) - math.log(delta)) / m
    rates = (evidence.tandem, evidence.split, max(0.0, 1 - evidence.tandem - evidence.split))
    require(not reaches_half(rates, radius), WEAK_VOTERS)
    return worst_c_bound(rates, radius).value


def c2_objective(weights: Floats, problem: Problem) -> Term:
    """C2 itself. μ and the dual's ν are at their best, so they add nothing to the gradient."""
    errors, m = problem.statistics.errors, problem.statistics.errors.pair_rows
    t, s = quadratic(errors.tandem, weights), quadratic(errors.split, weights)
    budget = problem.budget(weights, 2, m, 1)
    radius = budget.value + math.log((xi(m) + m) / (2 * math.sqrt(m))) / m
    worst = worst_c_bound((t.value, s.value, max(0.0, 1 - t.value - s.value)), radius)
    both, one, neither = worst.by_rate
    gradient = (both - neither) * t.gradient + (one - neither) * s.gradient
    return Term(worst.value, gradient + worst.by_radius * budget.gradient)


def c_tandem_bound(evidence: Evidence, delta: float) -> float:
    """The C-bound from two-sided limits on the Gibbs loss and the tandem loss."""
    g_low, g_high = gibbs_range(evidence, delta)
    t_low, t_high = pair_range(evidence.tandem, evidence.kl, evidence.pair_rows, delta)
    require(g_high < 0.5, WEAK_VOTERS)
    require(t_low - g_high + 0.25 > 0, "The limits on g and t are too wide to divide by.")
    return (t_high - g_low**2) / (t_low - g_high + 0.25)


def _xi_complexity(kl: float, rows: float, delta: float) -> float:
    if math.isinf(rows):
        return 0.0
    return (kl + math.log(2 * xi(math.ceil(rows))) - math.log(delta)) / rows


C2: BoundRule = BoundRule(
    "c2",
    c2_bound,
    label="C-bound (C2)",
    summary="The C-bound, from the mean and the variance of W, estimated jointly.",
    gist="adds how errors vary",
    colour="#009E73",
    marker="diamond",
    objective=c2_objective,
    count="pair_rows",
)
C1: BoundRule = BoundRule(
    "c1",
    c1_bound,
    label="C-bound (C1)",
    summary="The C-bound, from separate estimates of the Gibbs loss and of “exactly one errs”.",
    gist="counts pairs that split",
    colour="#6CCBA8",
    marker="diamond-tall",
    count="pair_rows",
)
CTD: BoundRule = BoundRule(
    "ctd",
    c_tandem_bound,
    label="C-bound (tandem)",
    summary="The C-bound, from separate estimates of the Gibbs loss and of the tandem loss.",
    gist="uses voters and pairs",
    colour="#2F7561",
    marker="diamond-wide",
    count="pair_rows",
)
