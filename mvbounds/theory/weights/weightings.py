"""The weightings: equal weights, the best voter alone, and one for each bound with an objective."""

from dataclasses import dataclass

import numpy as np

from mvbounds.exceptions import InputError, choose
from mvbounds.theory.bounds import BOUNDS, Evidence, Problem
from mvbounds.theory.votes import Floats, Votes
from mvbounds.theory.weights.solvers import Search, minimise


@dataclass(frozen=True)
class Weighting:
    """A way to share the vote among the voters."""

    label: str
    bound: str  # the bound that its guarantee quotes, fixed before any data is seen
    summary: str
    colour: str


WEIGHTINGS = {
    "uniform": Weighting("Uniform", "tnd", "Every voter counts the same.", "#A8937A"),
    **{
        rule.id: Weighting(rule.label, rule.id, f"Minimises the {rule.label} bound.", rule.colour)
        for rule in BOUNDS.values()
        if rule.objective
    },
    "best": Weighting(
        "Best voter", "fo", "All weight on the single voter with the least loss.", "#B8B022"
    ),
}
MAIN_WEIGHTINGS = ("uniform", "fo", "tnd")


def find_weights(
    weighting: str, votes: Votes, delta: float, prior: Floats | None = None
) -> tuple[Floats, Search | None]:
    """A weighting's weights. A search keeps the prior's unless it does at least as well."""
    rule = BOUNDS[choose(WEIGHTINGS, weighting, "weighting").bound]
    start = np.full(votes.n_voters, 1 / votes.n_voters) if prior is None else prior
    before = Evidence.of(votes, start, prior)
    if reason := rule.why_not(before):
        raise InputError(f"{reason} Choose another weighting.")
    weights, support = np.zeros(votes.n_voters), np.flatnonzero(start)
    if weighting == "best":
        weights[support[votes.statistics.errors.loss[support].argmin()]] = 1
        return weights, None
    if weighting == "uniform" or not before.rows or not getattr(before, rule.count):
        return start, None
    problem = Problem(votes.statistics, delta)
    if prior is not None:
        problem = Problem(votes.statistics.take(support), delta, prior[support])
    weights[support], search = minimise(rule, problem)
    # The search minimised the λ form, but the kl form is what gets reported.
    after = Evidence.of(votes, weights, prior)
    return (
        weights if rule.capped(after, delta)[0] <= rule.capped(before, delta)[0] else start
    ), search


def keep_heaviest(weights: Floats, count: int) -> Floats:
    """The `count` largest weights, rescaled. The others stay, as zeros, under the same prior."""
    kept = np.argsort(-weights, kind="stable")[:count]
    pruned = np.zeros_like(weights)
    pruned[kept] = weights[kept]
    return pruned / pruned.sum()
