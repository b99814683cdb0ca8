"""Signs that given test rows depend on each other, or on the training rows."""

import math
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.given_test import GivenTest, asking_about, cluster_warnings
from mvbounds.datasets.groups import index_columns
from mvbounds.datasets.keys import Columns
from mvbounds.datasets.row_checks import RowChecks, cannot_repeat_by_chance
from mvbounds.datasets.shared_values import SharedValues
from mvbounds.datasets.sparse_rows import row_keys
from mvbounds.exceptions import InputError
from mvbounds.text import counted, listing, quoted


def columns_of(data: Dataset) -> dict[str, pd.Series]:
    """The index, the left-out columns and the features. A sparse matrix has none to look at."""
    index = index_columns(pd.DataFrame(index=data.row_index))
    unused = {name: c for name, c in data.unused_columns.items() if len(c) == len(data.y)}
    return index | unused | ({} if data.sparse_names else dict(data.X.items()))


def checked_for_dependence(
    given: GivenTest, columns: dict[str, pd.Series], data: Dataset, overlaps: bool
) -> tuple[GivenTest, list[str]]:
    """The test rows with what is left to check once there are votes, and the doubts.

    Copies share every value, so they would make each column a suspect: they come first.
    """
    features, others = given.matrix, columns
    if not data.sparse_names and all(name in columns for name in data.X):
        features = pd.DataFrame({name: columns[name].array for name in data.X})
        others = {name: column for name, column in columns.items() if name not in data.X}
    others = {name: column.reset_index(drop=True) for name, column in others.items()}
    checks = RowChecks(features, given.classes[given.label_codes], unused=others)
    plain = [*checks.dependence.values(), *checks.dates]
    doubts = [f"Test rows: {doubt}" for doubt in plain if doubt not in data.warnings]
    if checks.dependence:
        named = {f"Test rows: {doubt}": name for name, doubt in checks.dependence.items() if name}
        return replace(given, suspects=named), doubts
    known = columns_of(data)
    shared = {name: SharedValues.of(column, known.get(name)) for name, column in columns.items()}
    keys = {name: values.test for name, values in shared.items() if values.repeats_in_test}
    suspects = cluster_warnings(keys, given.label_codes, "the labels")
    if not suspects and not overlaps:
        suspects = _returning(shared, given, data)
    return replace(given, keys={} if suspects else keys, suspects=suspects), [*doubts, *suspects]


def _returning(shared: dict[str, SharedValues], given: GivenTest, data: Dataset) -> dict[str, str]:
    """Such as a second visit of training's patients, which no out-of-bag vote can show."""
    for name, values in shared.items():
        if values.returns_from_training and values.labels_follow(
            given.label_codes, data.label_codes
        ):
            finding = (
                f"Test rows: they share values of {quoted(name)} with training rows, and labels "
                "too, far more often than chance explains."
            )
            return {asking_about(name, finding): name}
    return {}


def overlap_warnings(data: Dataset, given: GivenTest) -> list[str]:
    """A warning if test rows copy training rows, whole or apart from a time, an id or a tag."""
    ours, theirs = (
        row_keys(rows)
        if sparse.issparse(rows)
        else pd.util.hash_pandas_object(pd.DataFrame(rows), index=False)
        for rows in (data.matrix, given.matrix)
    )
    met, apart, n = _met_beyond_chance(ours, theirs), "", len(theirs)
    if not met and not data.sparse_names:
        met, apart = _met_apart_from_tags(data, given)
    if not met:
        return []
    found = f"{met:,} of the {counted(n, 'test row')} are equal to a training row{apart}"
    if met == n and not apart:
        raise InputError(f"{found}. The test rows must be separate ones.")
    return [f"{found}, more than chance explains. If they are copies, the hold-out bound is false."]


def _met_beyond_chance(ours: pd.Series, theirs: pd.Series) -> int:
    """Fresh rows equal a training row about as often as the training rows equal each other."""
    natural, met = ours.duplicated(keep=False).mean(), theirs.isin(ours)
    by_chance = natural + 0.02 + 4 * math.sqrt(natural * (1 - natural) / len(met))
    return int(met.sum()) if met.sum() >= 5 and met.mean() > by_chance else 0


def _met_apart_from_tags(data: Dataset, given: GivenTest) -> tuple[int, str]:
    """How many test rows are copies once the stamps or tags are left out, and a clause on those."""
    both = Columns(
        np.vstack([data.matrix, given.matrix]), np.r_[data.label_codes, given.label_codes]
    )
    for view in chain([both], both.without_tags()):
        ours, theirs = map(pd.Series, np.split(view.whole_row, [len(data.y)]))
        if (
            view.stamps
            and (met := _met_beyond_chance(ours, theirs))
            and cannot_repeat_by_chance(view)
        ):
            return met, f" apart from {listing([data.feature_names[j] for j in view.stamps])}"
    return 0, ""
