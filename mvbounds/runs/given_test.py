"""Give a data set the test rows of another file or table, with columns and classes aligned."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.checks.finding import Finding, notes_of
from mvbounds.checks.rows import group_keys, index_columns
from mvbounds.datasets.checked import checked_with_test, columns_of, without_identifiers
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import as_pandas
from mvbounds.datasets.given_test import GivenTest, places_among
from mvbounds.datasets.groups import (
    group_name,
    labels_in_row_order,
    number_groups,
)
from mvbounds.exceptions import InputError
from mvbounds.io.column_layout import ColumnLayout, identifiers
from mvbounds.io.formats.content import name_of
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.formats.tokens import is_quantity
from mvbounds.io.later_frames import typed_rows
from mvbounds.io.tables import labelled_rows
from mvbounds.text import counted, listing, quoted
from mvbounds.training.units import Units

_SURELY_MET = 10  # a class with so many rows expected is not absent by chance
_TEST_SOURCE = (
    "The test rows were given apart, so the test error and the hold-out bound are about their "
    "source. The other bounds are about the training rows'."
)


@dataclass(frozen=True, eq=False)
class _Rows:
    """Test rows from any source. `columns` holds all but the label, features or not."""

    X: Any
    y: Any
    columns: dict[str, pd.Series]
    groups: pd.Series | None
    notes: list[str]
    doubts: list[Finding]
    is_declared_independent: bool = False
    given_index: pd.Index | None = None

    @property
    def index(self) -> pd.Index:
        return pd.RangeIndex(len(self.y)) if self.given_index is None else self.given_index


def with_test(
    data: Dataset, test: Any, options: ReadOptions | None = None, groups: str | None = None
) -> Dataset:
    """`test` is a file, a `Dataset` or a pair (X, y). `groups` is a column of the test rows.

    The data set comes back checked, as `run` takes it.
    """
    data = without_identifiers(replace(data.unchecked(), test=None))[0]
    name = group_name(data.groups) if groups is None else groups
    read = _read(data, test, options or ReadOptions(), name)
    if read.groups is None and groups is not None:
        raise InputError(
            f"Neither the table nor the test rows have the group column {quoted(groups)}. The "
            f"test rows have {listing(read.columns, 30)}."
        )
    matrix, doubts = data.encoder.encode(read.X)
    if np.ndim(read.y) != 1 or len(read.y) != matrix.shape[0]:
        raise InputError(f"The {matrix.shape[0]:,} test rows need one label each.")
    codes, labels = pd.factorize(pd.Series(read.y))
    places, rows = places_among(list(labels), data.classes), np.flatnonzero(codes >= 0)
    classes, notes = data.classes, read.notes
    if len(rows) < len(codes):
        notes.append(f"Left out {counted(len(codes) - len(rows), 'row')} without a label.")
    if strangers := list(labels[places < 0]):
        _check_not_renamed(data, strangers, places, len(rows))
        notes.append(f"Training has no class {listing(strangers)}, so such rows count as mistakes.")
        places[places < 0] = len(classes) + np.arange(len(strangers))
        classes = np.array([*classes.tolist(), *strangers], dtype=object)
    if data.groups is not None or read.groups is not None:
        rows = _of_new_groups(rows, read.groups, data, notes)
    by = group_name(read.groups if data.groups is None else data.groups)
    inputs = data.encoder.inputs(read.X, matrix).take(rows)
    given = GivenTest(inputs, places[codes[rows]], classes, read.index[rows], by)
    # The count is true of the test rows as they were read, so doubts about that are mere notes.
    notes += notes_of(replace(doubt, consequence="note") for doubt in (*read.doubts, *doubts))
    notes = [*data.notes, _TEST_SOURCE, *(f"Test rows: {note}" for note in dict.fromkeys(notes))]
    columns = {name: column.iloc[rows] for name, column in read.columns.items()}
    return checked_with_test(
        replace(data, notes=notes), given, columns, read.is_declared_independent
    )


def load_for_test(load: Callable[[Any], Dataset], groups: Any) -> tuple[Dataset, str | None]:
    """The table in these groups, or without them and their name, if it has no such column."""
    try:
        return load(groups), None
    except InputError:
        if not isinstance(groups, str):
            raise
        data = load(None)
        if groups.casefold() in map(str.casefold, [*columns_of(data), str(data.y.name)]):
            raise
        return data, groups


def _read(data: Dataset, test: Any, options: ReadOptions, name: str | None) -> _Rows:
    layout, is_independent = replace(ColumnLayout.of(data), groups=name), False
    if isinstance(test, str | os.PathLike) or hasattr(test, "read"):
        try:
            return _of_file(test, options, layout, data)
        except InputError as error:
            raise type(error)(f"In the test file {quoted(name_of(test))}: {error}") from error
    if isinstance(test, Dataset):
        X, y, groups, notes = test.X, test.y, test.groups, list(test.notes)
        others, is_independent = columns_of(test), test.is_declared_independent
        index = test.row_index
        if groups is not None and groups.name in layout.names and not test.sparse_names:
            X = X.assign(**{str(groups.name): groups})
    elif isinstance(test, tuple) and len(test) == 2:
        X, groups = as_pandas(test[0]), None
        y, findings = labels_in_row_order(as_pandas(test[1]), X)
        notes, index = notes_of(findings), X.index if isinstance(X, pd.DataFrame) else None
        others = index_columns(X) if isinstance(X, pd.DataFrame) else {}
    else:
        raise InputError("The test rows must be a path, a Dataset or a pair (X, y).")
    X, doubts = typed_rows(layout, X)
    if isinstance(test, Dataset) and test.notation and not test.sparse_names:
        layout.check_sizes(X, test.notation.get("written_as", {}))
    columns = others | _named(X, data)
    columns.pop(str(data.y.name), None)
    if groups is None and name in columns:
        groups = columns[name].rename(name)
    return _Rows(X, y, columns, groups, notes, doubts, is_independent, index)


def _of_file(file: Any, options: ReadOptions, layout: ColumnLayout, data: Dataset) -> _Rows:
    sheet = layout.named(layout.read(file, options), name_of(file))
    X, y, groups, notes = labelled_rows(sheet, options, name_of(file), layout, data.classes)
    features = _named(X, data)
    taken = {name.casefold() for name in (*features, str(layout.target))}
    spelled = {name.casefold(): name for name in data.unused_columns}
    others = {
        spelled.get(name.casefold(), name): identifiers(column)
        for name, column in sheet.columns.items()
        if name.casefold() not in taken
    }
    return _Rows(X, y, others | features, groups, notes, [])


def _named(X: Any, data: Dataset) -> dict[str, pd.Series]:
    """The columns of X. A sparse matrix has none to look at."""
    for names in () if data.sparse_names else (data.feature_names, data.given_columns):
        if isinstance(X, np.ndarray) and X.shape[1:] == (len(names),):
            X = pd.DataFrame(X, columns=list(names))
    return {str(name): c for name, c in X.items()} if isinstance(X, pd.DataFrame) else {}


def _of_new_groups(
    rows: NDArray[np.intp], groups: pd.Series | None, data: Dataset, notes: list[str]
) -> NDArray[np.intp]:
    """One row of each group that training lacks."""
    if groups is None:
        raise InputError("With groups, the test rows need the group column too, under its name.")
    known = columns_of(data).get(str(groups.name)) if data.groups is None else data.groups
    if known is not None:
        ours, theirs = {*group_keys(known)} - {""}, group_keys(groups)
        _check_written_alike(ours, {*theirs} - {""}, groups.name)
        is_new = ~theirs.isin(ours).to_numpy()[rows]
        if not is_new.any():
            raise InputError("Every group of the test rows is among the training rows too.")
        if not is_new.all():
            notes.append(
                f"Left out {counted(int((~is_new).sum()), 'row')} of groups that training has."
            )
        rows = rows[is_new]
    scored = rows[Units.of(len(rows), number_groups(groups.iloc[rows])).scored_row]
    if len(scored) < len(rows):
        notes.append(f"Counted one row of each of {counted(len(scored), 'group')}.")
    return scored


def _check_written_alike(ours: set[str], theirs: set[str], name: Any) -> None:
    """Numbers or dates in another format would pass for new groups."""
    if not (ours and theirs and all(map(is_quantity, ours | theirs))):
        return
    marks = [{*"".join(keys)} - {*"0123456789"} - {*ascii_lowercase} for keys in (ours, theirs)]
    if marks[0] != marks[1]:
        raise InputError(
            f"The table writes the groups in {quoted(name)} like {quoted(max(ours, key=len))}, and "
            f"the test rows like {quoted(max(theirs, key=len))}. Write both the same way."
        )


def _check_not_renamed(
    data: Dataset, strangers: list[Any], places: NDArray[np.intp], rows: int
) -> None:
    """A new class, beside a common one that is gone, suggests other numbers or spellings."""
    shares = data.y.value_counts(normalize=True).reindex(data.classes).to_numpy()
    if len(gone := np.setdiff1d(np.flatnonzero(shares * rows >= _SURELY_MET), places)):
        raise InputError(
            f"The test rows have the new class {listing(strangers)} and lack "
            f"{listing(data.classes[gone])}. Number and spell their classes as in training. If the "
            "class really is new, leave its rows out."
        )
