"""The table of weightings: ways to share the vote among the voters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from mvbounds.exceptions import InputError, choose
from mvbounds.theory.bounds import objectives
from mvbounds.theory.bounds.catalog import BOUNDS, TWO_CLASSES_ONLY, evaluate
from mvbounds.theory.bounds.evidence import Moments
from mvbounds.theory.votes.pairs import Floats, Statistics
from mvbounds.theory.weights import solvers
from mvbounds.theory.weights.solvers import Search, uniform_weights


@dataclass(frozen=True)
class Weighting:
    """A row of the table of weightings."""

    label: str
    bound: str  # the bound that its guarantee quotes, fixed before any data is seen
    solve: Callable[[Statistics, float], tuple[Floats, Search | None]]
    summary: str


def _uniform(statistics: Statistics, delta: float) -> tuple[Floats, None]:
    return uniform_weights(statistics.n_voters), None


def _best_voter(statistics: Statistics, delta: float) -> tuple[Floats, None]:
    weights = np.zeros(statistics.n_voters)
    weights[statistics.errors.loss.argmin()] = 1
    return weights, None


WEIGHTINGS = {
    "uniform": Weighting("Uniform", "tnd", _uniform, "Every voter counts the same."),
    "fo": Weighting("FO", "fo", solvers.alternate, "Minimises the first-order bound."),
    "tnd": Weighting(
        "TND", "tnd", partial(solvers.descend, objectives.tandem), "Minimises the tandem bound."
    ),
    "cctnd": Weighting(
        "CCTND", "cctnd", partial(solvers.descend, objectives.cctnd), "Minimises the CCTND bound."
    ),
    "dis": Weighting(
        "DIS", "dis", partial(solvers.descend, objectives.disagreement), "Minimises the DIS bound."
    ),
    "best": Weighting(
        "Best voter", "fo", _best_voter, "All weight on the single voter with the least loss."
    ),
}
MAIN_WEIGHTINGS = ("uniform", "fo", "tnd")


def applies(weighting_id: str, statistics: Statistics) -> bool:
    """Whether the weighting's own bound exists for these votes."""
    rows = BOUNDS[WEIGHTINGS[weighting_id].bound].rows
    return rows != "disagreement_rows" or statistics.pooled is not None


def find_weights(
    weighting_id: str, statistics: Statistics, delta: float
) -> tuple[Floats, Search | None]:
    """A weighting's weights. A search keeps uniform weights unless it does at least as well."""
    weighting = choose(WEIGHTINGS, weighting_id, "weighting")
    if not applies(weighting_id, statistics):
        raise InputError(f"{TWO_CLASSES_ONLY} Choose another weighting.")
    uniform = uniform_weights(statistics.n_voters)
    start = Moments.of(statistics, uniform)
    if start.rows == 0 or getattr(start, BOUNDS[weighting.bound].rows) == 0:
        return _best_voter(statistics, delta) if weighting_id == "best" else (uniform, None)
    weights, search = weighting.solve(statistics, delta)
    if search is None:
        return weights, None
    # The search minimised the λ form, but the kl form is what gets reported.
    before = evaluate(weighting.bound, start, delta).value or 0
    after = evaluate(weighting.bound, Moments.of(statistics, weights), delta).value or 0
    return (weights if after <= before else uniform), search


def keep_heaviest(weights: Floats, count: int) -> Floats:
    """The `count` largest weights, rescaled. The others stay, as zeros, under the same prior."""
    kept = np.argsort(-weights, kind="stable")[:count]
    pruned = np.zeros_like(weights)
    pruned[kept] = weights[kept]
    return pruned / pruned.sum()
