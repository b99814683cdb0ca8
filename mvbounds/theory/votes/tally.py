"""Weights on voters, and the weight that each class receives."""

import numpy as np
from numpy.typing import ArrayLike

from mvbounds.exceptions import InputError
from mvbounds.theory.votes.codes import Codes, as_array
from mvbounds.theory.votes.pairs import Floats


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
    cells = np.add(codes.T, np.arange(rows) * n_classes, order="C")
    totals = np.bincount(cells.ravel(), np.repeat(weights, rows), minlength=rows * n_classes)
    return totals.astype(float, copy=False).reshape(rows, n_classes)
