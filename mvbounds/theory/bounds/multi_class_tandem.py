"""The multi-class tandem bound, MTND. docs/formulas.md has its proof."""

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.bounds.objectives import Problem, Term, quadratic, upper
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats


def multi_class_tandem_bound(evidence: Evidence, delta: float) -> float:
    """TND, with half a loss for a pair of wrong voters that name different classes."""
    loss = (evidence.tandem + evidence.same_wrong) / 2
    return 4 * kl_upper(loss, complexity(2 * evidence.kl, evidence.pair_rows, delta))


def objective(weights: Floats, problem: Problem) -> Term:
    statistics = problem.statistics
    budget = problem.budget(weights, 2, statistics.errors.pair_rows, 1)
    loss = upper(quadratic(statistics.multi_class_loss, weights), budget)
    return Term(4 * loss.value, 4 * loss.gradient, loss.lam)


MTND = BoundRule(
    "mtnd",
    multi_class_tandem_bound,
    label="MTND",
    summary="The multi-class tandem bound, which goes beyond the paper. Two wrong voters that name "
    "different classes count half. It is never above TND, and equals it with two classes.",
    gist="also asks if they name one class",
    colour="#D55E00",
    marker="circle-open",
    count="pair_rows",
    objective=objective,
)
