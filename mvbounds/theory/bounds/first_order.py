"""The first-order bound, FO."""

from scipy.special import softmax

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.bounds.objectives import Problem, Term, linear, upper
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats


def first_order_bound(evidence: Evidence, delta: float) -> float:
    """2·E[W], by Markov's inequality."""
    return 2 * kl_upper(evidence.gibbs, complexity(evidence.kl, evidence.rows, delta))


def objective(weights: Floats, problem: Problem) -> Term:
    errors = problem.statistics.errors
    gibbs = upper(linear(errors.loss, weights), problem.budget(weights, 1, errors.rows, 1))
    return Term(2 * gibbs.value, 2 * gibbs.gradient, gibbs.lam)


def gibbs_weights(problem: Problem, lam: float) -> Floats:
    """ρ ∝ π·exp(−λ·n·L): the best first-order weights at a given λ."""
    errors = problem.statistics.errors
    return softmax(problem.logits - lam * errors.rows * errors.loss)


FO = BoundRule(
    "fo",
    first_order_bound,
    label="FO",
    summary="The first-order bound: twice the Gibbs loss. It ignores how errors overlap.",
    gist="counts the errors of single voters",
    colour="#E69F00",
    marker="square",
    objective=objective,
    best_weights=gibbs_weights,
)
