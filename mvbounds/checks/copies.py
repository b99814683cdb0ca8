"""Find rows that repeat more often than chance explains, whole or apart from a time or a tag."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import pdtrc

from mvbounds.checks.rows import GAP, Integers, Matrix, Rows, one_row_each

Hashes = NDArray[np.uint64]
Floats = NDArray[np.float64]

# Columns depend on each other, so chance repeats more than we estimate: on Letter, ten times more.
_MARGIN, _MARGIN_IF_MOST_REPEAT = 25, 4
_MOST = 0.4
_LEVEL = 1e-4
_COMMON_ROWS = 10
_CROWDED = 0.003  # the distinct rows that independent columns would put on one pattern
_COARSE = 0.02  # of the rows, that share a value
_CUTS = (1, 2, 3, 4, 6, 8, 16)
_MOST_TAGS = 2
_SAMPLED_ROWS = 2000
_COMPARED_PAIRS = 200


class Copies(NamedTuple):
    codes: Integers  # shared by a row and its copies
    apart_from: tuple[str, ...]


def find_copies(rows: Rows, groups: Integers | None) -> Copies | None:
    """Copies within one group do no harm. If a tag hides more of them, it is ignored."""
    found, most = None, 0
    for tags in _tags(rows):
        codes = _unexplained(rows, np.setdiff1d(np.arange(rows.features.shape[1]), tags), groups)
        if codes is not None and (count := len(codes) - codes.max() - 1) > 1.5 * most:
            found, most = Copies(codes, tuple(rows.names[j] for j in tags)), count
    return found


def equal_rows(matrix: Matrix, columns: Sequence[int] | Integers) -> Integers:
    """A code for each row, shared by those that are equal in these columns."""
    return pd.factorize(_hashed(matrix, columns))[0]


def _tags(rows: Rows) -> Iterator[tuple[int, ...]]:
    """No column, then the one or two in which otherwise equal rows differ most often."""
    yield ()
    matrix, n = rows.matrix, len(rows)
    if n < 2 or matrix.shape[1] < 3:
        return
    # Rows that agree in the finest columns are few, and any copies are among them.
    finest = np.argsort(-_distinct_values(matrix), kind="stable")[: 3 * (_MOST_TAGS + 1)]
    differing = []
    for first in range(_MOST_TAGS + 1):  # one of three sets of columns has no tag
        codes = equal_rows(matrix, finest[first :: _MOST_TAGS + 1])
        earlier = np.unique(codes, return_index=True)[1][codes]
        later = np.flatnonzero((earlier != np.arange(n)) & (rows.labels == rows.labels[earlier]))
        later = later[:: max(1, len(later) // _COMPARED_PAIRS)]
        for differs in matrix[later] != matrix[earlier[later]]:
            if 0 < differs.sum() <= min(_MOST_TAGS, matrix.shape[1] - 2):
                differing.append(tuple(np.flatnonzero(differs).tolist()))
    if differing := [tags for tags in differing if max(tags) < len(rows.names)]:
        commonest = pd.Series(differing).value_counts()
        if commonest.iloc[0] >= _COMMON_ROWS:
            yield commonest.index[0]


def _unexplained(rows: Rows, columns: Integers, groups: Integers | None) -> Integers | None:
    """A code for each row, shared by equal rows of one label, unless chance explains them."""
    codes = pd.factorize(_hashed(rows.matrix, columns) + _mixed(rows.labels.astype(np.uint64)))[0]
    sizes = np.bincount(codes[one_row_each(codes, groups)])
    if sizes.max() == 1:
        return None
    is_copied = sizes > 1
    if np.gcd.reduce(sizes) == 1 or len(sizes) < _COMMON_ROWS:  # or the whole table was repeated
        first = np.unique(codes, return_index=True)[1]
        patterns = rows.matrix.T[np.ix_(columns, first)].T
        mates = np.maximum(_mates_by_chance(patterns, sizes), _crowding(patterns, itself=False))
        is_common = _is_common_case(patterns, sizes)
        is_copied &= ~is_common
        is_whole = len(columns) == rows.features.shape[1]
        labels = rows.labels[first] * is_whole
        if not _exceeds_chance(sizes, is_copied, mates * ~is_common, labels, is_whole):
            return None
        is_copied &= (mates < _COMMON_ROWS) | (sizes > _MARGIN_IF_MOST_REPEAT * mates)
    if not is_copied.any():
        return None
    return pd.factorize(np.where(is_copied[codes], codes, -1 - np.arange(len(codes))))[0]


def _exceeds_chance(
    sizes: Integers,
    may_be_copied: NDArray[np.bool_],
    mates: Floats,
    labels: Integers,
    is_whole: bool,
) -> bool:
    """In all rows, or in one class. Without a tag's columns, only the wide margin will do."""
    # A row has a twin by chance if any of its expected mates turns up.
    counts = (sizes, may_be_copied * (sizes - 1), sizes * -np.expm1(-mates) / 2)
    rows, observed, expected = (np.append(np.bincount(labels, c), c.sum()) for c in counts)
    margin = np.where(is_whole & (observed > _MOST * rows), _MARGIN_IF_MOST_REPEAT, _MARGIN)
    chance = pdtrc(observed - 1, margin * expected)
    return bool(((observed > 0) & (chance < _LEVEL / len(observed))).any())


def _mates_by_chance(patterns: Matrix, sizes: Integers) -> Floats:
    """For each pattern, how many rows would equal it if two other rows were spliced at random.

    One gives its finest columns, and the other the rest. The cut that explains most counts. If
    even the finest column is coarse, a row that differs in it alone might as well have been equal.
    """
    order, width = np.argsort(-_distinct_values(patterns), kind="stable"), patterns.shape[1]
    whole, fine = _hashed(patterns, order), np.zeros(len(sizes), np.uint64)
    most, start = np.zeros(len(sizes)), 0
    for cut in sorted({min(cut, width) for cut in (*_CUTS, width // 2 + 1, width)}):
        fine += _hashed(patterns, order[start:cut])
        sides = (pd.factorize(side)[0] for side in (fine, whole - fine))
        first, second = (np.bincount(side, sizes)[side] - sizes for side in sides)
        share = first / sizes.sum()
        if cut == 1 < width:
            share[share > _COARSE] = 1
        most, start = np.maximum(most, share * second), cut
    return most


def _crowding(patterns: Matrix, itself: bool) -> Floats:
    """How many patterns would land on each, were the columns independent."""
    crowding = np.full(len(patterns), float(len(patterns)))
    for column in patterns.T:
        codes = pd.factorize(column)[0]
        crowding *= (np.bincount(codes)[codes] - (not itself)) / len(codes)
        if crowding.max() < 1e-9:
            break
    return crowding


def _is_common_case(patterns: Matrix, sizes: Integers) -> NDArray[np.bool_]:
    """Patterns that many cases really have: one such as a blank row, or those of a few codes."""
    is_common = sizes >= _COMMON_ROWS
    if np.count_nonzero(np.ptp(patterns, axis=0)) < 2:  # one column cannot be spliced
        is_copied = (
            len(sizes) < (1 - _MOST) * sizes.sum() and sizes[is_common].sum() < sizes.sum() / 2
        )
        return np.full(len(sizes), not is_copied)
    stands_alone = sizes > 4 * np.sort(np.append(sizes, 1))[-2]
    is_blank = ((patterns == GAP) | (patterns == 0)).all(axis=1)
    is_crowded = is_common.any() and _crowding(patterns, itself=True) > _CROWDED
    return is_blank | (is_common & (is_crowded | stands_alone))


def _distinct_values(matrix: Matrix) -> Integers:
    sample = np.sort(matrix[:: max(1, len(matrix) // _SAMPLED_ROWS)], axis=0)
    return np.count_nonzero(sample[1:] != sample[:-1], axis=0)


def _hashed(matrix: Matrix, columns: Sequence[int] | Integers) -> Hashes:
    """The sum of the cells' hashes, so that columns can be added and taken away."""
    total = np.zeros(len(matrix), np.uint64)
    for j in columns:
        total += _mixed(matrix[:, j].view(np.uint32) + np.uint64(int(j) + 1 << 32))
    return total


def _mixed(bits: Hashes) -> Hashes:
    return pd.util.hash_array(bits)
