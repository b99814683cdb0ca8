"""What the votes alone can show about the rows behind them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc, gammaln, rel_entr

from mvbounds.text import listing
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats, PairCounts

FALSE_ALARM = 0.002  # the chance that honest rows fail any one test here
_STANDARD_ERRORS = 3.1  # the same chance, for a normal variable
_EXPECTED_MISTAKES = 20  # so many that a voter like the others would not get by with none
_MISCODED_SHARE = 0.01
_BLOCK_ROWS = 2048

UNLABELLED_LEFT_OUT = (
    "The unlabelled rows were left out of DIS, which they could make false: the votes on them do "
    "not look like a further sample of the labelled rows. They may be shifted, blank, copies of "
    "the labelled rows, or rows that the voters trained on. If instead voters were scored on "
    "labelled rows that they trained on, every bound is false."
)


def flawless_voters(errors: PairCounts, names: Sequence[str]) -> list[str]:
    """A warning if some voters never err while the others often do."""
    flawless = errors.both.diagonal() == 0
    if flawless.all():
        return []
    expected = errors.shared.diagonal() * errors.loss[~flawless].min()
    suspects = np.array(names)[flawless & (expected >= _EXPECTED_MISTAKES)]
    if not len(suspects):
        return []
    return [
        f"The voters {listing(suspects)} never err, unlike all the others. If they are copies of "
        "the labels, or trained on these rows, the bounds are false."
    ]


def miscoded_voters(
    codes: Codes, labels: Codes, classes: NDArray[Any], names: Sequence[str]
) -> list[str]:
    """A warning if a voter never names some class, and often names one that no row has."""
    is_label = np.bincount(labels, minlength=len(classes)) > 0
    if is_label.all():
        return []
    said = np.array([np.bincount(c[c >= 0], minlength=len(classes)) for c in codes.T])
    is_odd = (said[:, is_label] == 0).any(axis=1)
    is_odd &= said[:, ~is_label].sum(axis=1) > _MISCODED_SHARE * said.sum(axis=1)
    if not is_odd.any():
        return []
    strangers = classes[~is_label & said[is_odd].any(axis=0)]
    return [
        f"The voters {listing(np.array(names)[is_odd])} seem to code the classes otherwise: they "
        f"predict {listing(strangers)}, but the labels are {listing(classes[is_label])}. Such "
        "predictions count as wrong, so the weights and bounds are not about the vote that you "
        "mean. Write all the classes the same way."
    ]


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


def chance_of_likeness(first: Codes, second: Codes) -> float:
    """How likely independent rows are to be as alike as these two tables, in any order.

    Equal rows prove nothing, since votes are discrete. But chance spreads a row that occurs twice
    over the two tables at most half the time, and hardly ever fills both with the same counts.
    Column 0 may be the label: a stratified split evens it out, so its counts are taken as given.
    """
    rows = np.vstack([first, second])
    kinds = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(rows), index=False))[0]
    total = np.bincount(kinds)
    ours = np.bincount(kinds[: len(first)], minlength=len(total))
    if (2 * ours == total).all():
        strata = np.unique(first[:, 0], return_counts=True)[1]
        ways = [(gammaln(2 * n + 1) - 2 * gammaln(n + 1)).sum() for n in (ours, strata)]
        return math.exp(ways[0] - ways[1])
    apart = 2 * len(first) * len(second) / (len(rows) * (len(rows) - 1))
    twice = total == 2
    found = int((ours[twice] == 1).sum())
    return float(bdtrc(found - 1, int(twice.sum()), apart)) if found else 1.0
