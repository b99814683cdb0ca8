"""The Chebyshev–Cantelli tandem bound, CCTND."""

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.objectives import Problem, Term, linear, lower, quadratic, upper
from mvbounds.theory.bounds.ranges import gibbs_range, pair_range
from mvbounds.theory.bounds.rule import IMPOSSIBLE, WEAK_VOTERS, BoundRule, require
from mvbounds.theory.votes.pairs import Floats


def cctnd_bound(evidence: Evidence, delta: float) -> float:
    """E[(W − μ)²]/(½ − μ)² at the best μ, by the Chebyshev–Cantelli inequality."""
    g_low, g_high = gibbs_range(evidence, delta)
    _, t_high = pair_range(evidence.tandem, evidence.kl, evidence.pair_rows, delta)
    return least_shifted_moment(g_low, g_high, t_high)


def least_shifted_moment(g_low: float, g_high: float, t_high: float) -> float:
    """The least `shifted_moment` over μ < ½, from limits on E[W] and E[W²]."""
    require(g_low < 0.5, WEAK_VOTERS)
    require(t_high >= g_low**2, IMPOSSIBLE)
    shift = best_shift(g_low, g_high, t_high)
    return shifted_moment(g_low if shift >= 0 else g_high, t_high, shift)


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


def objective(weights: Floats, problem: Problem) -> Term:
    """μ is at its best, so its own movement adds nothing to the gradient."""
    errors = problem.statistics.errors
    t = upper(quadratic(errors.tandem, weights), problem.budget(weights, 2, errors.pair_rows, 2))
    gibbs, budget = linear(errors.loss, weights), problem.budget(weights, 1, errors.rows, 2)
    low, high = lower(gibbs, budget), upper(gibbs, budget)
    shift = best_shift(low.value, high.value, t.value)
    g = low if shift >= 0 else high
    gradient = (t.gradient - 2 * shift * g.gradient) / (0.5 - shift) ** 2
    return Term(shifted_moment(g.value, t.value, shift), gradient, t.lam)


CCTND = BoundRule(
    "cctnd",
    cctnd_bound,
    label="CCTND",
    summary="The tandem bound with its parabola shifted by the best μ.",
    gist="blends single voters and pairs",
    colour="#CC79A7",
    marker="triangle-up",
    count="pair_rows",
    objective=objective,
)
