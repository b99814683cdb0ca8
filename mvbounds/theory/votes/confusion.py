"""Count rows by their true and their predicted class."""

import numpy as np
from numpy.typing import NDArray

from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import class_weights

_BLOCK_CELLS = 2**17  # small enough to stay in the processor's cache
_CLEAR_LEAD = 1e-6  # far more than rounding, or than the decision rule takes for a tie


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
    is_won = _lead_of_truth(codes, labels, weights) > _CLEAR_LEAD  # most rows need no tally
    counts = confusion_of(labels[is_won], labels[is_won], n_classes)
    contested = np.flatnonzero(~is_won)
    step = max(1, _BLOCK_CELLS // max(len(weights), n_classes))
    for start in range(0, len(contested), step):
        rows = contested[start : start + step]
        shifted = codes[rows] + np.int32(1)  # so that class 0 is "not scored"
        totals = class_weights(shifted, weights, n_classes + 1)[:, 1:]
        has_vote = totals.any(axis=1)
        totals = totals[has_vote]
        shares = totals / totals.sum(axis=1, keepdims=True)
        counts += confusion_of(labels[rows][has_vote], MAJORITY.decide(shares).codes, n_classes)
    return counts


def _lead_of_truth(codes: Codes, labels: Codes, weights: Floats) -> Floats:
    """For each row, the weight on its true class, less the weight on all other classes."""
    lead = np.empty(len(codes))
    step = max(1, 8 * _BLOCK_CELLS // len(weights))
    for start in range(0, len(codes), step):
        rows = slice(start, start + step)
        is_right, is_scored = codes[rows] == labels[rows, None], codes[rows] >= 0
        signs = 2 * is_right.view(np.int8) - is_scored.view(np.int8)
        lead[rows] = np.einsum("ij,j->i", signs, weights)
    return lead
