"""The direct and binomial bounds, which read the rows on which every voter is scored."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import bdtrc

from mvbounds.theory.bounds.evidence import WHOLE_ROW_RATES, Evidence
from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import class_weights

_DRAWN_VOTERS = 100  # T
_BLOCK_CELLS = 2**20


def needs_whole_rows(evidence: Evidence) -> str:
    """Why no bound of this family applies, or ""."""
    if evidence.whole_rows:
        return ""
    return (
        "Score the voters on a validation set, which none of them trained on. Such a bound needs "
        "rows on which every voter is scored, and here there are none."
    )


def class_masses(evidence: Evidence) -> Iterator[tuple[Codes, Floats, Floats]]:
    """The whole rows in blocks: their labels, and each class's mass under ρ and under π."""
    votes, voters = evidence.votes, np.flatnonzero(evidence.prior)
    rows, classes = votes.whole_rows(evidence.prior), len(votes.classes)
    step = max(1, _BLOCK_CELLS // max(len(voters), classes))
    for block in np.split(rows, range(step, len(rows), step)):
        codes = votes.codes[block][:, voters]
        weighted = class_weights(codes, evidence.weights[voters], classes)
        yield (
            votes.label_codes[block],
            weighted,
            class_weights(codes, evidence.prior[voters], classes),
        )


def _rates(evidence: Evidence) -> tuple[float, float]:
    """The vote's error, and that of a majority of T voters drawn by weight."""
    wrong = drawn_wrong = 0.0
    for labels, mass, _ in class_masses(evidence):
        wrong += (MAJORITY.decide(mass).codes != labels).sum()
        on_wrong = (1 - mass[np.arange(len(labels)), labels]).clip(0, 1)
        drawn_wrong += bdtrc(_DRAWN_VOTERS // 2 - 1, _DRAWN_VOTERS, on_wrong).sum()
    rows = len(evidence.votes.whole_rows(evidence.prior))
    return float(wrong / rows), float(drawn_wrong / rows)


def direct_bound(evidence: Evidence, delta: float) -> float:
    """The Clopper–Pearson limit on the vote's own mistakes."""
    error, rows = evidence.measure(WHOLE_ROW_RATES, _rates)[0], evidence.whole_rows
    return error if math.isinf(rows) else upper_limit(error * rows, rows, delta)


def _needs_the_prior(evidence: Evidence) -> str:
    if reason := needs_whole_rows(evidence):
        return reason
    if np.allclose(evidence.weights, evidence.prior, rtol=1e-13, atol=0):
        return ""
    return (
        "Choose uniform weights, or the prior's own if you gave a prior. This bound holds only for "
        "weights that no row chose."
    )


def binomial_bound(evidence: Evidence, delta: float) -> float:
    """Where the vote errs, a majority of T voters drawn by weight errs at least half the time."""
    budget = complexity(_DRAWN_VOTERS * evidence.kl, evidence.whole_rows, delta)
    return 2 * kl_upper(evidence.measure(WHOLE_ROW_RATES, _rates)[1], budget)


DIRECT: BoundRule = BoundRule(
    "direct",
    direct_bound,
    label="Direct",
    summary="The exact limit on the vote's own mistakes. It needs weights that no row chose.",
    gist="counts the vote's own mistakes",
    colour="#3FA7A3",
    marker="star",
    count="whole_rows",
    obstacle=_needs_the_prior,
)
BINOMIAL: BoundRule = BoundRule(
    "binomial",
    binomial_bound,
    label="Binomial",
    summary="Twice the error of a majority of 100 voters drawn by weight.",
    gist="judges 100 voters at once",
    colour="#A6761D",
    marker="pentagon",
    count="whole_rows",
    obstacle=needs_whole_rows,
)
