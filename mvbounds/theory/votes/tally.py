"""The hard weighted vote: the one rule that the bounds certify."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mvbounds.exceptions import InputError
from mvbounds.theory.votes.codes import Codes, as_array
from mvbounds.theory.votes.pairs import Floats

_BLOCK_CELLS = 2**20
_TIE = 1e-12  # totals this close differ by rounding alone


def check_weights(weights: ArrayLike, n_voters: int) -> Floats:
    """A read-only copy of the weights that sums to 1."""
    try:
        values = np.array(as_array(weights, "weights"), dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("The weights must be numbers, one per voter.") from error
    if values.shape != (n_voters,):
        raise InputError(
            f"There must be one weight for each of the {n_voters:,} voters, but the weights have "
            f"the shape {values.shape}."
        )
    if not np.isfinite(values).all() or values.min() < 0 or values.max() == 0:
        raise InputError("The weights must be finite, not negative, and not all zero.")
    values /= values.max()
    values /= values.sum()
    values.flags.writeable = False
    return values


def class_weights(codes: Codes, weights: Floats, n_classes: int) -> Floats:
    """Rows × classes: the weight that each class receives."""
    rows = len(codes)
    cells = codes.T + np.arange(rows) * n_classes
    totals = np.bincount(cells.ravel(), np.repeat(weights, rows), minlength=rows * n_classes)
    return totals.astype(float, copy=False).reshape(rows, n_classes)


def leaders(totals: Floats) -> NDArray[np.bool_]:
    """Rows × classes: True for each class that has the most weight."""
    return totals >= totals.max(axis=1, keepdims=True) - _TIE


def hard_vote(codes: Codes, weights: Floats, n_classes: int) -> NDArray[np.intp]:
    """Each row's winning class. A tie goes to the first class in sorted order."""
    winners = codes.max(axis=1).astype(np.intp)
    contested = np.flatnonzero(winners != codes.min(axis=1))
    step = max(1, _BLOCK_CELLS // max(len(weights), n_classes))
    for start in range(0, len(contested), step):
        rows = contested[start : start + step]
        winners[rows] = leaders(class_weights(codes[rows], weights, n_classes)).argmax(axis=1)
    return winners


def equal_vote(codes: Codes, probabilities: Floats) -> NDArray[np.intp]:
    """The class with the most votes. Pooled probabilities only ever break a tie."""
    totals = class_weights(codes, np.ones(codes.shape[1]), probabilities.shape[1])
    return np.where(leaders(totals), np.nan_to_num(probabilities), -np.inf).argmax(axis=1)


def confusion_of(
    labels: Codes, predicted: NDArray[np.integer], n_classes: int
) -> NDArray[np.int64]:
    """True classes × predicted classes: how many rows."""
    cells = labels.astype(np.intp) * n_classes + predicted
    return np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)


def scored_confusion(
    codes: Codes, labels: Codes, weights: Floats, n_classes: int
) -> NDArray[np.int64]:
    """The confusion of the vote among the voters that are scored on each row, where any are."""
    counts = np.zeros((n_classes, n_classes), np.int64)
    step = max(1, _BLOCK_CELLS // max(len(weights), n_classes))
    for start in range(0, len(codes), step):
        totals = class_weights(codes[start : start + step] + np.intp(1), weights, n_classes + 1)[
            :, 1:
        ]
        has_vote = totals.any(axis=1)
        shares = totals[has_vote] / totals[has_vote].sum(axis=1, keepdims=True)
        truth = labels[start : start + step][has_vote]
        counts += confusion_of(truth, leaders(shares).argmax(axis=1), n_classes)
    return counts
