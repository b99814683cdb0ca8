"""Find neighbouring rows that give each other away, in the file's order or in that of a column."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from mvbounds.checks.identifiers import is_identifier, is_text
from mvbounds.checks.rows import GAP, INDEX, Integers, Matrix, Rows, value_codes
from mvbounds.checks.times import calendar_parts, in_order_of_time, may_be_clock
from mvbounds.checks.trial_trees import Leak, find_leak, sample_size

_STRETCHES, _LONG_STRETCHES = 120, 24
_LEAST_STRETCHES, _LEAST_ROWS_A_STRETCH = 12, 6
_SAMPLED_ROWS = 8000
_MOST_ORDERS = 5
_NEEDLESS_TREES = 1e-3  # the chance that shuffled rows pass the first look
_PLAIN_LIKENESS, _LOWER_BAR = 0.4, 0.5  # such rows are not independent, so less proof will do
_TELLING_PAIRS = 30
_MOST_SORT_LEVELS = 12


def find_order(rows: Rows, groups: Integers | None) -> tuple[str | None, Leak] | None:
    """The column by which neighbours leak, or None for the file's own order, and the leak."""
    stretches = min(_STRETCHES, len(rows) // _LEAST_ROWS_A_STRETCH)
    if stretches < _LEAST_STRETCHES or rows.features.empty:
        return None
    size = sample_size(rows.features.shape[1], _SAMPLED_ROWS)
    dates = [rows.names.index(name) for name in rows.dates if name in rows.names]
    for column, order in islice(_orders(rows), _MOST_ORDERS):
        sample = _windows(order, stretches, size)
        likeness = _likeness(rows.matrix[sample], rows.labels[sample], groups, sample)
        if likeness is None:
            continue
        sorted_by, mixed = _sorting(rows.matrix[sample], rows.labels[sample])
        sample = sample[mixed]
        features = rows.matrix[sample]
        if len(sorted_by) > 1:  # a stretch would be a cell of these columns, and new for that alone
            features[:, np.setdiff1d(sorted_by, dates)] = 0
        units = None if groups is None else groups[sample]
        counts, bar = [stretches], 1.0
        if set(sorted_by) <= set(dates):  # so no sorting explains why neighbours are alike
            counts.append(min(_LONG_STRETCHES, stretches // 2))  # it may reach past a short one
            bar = _LOWER_BAR if likeness > _PLAIN_LIKENESS else 1.0
        for count in counts:
            key = np.arange(len(sample)) * count // len(sample)
            if leak := find_leak(features, rows.labels[sample], key, units, bar):
                return column, leak
    return None


def long_stretches(rows: Rows, column: str | None) -> Integers:
    """Each row's stretch, in an order that `find_order` has named."""
    order = next(order for name, order in _orders(rows) if name == column)
    return np.argsort(order) * _LONG_STRETCHES // len(order)


def _orders(rows: Rows) -> Iterator[tuple[str | None, Integers]]:
    """The file's order, and that of each date, row number or clock that differs from it."""
    columns = {name: rows.column(name) for name in rows.dates}
    columns |= {name: in_order_of_time(c) for name, c in columns.items() if is_text(c)}
    for name, column in rows.beside.items():
        if name not in columns and is_identifier(name, column):
            if is_text(column) and column.head(_TELLING_PAIRS).astype(str).str.isdigit().all():
                column = pd.to_numeric(column, errors="coerce")
            columns[name] = column
    if rows.numbering is not None:
        columns[INDEX] = pd.Series(rows.numbering)
    if parts := calendar_parts(rows.names):
        columns[parts[0]] = rows.features.groupby(parts, observed=True).ngroup()
    types = [*zip(rows.names, rows.features.dtypes, strict=False)]
    for name, dtype in (*((name, c.dtype) for name, c in rows.beside.items()), *types):
        if name not in columns and may_be_clock(name, dtype.kind):
            columns[name] = rows.column(name)
    places = {name: value_codes(column) for name, column in columns.items()}
    in_step = [name for name, codes in places.items() if _is_monotone(np.diff(codes))]
    yield next((name for name in in_step if name in rows.dates), None), np.arange(len(rows))
    ties = np.random.default_rng(0).permutation(len(rows))
    for name, codes in places.items():
        if name not in in_step:
            yield name, ties[np.argsort(codes[ties], kind="stable")]


def _is_monotone(steps: NDArray[np.generic]) -> NDArray[np.bool_]:
    return np.logical_xor((steps > 0).any(axis=0), (steps < 0).any(axis=0))  # type: ignore[operator]


def _windows(order: Integers, stretches: int, size: int) -> Integers:
    """The first rows of each stretch. A thinner sample would part the neighbours."""
    if len(order) <= size:
        return order
    starts = np.arange(stretches) * len(order) // stretches
    return order[(starts[:, None] + np.arange(size // stretches)).ravel()]


def _likeness(
    features: Matrix, labels: Integers, groups: Integers | None, sample: Integers
) -> float | None:
    """How much more often the next row of a class is nearer than a random one, than farther.

    None if chance explains it in each column and class, which spares most tables the trees.
    """
    order = np.argsort(labels, kind="stable")
    other = order[np.lexsort([np.random.default_rng(0).random(len(order)), labels[order]])]
    is_pair = labels[order[1:]] == labels[order[:-1]]
    if groups is not None:
        is_pair &= np.diff(groups[sample[order]]) != 0
    own, following, random = (
        features[rows[is_pair]] for rows in (order[1:], order[:-1], other[1:])
    )
    nearer = np.sign(np.abs(own - random) - np.abs(own - following))
    if not nearer.any():
        return None
    likeness = float(nearer.sum() / np.count_nonzero(nearer))
    nearer = np.column_stack([nearer, nearer.sum(axis=1)])
    starts = np.unique(labels[order[1:]][is_pair], return_index=True)[1]
    sums, squares = (np.add.reduceat(part, starts) for part in (nearer, nearer**2))
    sums, squares = (np.vstack([part, part.sum(axis=0)]) for part in (sums, squares))
    is_clear = sums > -ndtri(_NEEDLESS_TREES / sums.size) * np.sqrt(squares)
    return likeness if is_clear.any() else None


def _sorting(features: Matrix, labels: Integers) -> tuple[list[int], Integers]:
    """The features that the rows are sorted by, and the rows in the order of those alone.

    Sorted by its label first, a table would give stretches that take one class out of a region.
    """
    cells = np.column_stack([features, pd.factorize(labels)[0].astype(np.float32)])
    steps, has_gap = np.diff(cells, axis=0), (cells[1:] == GAP) | (cells[:-1] == GAP)
    changes, steps = steps != 0, np.where(has_gap, 0, steps)
    columns: list[int] = []
    is_tied = np.ones(len(steps), bool)
    for _ in range(_MOST_SORT_LEVELS):
        found = np.flatnonzero(_is_monotone(steps[is_tied])).tolist()
        if not found or is_tied.sum() < _TELLING_PAIRS:
            break
        columns += found
        is_tied &= ~changes[:, found].any(axis=1)
    sorted_by = [j for j in columns if j < features.shape[1]]
    if not sorted_by or len(sorted_by) == len(columns):
        return sorted_by, np.arange(len(labels))
    block = np.append(0, np.cumsum(~is_tied))
    within = (pd.Series(block).groupby(block).cumcount().to_numpy() + 0.5) / np.bincount(block)[
        block
    ]
    return sorted_by, np.lexsort([within, *features[:, sorted_by[::-1]].T])
