"""Give a data set the test rows of another file or table, with columns and classes aligned."""

import math
import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvbounds.datasets import (
    Dataset,
    GivenTest,
    as_pandas,
    group_keys,
    group_name,
    labels_in_row_order,
    number_groups,
    places_among,
    row_keys,
    row_warnings,
)
from mvbounds.ensembles import Units
from mvbounds.exceptions import InputError
from mvbounds.io import (
    ColumnLayout,
    ReadOptions,
    labelled_rows,
    name_of,
    read_sheet,
)
from mvbounds.text import counted, listing, quoted

_SURELY_MET = 10  # a class with so many rows expected is not absent by chance
_TEST_SOURCE = (
    "The test rows were given apart, so the test error and the hold-out bound are about their "
    "source. The other bounds are about the training rows'."
)


def with_test(data: Dataset, test: Any, options: ReadOptions | None = None) -> Dataset:
    """`test` is a file, a `Dataset` or a pair (X, y)."""
    X, y, groups, notes = _parts(data, test, options or ReadOptions())
    matrix, doubts = data.encoder.encode(X)
    if np.ndim(y) != 1 or len(y) != matrix.shape[0]:
        raise InputError(f"The {matrix.shape[0]:,} test rows need one label each.")
    codes, labels = pd.factorize(pd.Series(y))
    places, rows = places_among(list(labels), data.classes), np.flatnonzero(codes >= 0)
    if len(rows) < len(codes):
        notes.append(f"Left out {counted(len(codes) - len(rows), 'row')} without a label.")
    classes = data.classes
    if strangers := list(labels[places < 0]):
        notes.append(f"Training has no class {listing(strangers)}, so such rows count as mistakes.")
        places[places < 0] = len(classes) + np.arange(len(strangers))
        classes = np.array([*classes.tolist(), *strangers], dtype=object)
    if data.groups is not None:
        rows = _of_new_groups(rows, groups, data, notes)
    given = GivenTest(matrix[rows], places[codes[rows]], classes)
    notes = [*data.notes, _TEST_SOURCE, *(f"Test rows: {note}" for note in notes)]
    doubts = [*data.doubts, *doubts, *_overlap(data, given.matrix)]
    copies = row_warnings(given.matrix, classes[places[codes[rows]]])
    doubts += [
        f"Test rows: {doubt}" for doubt in [*copies, *_renamed(data, strangers, places, rows)]
    ]
    return replace(data, test=given, notes=notes, doubts=tuple(doubts))


def _parts(data: Dataset, test: Any, options: ReadOptions) -> tuple[Any, Any, Any, list[str]]:
    layout, name = ColumnLayout.of(data), group_name(data.groups)
    if isinstance(test, str | os.PathLike) or hasattr(test, "read"):
        try:
            sheet = read_sheet(test, options, strict=True)
            return labelled_rows(sheet, options, name_of(test), layout, data.classes)
        except InputError as error:
            raise type(error)(f"In the test file {quoted(name_of(test))}: {error}") from error
    if isinstance(test, Dataset):
        X, y, groups, notes = test.X, test.y, test.groups, list(test.notes)
    elif isinstance(test, tuple) and len(test) == 2:
        X, groups = as_pandas(test[0]), None
        y, doubts = labels_in_row_order(as_pandas(test[1]), X)
        notes = list(doubts)
    else:
        raise InputError("The test rows must be a path, a Dataset or a pair (X, y).")
    if groups is None and name in getattr(X, "columns", ()):
        groups = X[name]
    return layout.typed(X), y, groups, notes


def _of_new_groups(
    rows: NDArray[np.intp], groups: Any, data: Dataset, notes: list[str]
) -> NDArray[np.intp]:
    """One row of each group that training lacks."""
    if groups is None:
        raise InputError("With groups, the test rows need the group column too, under its name.")
    is_new = ~group_keys(groups).isin(group_keys(data.groups)).to_numpy()[rows]
    if not is_new.any():
        raise InputError("Every group of the test rows is among the training rows too.")
    if not is_new.all():
        notes.append(
            f"Left out {counted(int((~is_new).sum()), 'row')} of groups that training has."
        )
    rows = rows[is_new]
    return rows[Units.of(len(rows), number_groups(groups.iloc[rows])).scored_row]


def _renamed(
    data: Dataset, strangers: list[Any], places: NDArray[np.intp], rows: NDArray[np.intp]
) -> list[str]:
    """A new class, beside a common one that is gone, suggests other numbers or spellings."""
    shares = data.y.value_counts(normalize=True).reindex(data.classes).to_numpy()
    gone = np.setdiff1d(np.flatnonzero(shares * len(rows) >= _SURELY_MET), places)
    if not strangers or not len(gone):
        return []
    return [
        f"They have the new class {listing(strangers)} and lack {listing(data.classes[gone])}. If "
        "their classes are numbered or spelled unlike training's, the test error is wrong."
    ]


def _overlap(data: Dataset, matrix: Any) -> list[str]:
    """Fresh rows equal a training row about as often as the training rows equal each other."""
    ours, theirs = (
        row_keys(rows)
        if sparse.issparse(rows)
        else pd.util.hash_pandas_object(pd.DataFrame(rows), index=False)
        for rows in (data.matrix, matrix)
    )
    natural, met = ours.duplicated(keep=False).mean(), theirs.isin(ours)
    if met.sum() < 5 or met.mean() <= natural + 0.02 + 4 * math.sqrt(
        natural * (1 - natural) / len(met)
    ):
        return []
    found = f"{met.sum():,} of the {counted(len(met), 'test row')} are equal to a training row"
    if met.all():
        raise InputError(f"{found}. The test rows must be separate ones.")
    return [f"{found}, more than chance explains. If they are copies, the hold-out bound is false."]
