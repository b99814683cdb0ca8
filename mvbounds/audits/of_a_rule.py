"""`audit`: try one bound where the true error is exact."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.audits.tight_cases import (
    NARROW_WORLDS,
    WORLDS,
    Statements,
    VoteWorld,
    case_of,
    equally_good,
)
from mvbounds.exceptions import GuaranteeWarning, choose, own_errors
from mvbounds.text import counted
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.own import FORMULA_FAILED, OBSTACLE_FAILED, checked_bounds
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import check_weights

Chooser = Callable[[Votes], Floats]

_BOOSTING_ROUNDS = 60


def _equal(votes: Votes) -> Floats:
    return np.ones(votes.n_voters)


def _luckiest(votes: Votes) -> Floats:
    return np.eye(votes.n_voters)[votes.losses.argmin()]


def _luckiest_in_a_tie(votes: Votes) -> Floats:
    """Voter 0 never errs, and loses every tie, so the vote errs exactly where its partner does."""
    weights = np.zeros(votes.n_voters)
    weights[[0, 1 + int(votes.losses[1:].argmin())]] = 1
    return weights


def _boosted(votes: Votes) -> Floats:
    """Weights that make the vote right on the scored rows, as boosting finds them."""
    right = np.where(votes.codes == votes.label_codes[:, None], 1.0, -1.0)
    weights = np.zeros(votes.n_voters)
    for _ in range(_BOOSTING_ROUNDS):
        weights[(np.exp(-0.3 * right @ weights) @ right).argmax()] += 1
    return weights


_LUCK = WORLDS["the luckiest of 100"].wrong
_CASES: dict[str, tuple[VoteWorld, Chooser]] = {
    **{name: (world, _equal) for name, world in WORLDS.items() if "luckiest" not in name},
    "the luckiest of 100": (WORLDS["the luckiest of 100"], _luckiest),
    "the luckiest of 100, in a tie": (
        VoteWorld(np.pad(_LUCK, [(0, 0), (1, 0)]), 200),
        _luckiest_in_a_tie,
    ),
    "100 coin flips, weighted to fit": (VoteWorld(equally_good(100, 0.5), 40), _boosted),
    **{name: (world, _equal) for name, world in NARROW_WORLDS.items()},
}


@own_errors
def audit(
    rule: BoundRule | str, draws: int = 200, delta: float = 0.05, seed: int = 0
) -> pd.DataFrame:
    """Count how often a bound lies below the true error, on simulated votes where that is exact.

    Some cases leave the first-order and tandem bounds almost no slack, with two classes or more.
    In one, pairs of voters share few rows, and some choose the weights to overfit the scored rows.
    Failing shows that a formula is wrong, or gives no value. Passing is no proof.

    Parameters
    ----------
    rule : BoundRule or str
        Your own bound, or the id of a built-in one.
    draws : int, default 200
        The number of samples in each case.
    delta : float, default 0.05
        The chance with which the bound may fail.
    seed : int, default 0
        Decides the samples.

    Returns
    -------
    DataFrame
        One row per `case` in which the bound applies: its `draws`, its `violations`, the most that
        chance explains (`allowed`), whether it `passed`, its `mean_bound` and `mean_error`, and
        the `reason` if it failed. A bound that applies in no case fails them all, with no draws.

    Warns
    -----
    GuaranteeWarning
        If your formula raised an exception, or gave no error rate. Such a draw counts as vacuous,
        and its case fails. Also if the draws are too few for any value to fail.

    Examples
    --------
    >>> hopeful = mvbounds.BoundRule("hopeful", lambda evidence, delta: 4 * evidence.tandem)
    >>> bool(mvbounds.audit(hopeful, draws=30)["passed"].all())
    False
    """
    bound = choose(BOUNDS, rule, "bound") if isinstance(rule, str) else checked_bounds([rule])[0]
    no_value: dict[str, list[str]] = defaultdict(list)  # by case, a cause for each such draw
    obstacles: dict[str, str] = {}

    def stated(case: str, choose_weights: Chooser, votes: Votes, delta: float) -> Statements:
        weights = check_weights(choose_weights(votes), votes.n_voters)
        obstacle = bound.why_not(evidence := Evidence.of(votes, weights))
        value, cause = (1.0, obstacle) if obstacle else bound.capped(evidence, delta)
        if cause.startswith((FORMULA_FAILED, OBSTACLE_FAILED)):
            no_value[case].append(cause)
        elif obstacle:
            obstacles[case] = obstacle
            return
        yield bound.id, weights, value

    cases = {
        name: case_of(world, partial(stated, name, by)) for name, (world, by) in _CASES.items()
    }
    table = count_violations(cases, draws, delta, seed).drop(columns="claim")
    if table.empty:
        untried = pd.DataFrame({"case": list(cases), "draws": 0, "violations": 0})
        table = untried.reindex(columns=table.columns)
    table.insert(3, "allowed", [allowed_violations(count, delta) for count in table["draws"]])

    def why_failed(case: str, played: int, violations: int, allowed: int) -> str:
        if not played:
            return f"It applies in no case. {obstacles[case]}"
        if causes := no_value.get(case):
            return f"No value in {len(causes)} of {counted(played, 'draw')}. {causes[0]}"
        return "Below the true error too often." if violations > allowed else ""

    counts = table[["case", "draws", "violations", "allowed"]].itertuples(index=False)
    table["reason"] = [why_failed(*row) for row in counts]
    table.insert(4, "passed", table["reason"] == "")
    distinct = list(dict.fromkeys(cause for causes in no_value.values() for cause in causes))
    doubts = [f"{bound.label} counts as vacuous in some draws. {cause}" for cause in distinct[:3]]
    if table["passed"].all() and allowed_violations(draws, delta) >= draws:
        doubts.append(
            f"With {counted(draws, 'draw')} at δ = {delta:g}, even a bound of zero passes. "
            "Use more draws."
        )
    for doubt in doubts:
        warnings.warn(doubt, GuaranteeWarning, stacklevel=3)
    return table
