"""What ready-made votes show about their voters, and about the rows behind them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc, gammaln

from mvbounds.checks.finding import Finding
from mvbounds.text import listing

Codes = NDArray[np.integer]

FALSE_ALARM = 0.002  # the chance that honest rows fail any one test of votes
_EXPECTED_MISTAKES = 20  # so many that a voter like the others would not get by with none
_MISCODED_SHARE = 0.01


def flawless_voters(mistakes: Codes, rows: Codes, names: Sequence[str]) -> list[Finding]:
    """Voters that never err on their scored rows, while the others often do."""
    flawless = mistakes == 0
    if flawless.all():
        return []
    expected = rows * (mistakes[~flawless] / rows[~flawless]).min()
    suspects = tuple(np.array(names)[flawless & (expected >= _EXPECTED_MISTAKES)].tolist())
    return [Finding("flawless voters", "withheld", names=suspects)] if suspects else []


def miscoded_voters(
    codes: Codes, labels: Codes, classes: NDArray[Any], names: Sequence[str]
) -> list[Finding]:
    """Voters that never name some class, and often name one that no row has."""
    is_label = np.bincount(labels, minlength=len(classes)) > 0
    if is_label.all():
        return []
    said = np.array([np.bincount(c[c >= 0], minlength=len(classes)) for c in codes.T])
    is_odd = (said[:, is_label] == 0).any(axis=1)
    is_odd &= said[:, ~is_label].sum(axis=1) > _MISCODED_SHARE * said.sum(axis=1)
    if not is_odd.any():
        return []
    strangers = classes[~is_label & said[is_odd].any(axis=0)]
    detail = f"they predict {listing(strangers)}, but the labels are {listing(classes[is_label])}"
    odd = tuple(np.array(names)[is_odd].tolist())
    return [Finding("miscoded voters", "refused", names=odd, detail=detail)]


def failed_voters(failures: Sequence[str]) -> list[Finding]:
    """`failures` has for each voter the cause why it could not be fitted, or nothing."""
    failed = [failure for failure in failures if failure]
    return (
        [Finding("failed voters", "repaired", rows=len(failed), detail=failed[0])] if failed else []
    )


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
