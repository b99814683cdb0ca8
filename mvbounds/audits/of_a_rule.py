"""`audit`: try one bound where the true error is exact."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.audits.tight_cases import WORLDS, Statements, VoteWorld, case_of, equally_good
from mvbounds.exceptions import choose, own_errors
from mvbounds.theory import (
    BOUNDS,
    FORMULA_FAILED,
    BoundRule,
    Evidence,
    Floats,
    Scope,
    Votes,
    check_weights,
    own_rules,
)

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
}


@own_errors
def audit(
    rule: BoundRule | str, draws: int = 200, delta: float = 0.05, seed: int = 0
) -> pd.DataFrame:
    """Count how often a bound lies below the true error, on simulated votes where that is exact.

    Some cases leave the first-order and tandem bounds almost no slack, and some choose the weights
    to overfit the scored rows. Failing shows that a formula is wrong. Passing is no proof.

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
        chance explains (`allowed`), whether it `passed`, and its `mean_bound` and `mean_error`.

    Warns
    -----
    GuaranteeWarning
        If your formula raised an exception, or gave no error rate. Such a draw counts as vacuous.

    Examples
    --------
    >>> hopeful = mvbounds.BoundRule("hopeful", lambda evidence, delta: 4 * evidence.tandem)
    >>> bool(mvbounds.audit(hopeful, draws=30)["passed"].all())
    False
    """
    rule = choose(BOUNDS, rule, "bound") if isinstance(rule, str) else own_rules([rule])[0]
    failures: dict[str, None] = {}

    def stated(choose_weights: Chooser, votes: Votes, delta: float) -> Statements:
        weights = check_weights(choose_weights(votes), votes.n_voters)
        if not rule.why_not(evidence := Evidence.of(votes, weights)):
            value, cause = rule.capped(evidence, delta)
            if cause.startswith(FORMULA_FAILED):
                failures[f"{rule.label} counts as vacuous in some draws. {cause}"] = None
            yield rule.id, weights, value

    cases = {name: case_of(world, partial(stated, by)) for name, (world, by) in _CASES.items()}
    table = count_violations(cases, draws, delta, seed).drop(columns="claim")
    Scope(warnings=tuple(failures)[:3]).warn(3)
    table.insert(3, "allowed", [allowed_violations(count, delta) for count in table["draws"]])
    table.insert(4, "passed", table["violations"] <= table["allowed"])
    return table
