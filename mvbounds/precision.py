"""Keep values apart that trees would take for one.

Trees read float32, in which 20240115 is 20240116, and never part values within 1e-7 of each other.
A column that this blurs is first stretched, in a way that keeps its order and its signs.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

LARGEST = np.finfo(float).max / 4  # so that a range and its width can be added
# scikit-learn sums a column in float32 to look for gaps, so the cap leaves room for the sum.
_LARGEST_NARROW = np.float64(1e30)
_TOLERANCE = np.float32(1e-7)  # of scikit-learn's trees
_ARITHMETIC_NOISE = 1e-12  # as between 0.1 + 0.2 and 0.3
_MOST_LOST = 0.2  # of the rows. Chance merges a tenth of a million uniform draws
_ENOUGH_ZEROS = 32  # to stand for all those of a sparse column
_BLOCK_CELLS = 2**17


def narrowed(rows: Any) -> Any:
    """An array or a CSR matrix in float32. One that is so already is not copied."""
    if rows.dtype == np.float32:
        return rows
    if sparse.issparse(rows):
        return _with_values(rows, narrowed(rows.data))
    rounded = np.empty_like(rows, np.float32)
    return np.clip(rows, -_LARGEST_NARROW, _LARGEST_NARROW, out=rounded, casting="unsafe")


def compact(rows: Any) -> Any:
    """The same values, in float32 if that changes none."""
    rounded = narrowed(rows)
    ours, theirs = (each.data if sparse.issparse(each) else each for each in (rows, rounded))
    return rounded if ((ours == theirs) | np.isnan(theirs)).all() else rows


class Merging(NamedTuple):
    """By column: the most rows that merge though their values differ, and the values lost.

    No part of the rows merges more than they all do. So this tells which columns of a bag need no
    look, and has no say in what comes of a look.
    """

    longest: Integers
    lost: Integers

    @classmethod
    def of(cls, rows: Any) -> "Merging":
        longest, lost = np.zeros((2, rows.shape[1]), np.intp)
        for position, column in _sorted_columns(rows, merging_columns(rows)):
            values, before = _distinct(column)
            merges = _merges(values)
            first, last = _runs(merges, merges)
            longest[position] = (before[last + 1] - before[first]).max(initial=0)
            lost[position] = merges.sum()
        return cls(longest, lost)

    def suspects(self, rows: int) -> Integers:
        return np.flatnonzero((self.longest > _by_chance(rows)) | (self.lost > _MOST_LOST * rows))


@dataclass(frozen=True, eq=False)
class Narrowing:
    """The way into float32. A blurred column follows straight lines from knot to knot."""

    columns: Integers  # of each knot, in order
    values: Floats  # that the table has at the knots
    places: Floats  # that they get, between −1 and 1
    is_skipped: bool = False  # for a learner that is better served by the values themselves

    @classmethod
    def of(
        cls, rows: Any, merging: Merging | None = None, noise: float = _ARITHMETIC_NOISE
    ) -> "Narrowing":
        """Learnt from these rows alone. `merging` is that of any table that holds them.

        Values may stay merged if they differ by less than `noise` times their size and spread.
        """
        size, found = rows.shape[0], [(np.arange(0), np.ones(0), np.ones(0))]
        for position, column in _sorted_columns(rows, (merging or Merging.of(rows)).suspects(size)):
            values, places = _knots(column, size, noise)
            found.append((np.full(len(values), position), values, places))
        columns, values, places = map(np.concatenate, zip(*found, strict=True))
        return cls(columns, values, places)

    @classmethod
    def plain(cls, is_skipped: bool = False) -> "Narrowing":
        return cls(np.arange(0), np.ones(0), np.ones(0), is_skipped)

    @property
    def only_rounds(self) -> bool:
        return not (len(self.columns) or self.is_skipped)

    def apply(self, rows: Any) -> Any:
        """Each row's result depends on that row alone."""
        rows = rows.tocsr() if sparse.issparse(rows) else np.asarray(rows)
        if self.only_rounds:
            return narrowed(rows)
        cells = given = rows.data if sparse.issparse(rows) else rows
        if self.is_skipped:
            cells = cells.astype(float).clip(-_LARGEST_NARROW, _LARGEST_NARROW)
        else:
            cells = cells.copy() if cells.dtype == np.float32 else narrowed(cells)
        stretched, starts = np.unique(self.columns, return_index=True)
        ends = np.append(starts, len(self.columns))[1:]
        for at, start, end in zip(_cells_of(rows, stretched), starts, ends, strict=True):
            cells[at] = _along(given[at], self.values[start:end], self.places[start:end])
        return _with_values(rows, cells) if sparse.issparse(rows) else cells


def _knots(column: Floats, rows: int, noise: float) -> tuple[Floats, Floats]:
    """No knot if the column is not blurred, and else its ends, and more wherever it still is.

    A knot's place is its rank. So an outlier or a sentinel takes no more room than any value.
    """
    values, before = _distinct(column)
    if (count := len(values)) < 2:
        return np.ones(0), np.ones(0)
    spread = values[3 * count // 4] - values[count // 4]
    is_real = np.diff(values) >= np.minimum(noise * np.minimum(abs(values[1:]), spread), 1)
    zero = (values.searchsorted(0) + values.searchsorted(0, "right") - 1) / 2
    places = (np.arange(count) - zero) / count

    def long_runs(merges: NDArray[np.bool_]) -> Integers:
        first, last = _runs(merges, merges & is_real)
        is_long = before[last + 1] - before[first] > _by_chance(rows)
        return np.array([first, (first + last) // 2, last])[:, is_long]

    merges = _merges(values)
    if not long_runs(merges).size and np.count_nonzero(merges & is_real) <= _MOST_LOST * rows:
        return np.ones(0), np.ones(0)
    knots, more = np.arange(0), np.array([0, *np.flatnonzero(values == 0), count - 1])
    while len(more := np.union1d(knots, more)) > len(knots):
        knots = more
        more = long_runs(_merges(_along(values, values[knots], places[knots])))
    return values[knots], places[knots]


def _by_chance(rows: int) -> float:
    """So many rows may merge. A sample leaves wider gaps than that between its values anyway."""
    return float(np.log2(max(rows, 1)) / 2)


def _along(cells: NDArray[Any], values: Floats, places: Floats) -> Floats:
    return np.interp(cells, values, places).clip(-1, 1)  # a slope may overflow


def _merges(ordered: NDArray[Any]) -> NDArray[np.bool_]:
    """For each step from a value to the next, whether trees miss it."""
    rounded = narrowed(ordered)
    return np.asarray(rounded[1:] <= rounded[:-1] + _TOLERANCE)


def _runs(merges: NDArray[np.bool_], counts: NDArray[np.bool_]) -> tuple[Integers, Integers]:
    """The first and the last value of each run of merging steps, if one of them counts."""
    first, last = np.flatnonzero(np.diff(merges, prepend=False, append=False)).reshape(-1, 2).T
    counted = np.flatnonzero(counts)
    has_one = counted.searchsorted(last) > counted.searchsorted(first)
    return first[has_one], last[has_one]


def _distinct(column: Floats) -> tuple[Floats, Integers]:
    """A sorted column's values, and the number of rows before each and in all."""
    starts = np.flatnonzero(np.diff(column, prepend=-np.inf))
    return column[starts], np.append(starts, len(column))


def merging_columns(rows: Any) -> Integers:
    """The columns in which any two values may merge. Many are looked at together."""
    if sparse.issparse(rows):
        columns = np.append(rows.indices, filled := np.unique(rows.indices))
        values = np.append(rows.data, np.zeros(len(filled), rows.dtype))
        order = np.lexsort([values, columns])
        columns, values = columns[order], values[order]
        is_step = (columns[1:] == columns[:-1]) & (values[1:] != values[:-1])
        return np.unique(columns[1:][is_step & _merges(values)])
    step, found = _BLOCK_CELLS // max(len(rows), 1) + 1, np.zeros(rows.shape[1], bool)
    for start in range(0, len(found), step):
        (block := rows[:, start : start + step].copy(order="F")).sort(axis=0)
        found[start : start + step] = ((block[1:] != block[:-1]) & _merges(block)).any(axis=0)
    return np.flatnonzero(found)


def _sorted_columns(rows: Any, positions: Integers) -> Iterator[tuple[int, Floats]]:
    """Without their gaps. A sparse column always has a zero, so that zeros stay zeros."""
    is_sparse = sparse.issparse(rows)
    for position, at in zip(positions.tolist(), _cells_of(rows, positions), strict=True):
        column = (rows.data if is_sparse else rows)[at].astype(float)
        if is_sparse:
            zeros = min(max(rows.shape[0] - len(column), 1), _ENOUGH_ZEROS)
            column = np.append(column, np.zeros(zeros))
        yield position, np.sort(column[~np.isnan(column)]).clip(-LARGEST, LARGEST)


def _cells_of(rows: Any, positions: Integers) -> list[Any]:
    """Where each of these columns lies in an array, or among a CSR matrix's stored values."""
    if not sparse.issparse(rows) or not len(positions):
        return [np.s_[:, position] for position in positions]
    stored = np.flatnonzero(np.isin(rows.indices, positions))
    stored = stored[np.argsort(rows.indices[stored])]
    return np.split(stored, rows.indices[stored].searchsorted(positions[1:]))


def _with_values(rows: Any, values: NDArray[Any]) -> Any:
    """scikit-learn may sort a matrix's indexes in place, so they are not shared."""
    return type(rows)((values, rows.indices.copy(), rows.indptr.copy()), shape=rows.shape)
