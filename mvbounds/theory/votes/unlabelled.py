"""Whether the votes on unlabelled rows look like a further sample of those on the labelled ones."""

import math

import numpy as np
from scipy.special import rel_entr

from mvbounds.checks.votes import FALSE_ALARM
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats, PairCounts

_STANDARD_ERRORS = 3.1  # the chance of a false alarm, for a normal variable
_BLOCK_ROWS = 2048


def disagreement_differs(codes: Codes, ours: PairCounts, spare: Codes, theirs: PairCounts) -> bool:
    """Whether voters of two classes disagree at another rate on the `spare` rows, beyond chance.

    One test is on each pair, since the weights may single it out. The other is on the mean pair.
    """
    compared = (ours.shared > 0) & (theirs.shared > 0) & ~np.eye(len(ours.shared), dtype=bool)
    if not compared.any():
        return False
    rate = (ours + theirs).split
    surprise = sum(
        side.shared * (rel_entr(side.split, rate) + rel_entr(1 - side.split, 1 - rate)).clip(0, 99)
        for side in (ours, theirs)
    )
    if np.asarray(surprise)[compared].max() > math.log(compared.sum() / FALSE_ALARM):
        return True
    # A few rows can show no spread by luck, so the side that shows more speaks for both.
    spread = max(
        len(rows) * _variance(rows, compared / side.shared.clip(1), rate)
        for rows, side in ((codes, ours), (spare, theirs))
    )
    error = math.sqrt(spread * (1 / len(codes) + 1 / len(spare)))
    return bool(abs((theirs.split - ours.split)[compared].sum()) > _STANDARD_ERRORS * error + 1e-9)


def _variance(codes: Codes, pair_weights: Floats, rate: Floats) -> float:
    """The variance of the sum of pairs' disagreement rates. Rows are independent, pairs are not."""
    total, expected = 0.0, pair_weights * rate
    for start in range(0, len(codes), _BLOCK_ROWS):
        block = codes[start : start + _BLOCK_ROWS]
        excess = 2 * ((block == 0) @ pair_weights) * (block == 1)
        excess -= ((block >= 0) @ expected) * (block >= 0)
        total += float((excess.sum(axis=1) ** 2).sum())
    return total
