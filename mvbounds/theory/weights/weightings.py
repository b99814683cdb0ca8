"""The weightings: equal weights, the best voter alone, and one for each bound with an objective."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mvbounds.exceptions import InputError, choose
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.objectives import Problem
from mvbounds.theory.bounds.own import with_own
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.weights.numerical import numerical_objective
from mvbounds.theory.weights.solvers import Search, minimise


@dataclass(frozen=True)
class Weighting:
    """A way to share the vote among the voters."""

    label: str
    bound: str  # the bound that its guarantee quotes, fixed before any data is seen
    summary: str
    colour: str


def weightings_with(own: Iterable[BoundRule]) -> dict[str, Weighting]:
    """The weightings, by id. Each of a user's own bounds is one too."""
    return {
        "uniform": Weighting("Uniform", "tnd", "Every voter counts the same.", "#A8937A"),
        **{
            i: Weighting(bound.label, i, f"Minimises {bound.label}.", bound.colour)
            for i, bound in with_own(own).items()
            if bound.objective or bound.is_own
        },
        "best": Weighting(
            "Best voter", "fo", "All weight on the voter with the least loss.", "#B8B022"
        ),
        "prior": Weighting("Prior", "tnd", "The prior's own weights.", "#7D8FA9"),
    }


WEIGHTINGS = weightings_with(())
MAIN_WEIGHTINGS = ("uniform", "fo", "tnd")


def find_weights(
    weighting: str,
    votes: Votes,
    delta: float,
    prior: Floats | None = None,
    own: Sequence[BoundRule] = (),
) -> tuple[Floats, Search | None]:
    """A weighting's weights. A search keeps the prior's unless it does at least as well."""
    formula = with_own(own)[choose(weightings_with(own), weighting, "weighting").bound]
    start = np.full(votes.n_voters, 1 / votes.n_voters) if prior is None else prior
    before = Evidence.of(votes, start, prior)
    if reason := formula.why_not(before):
        raise InputError(f"{reason} Choose another weighting.")
    weights, support = np.zeros(votes.n_voters), np.flatnonzero(start)
    if weighting == "best":
        weights[support[votes.statistics.errors.loss[support].argmin()]] = 1
        return weights, None
    if weighting == "uniform":
        return (start > 0) / len(support), None
    if weighting == "prior" or not before.rows or not getattr(before, formula.count):
        return start, None
    problem = Problem(votes.statistics, delta)
    if prior is not None:
        problem = Problem(votes.statistics.take(support), delta, prior[support])
    if not formula.objective:
        formula = replace(formula, objective=numerical_objective(formula, votes, prior))
    weights[support], search = minimise(formula, problem)
    # The search minimised the λ form, but the kl form is what gets reported.
    after = Evidence.of(votes, weights, prior)
    return (
        weights if formula.capped(after, delta)[0] <= formula.capped(before, delta)[0] else start
    ), search


def keep_heaviest(weights: Floats, count: int) -> Floats:
    """The `count` largest weights, rescaled. The others stay, as zeros, under the same prior."""
    kept = np.argsort(-weights, kind="stable")[:count]
    pruned = np.zeros_like(weights)
    pruned[kept] = weights[kept]
    return pruned / pruned.sum()
