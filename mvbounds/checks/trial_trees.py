"""The one test for dependent rows: do small trees err more on a key's value if they never saw it?

Each tree trains without a third of the values, and without a quarter of all rows. So a held-out row
is answered by two trees that saw its value, and by one that did not.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

from mvbounds.checks.rows import Integers, Matrix

_THIRDS, _QUARTERS = 3, 4
_LEAST_RATIO = 1.1
_LEVEL = ndtr(-3.5)
_LEAST_CLUSTERS = 8
_DECISIVE = 2  # times the standard errors that are needed
_LEEWAY = 0.3  # of those: how far a part of the trees may fall behind, and still go on
_WORK = 32_000  # rows × the features that a tree tries at each split


class Leak(NamedTuple):
    """The trees' error on values that they saw and did not see, in one class or in all."""

    seen_error: float
    new_error: float
    label: int | None


def sample_size(width: int, most: int) -> int:
    """How many rows of so many features the trees can take in about a tenth of a second."""
    return int(np.clip(_WORK / np.sqrt(width), min(most, 1500), most))


def find_leak(
    features: Matrix,
    labels: Integers,
    key: Integers,
    groups: Integers | None = None,
    bar: float = 1,
) -> Leak | None:
    """Each three neighbouring codes of `key` go to three different thirds.

    With `groups`, whole groups are held out, so that only what they leave unexplained counts.
    `bar` is the share of the usual standard errors that the rise in error must reach.
    """
    from sklearn import config_context  # reading a table does not need scikit-learn
    from sklearn.tree import DecisionTreeClassifier

    rng, key = np.random.RandomState(0), np.unique(key, return_inverse=True)[1]
    features, quarter = np.ascontiguousarray(features), _quarters(key, groups, rng)
    seen, new, is_shared = np.zeros(len(key)), np.zeros(len(key)), np.bincount(key)[key] > 1
    for done in range(_QUARTERS):
        held = np.flatnonzero(quarter == done)
        third = rng.rand(key.max() // _THIRDS + 1, _THIRDS).argsort().ravel()[key]
        for left_out in range(_THIRDS):
            trained = np.flatnonzero((quarter != done) & (third != left_out))
            if not len(trained) or not len(held):
                return None
            tree = DecisionTreeClassifier(max_features="sqrt", random_state=rng)
            with config_context(skip_parameter_validation=True):  # a quarter of so small a fit
                tree.fit(features[trained], labels[trained], check_input=False)
            is_wrong = tree.predict(features[held], check_input=False) != labels[held]
            new[held] += is_wrong & (third[held] == left_out)
            seen[held] += (is_wrong & (third[held] != left_out)) / (_THIRDS - 1)
        rows = is_shared & (quarter <= done)
        clearness, leak = judged(seen[rows], new[rows], labels[rows], key[rows])
        if not np.sqrt((done + 1) / _QUARTERS) - _LEEWAY <= clearness / bar <= _DECISIVE:
            break
    return leak if clearness > bar else None


def judged(
    seen: NDArray[np.float64], new: NDArray[np.float64], labels: Integers, key: Integers
) -> tuple[float, Leak | None]:
    """The clearest rise in error, overall or in a class, as a share of what makes it a leak."""
    classes = np.flatnonzero(np.bincount(labels) >= _LEAST_CLUSTERS)
    best: tuple[float, Leak | None] = 0.0, None
    for label in (None, *classes.tolist()):
        rows = slice(None) if label is None else labels == label
        clusters = pd.factorize(key[rows])[0]
        if (count := clusters.max(initial=-1) + 1) < _LEAST_CLUSTERS:
            continue
        before, after = float(seen[rows].mean()), float(new[rows].mean())
        if after <= _LEAST_RATIO * before:
            continue
        needed = -stdtrit(count - 1, _LEVEL if label is None else _LEVEL / len(classes))
        clearness = standard_errors(new[rows] - seen[rows], clusters) / needed
        if clearness > best[0] and not (best[0] > 1 and best[1] and best[1].label is None):
            best = clearness, Leak(before, after, label)
    return best


def standard_errors(values: NDArray[np.float64], clusters: Integers) -> float:
    """How far the mean lies above 0, where the rows of one cluster count as one draw."""
    residuals = np.bincount(clusters, values - values.mean())
    variance = residuals @ residuals * len(residuals) / (len(residuals) - 1)
    return float(values.sum() / max(np.sqrt(variance), 1e-9))


def _quarters(key: Integers, groups: Integers | None, rng: np.random.RandomState) -> Integers:
    """A value's rows or groups take turns, so that the trees that may see the value do see it."""
    units = np.arange(len(key)) if groups is None else pd.factorize(groups)[0]
    value_of_unit = key[np.unique(units, return_index=True)[1]]
    order = np.lexsort([rng.rand(len(value_of_unit)), value_of_unit])
    return (np.argsort(order) % _QUARTERS)[units]
