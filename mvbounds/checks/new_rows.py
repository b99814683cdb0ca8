"""Notice new rows that lie far outside what a model was trained on, or that lack what it had."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from mvbounds.checks.finding import Finding, Kind

_NOTABLE_SHARE = 0.05
_NOTABLE_GAPS = 0.2  # by which a column's share of missing values must have grown
_FALSE_ALARM = 1e-4
_FEW_ROWS = 10


def far_outside(
    features: NDArray[Any],
    low: NDArray[Any],
    high: NDArray[Any],
    trained: int,
    names: Sequence[str],
) -> list[Finding]:
    """A value is far outside if it lies a whole range's width beyond either end."""
    width = high - low
    far = (features < low - width) | (features > high + width)
    counts = far.sum(axis=0)
    # A fresh row from the same source is beyond an end with chance 2/(rows + 1) at most.
    chance = bdtrc(counts - 1, len(features), min(1, 2 / (trained + 1)))
    odd = np.flatnonzero((counts > _NOTABLE_SHARE * len(features)) | (chance < _FALSE_ALARM))
    return _in_columns("out of range", far, odd, names)


def more_gaps(
    missing: NDArray[np.bool_], gaps: NDArray[Any], trained: int, names: Sequence[str]
) -> list[Finding]:
    """By Fisher's exact test."""
    rows, counts = len(missing), missing.sum(axis=0)
    odd = np.flatnonzero(counts > rows * (gaps / trained + _NOTABLE_GAPS))
    if len(odd):
        from scipy.stats import hypergeom  # it takes long to import

        in_both = counts[odd] + gaps[odd]
        odd = odd[hypergeom.sf(counts[odd] - 1, trained + rows, in_both, rows) < _FALSE_ALARM]
    return _in_columns("gaps", missing, odd, names)


def are_mostly_new(unknown: int, present: int, novelty: float) -> bool:
    """`novelty` is the share of the training rows whose category stood once."""
    usual = (1 + novelty) / 2 * present
    return bool(unknown > max(_FEW_ROWS, usual + np.sqrt(usual)))


def _in_columns(
    kind: Kind, cells: NDArray[np.bool_], columns: NDArray[np.intp], names: Sequence[str]
) -> list[Finding]:
    if not len(columns):
        return []
    odd, rows = tuple(names[j] for j in columns), int(cells[:, columns].any(axis=1).sum())
    return [Finding(kind, "withheld", odd[0], rows=rows, names=odd)]
