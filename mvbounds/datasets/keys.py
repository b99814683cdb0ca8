"""Keys: the columns, and the whole row, by which rows may belong together."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from mvbounds.caching import cached_property
from mvbounds.datasets.equal_rows import row_codes
from mvbounds.datasets.groups import index_columns
from mvbounds.datasets.identifiers import is_date, is_named_like_id, is_row_index, is_serial_number

Integers = NDArray[np.intp]
Keys = dict[str | None, Integers]  # None stands for the whole row

FEW_VALUES = 20  # a key repeats more values than this
_MOST_FEATURES = 6
_MOST_COARSE_FEATURES = 2
_COARSE = 25  # sampled rows a value
_MOST_TAGS = 2
_COMPARED_PAIRS = 100
_SAMPLED_ROWS = 3000
_SAMPLED_CELLS = 500_000
_FIRST_ROWS = 50
_DENSE_COLUMNS = 32
_SPARSER = "the sparser columns"


class Columns:
    """The columns of a table, an array, a sparse matrix or a list of texts, sorted by role."""

    def __init__(
        self,
        X: Any,
        labels: ArrayLike | None = None,
        unused: Mapping[str, pd.Series] | None = None,
        sparse_names: Sequence[str] = (),
    ) -> None:
        self.labels = None if labels is None else pd.factorize(pd.Series(labels))[0]
        self._sparse_names = sparse_names
        self.table = table = _as_table(X)
        self.levels = index_columns(table)
        self.beside = {**(unused or {}), **self.levels}
        first = as_numbers(table.head(_FIRST_ROWS), np.float64)
        is_plain = _is_plain(table)
        may_be_date = ~is_plain | (np.abs(first) > 1e7).any(axis=0)
        self.dates = [int(j) for j in np.flatnonzero(may_be_date) if is_date(table.iloc[:, j])]
        self.named = [j for j, name in enumerate(table) if is_named_like_id(str(name))]
        gaps = np.diff(np.sort(first, axis=0), axis=0)
        is_new = (gaps > 0) | (np.sort(first, axis=0)[1:] < -1e30)
        is_varied, hardly_repeats = is_new.all(axis=0), (~is_new).sum(axis=0) <= len(first) / 5
        is_whole = (first == np.floor(first)).all(axis=0)
        self.serials = [
            int(j)
            for j in np.flatnonzero(is_plain & hardly_repeats & is_whole)
            if j not in self.dates and _numbers_the_rows(table.iloc[:, j])
        ]
        # A stamp, such as an id or a time, tells a row from its copies and says nothing else.
        is_coarse = (first.astype(np.float32) % 1 == 0).all(axis=0)
        least = dict.fromkeys(np.flatnonzero(is_varied & is_coarse).tolist(), 0.9 * len(table))
        least |= dict.fromkeys(self.dates, FEW_VALUES)
        stamps = sorted(j for j, n in least.items() if value_codes(table.iloc[:, j]).max() > n)
        self.stamps = stamps if len(stamps) < table.shape[1] else []
        self._fractional = np.flatnonzero(is_varied & ~is_coarse).tolist()
        self.whole_row = row_codes(self.unstamped()) if table.size else np.arange(len(table))
        if self.stamps and self.labels is not None and not self._repeats_keep_labels(self.labels):
            self.stamps = []
            self.whole_row = row_codes(self.unstamped())

    def _repeats_keep_labels(self, labels: Integers) -> bool:
        """Rows that differ in a true feature often differ in their label too. Copies never do."""
        rows = pd.DataFrame({"row": self.whole_row, "label": labels})
        return bool(rows.duplicated().sum() >= 0.9 * rows["row"].duplicated().sum())

    def name(self, position: int) -> str:
        label = self.table.columns[position]
        if isinstance(label, str):
            return label
        return self._sparse_names[label] if self._sparse_names else f"column {label}"

    def unstamped(self) -> NDArray[Any]:
        """The features as numbers, without the stamps."""
        matrix = as_numbers(self.table)
        return np.delete(matrix, self.stamps, axis=1) if self.stamps else matrix

    def without_tags(self) -> Iterator[Self]:
        """These columns with one or two more as stamps, which may be all that tells copies apart.

        Such a tag is an export's name, or a fraction that never repeats.
        """
        for suspects in (self._differing(), self._fractional):
            tags = {*suspects} - {*self.stamps}
            stamps = sorted({*self.stamps, *tags})
            if 0 < len(tags) <= _MOST_TAGS and self.table.shape[1] - len(stamps) > 1:
                other = copy(self)
                other.stamps = stamps
                other.whole_row = row_codes(other.unstamped())
                if self.labels is None or other._repeats_keep_labels(self.labels):
                    yield other

    def _differing(self) -> list[int]:
        """The columns in which rows often differ although they agree in the finest key."""
        keys = [key for name, key in self.keys.items() if name and name not in self.beside]
        if not keys:
            return []
        key = max(keys, key=lambda key: np.count_nonzero(np.bincount(key) > 1))
        first_row = np.empty(key.max() + 1, np.intp)
        first_row[key[::-1]] = np.arange(len(key))[::-1]
        later = np.flatnonzero(first_row[key] != np.arange(len(key)))
        later = later[:: -(-len(later) // _COMPARED_PAIRS)]
        cells = as_numbers(self.table.take(np.r_[later, first_row[key[later]]]))
        differs = cells[: len(later)] != cells[len(later) :]
        return np.flatnonzero(differs.mean(axis=0) > 0.25).tolist()

    @cached_property
    def key_columns(self) -> dict[str, pd.Series]:
        """The columns that are no features, then the features that are most likely to be keys."""
        positions = list(range(self.table.shape[1]))
        if self.labels is not None and len(positions) > _MOST_FEATURES:
            positions = self._most_alike(self.labels)
        columns = {str(name): column for name, column in self.beside.items()}
        for j in dict.fromkeys([*self.named, *positions]):
            columns[self.name(j)] = self.table.iloc[:, j]
        columns.pop(_SPARSER, None)
        return columns

    @cached_property
    def keys(self) -> Keys:
        """A code for each row: by the whole row, then by each column whose values often repeat."""
        if self.table.empty:
            return {}
        keys: Keys = {None: self.whole_row}
        keys.update((name, value_codes(column)) for name, column in self.key_columns.items())
        return {
            name: key for name, key in keys.items() if (np.bincount(key) > 1).sum() > FEW_VALUES
        }

    def _most_alike(self, labels: Integers) -> list[int]:
        """The features whose equal values most often go with equal labels, in a sample of rows."""
        n, width = self.table.shape
        size = max(min(_SAMPLED_ROWS, _SAMPLED_CELLS // width), int(8 * np.sqrt(n)))
        rows = np.random.default_rng(0).permutation(n)[:size]
        # A value's bits and its row's place sort as one number, which is quicker than argsort.
        cells = as_numbers(self.table.take(rows)).T.view(np.uint32).astype(np.uint64, order="C")
        cells <<= np.uint64(32)
        cells |= np.arange(len(rows), dtype=np.uint64)
        cells.sort(axis=1)
        is_pair = (cells[:, 1:] ^ cells[:, :-1]) < 2**32
        ordered = labels[rows].astype(np.int16)[cells.astype(np.uint32)]
        pairs = np.count_nonzero(is_pair, axis=1)
        agreeing = np.count_nonzero(is_pair & (ordered[:, 1:] == ordered[:, :-1]), axis=1)
        chance = (np.unique(labels, return_counts=True)[1] ** 2).sum() / n**2
        excess = (agreeing - chance * pairs) / (pairs + FEW_VALUES)
        values = len(rows) - pairs
        ranked = np.argsort(-excess, kind="stable")
        ranked = ranked[((pairs > 0) & (values > FEW_VALUES))[ranked]]
        # Ordinary features are often coarse and telling, and must not crowd out the fine ones.
        is_coarse = values[ranked] <= len(rows) / _COARSE
        fine, coarse = ranked[~is_coarse], ranked[is_coarse]
        return sorted([*fine[:_MOST_FEATURES].tolist(), *coarse[:_MOST_COARSE_FEATURES].tolist()])


def as_numbers(
    table: pd.DataFrame, dtype: Any = np.float32, in_order: bool = False
) -> NDArray[Any]:
    """Numbers as voters see them, and a code for any other value. Equal cells have equal bytes."""
    matrix, is_plain = np.empty(table.shape, dtype, order="F"), _is_plain(table)
    with np.errstate(over="ignore"):
        if is_plain.all():
            matrix[:] = table.to_numpy(dtype, na_value=np.nan)
        else:
            plain = table.take(np.flatnonzero(is_plain), axis=1)
            matrix[:, is_plain] = plain.to_numpy(dtype, na_value=np.nan)
        for j in np.flatnonzero(~is_plain):
            column = table.iloc[:, j]
            if pd.api.types.infer_dtype(column) in ("decimal", "floating", "mixed-integer-float"):
                matrix[:, j] = column.to_numpy(float, na_value=np.nan)
            else:
                matrix[:, j] = _factorized(column, in_order)
    np.clip(matrix, -1e30, 1e30, out=matrix)
    matrix[np.isnan(matrix)] = -2e30
    matrix += 0  # −0 becomes 0
    return matrix


def _numbers_the_rows(column: pd.Series) -> bool:
    return is_serial_number(column) or is_row_index(str(column.name), column)


def _is_plain(table: pd.DataFrame) -> NDArray[np.bool_]:
    return np.array([dtype.kind in "biuf" for dtype in table.dtypes], bool)


def _factorized(column: pd.Series, in_order: bool) -> Integers:
    """Lists and other objects cannot be hashed, but their text can."""
    cells = column.map(str, na_action="ignore") if column.dtype == object else column
    return pd.factorize(cells, sort=in_order)[0]


def value_codes(column: pd.Series, in_order: bool = False) -> Integers:
    """Each gap gets a code of its own, since it ties its row to no other."""
    codes = _factorized(column, in_order)
    is_gap = codes < 0
    codes[is_gap] = codes.max() + 1 + np.arange(is_gap.sum())
    return codes


def _as_table(X: Any) -> pd.DataFrame:
    if not sparse.issparse(X):
        return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, copy=False)
    # Any id is among the fullest columns. The others become one: equal rows project equally.
    X = sparse.csr_array(X, dtype=np.float32)
    fullest = np.sort(np.argsort(-np.bincount(X.indices, minlength=X.shape[1]))[:_DENSE_COLUMNS])
    direction = np.random.default_rng(0).random(X.shape[1])
    direction[fullest] = 0
    table = pd.DataFrame(X[:, fullest].toarray(), columns=fullest)
    table[_SPARSER] = pd.factorize(X @ direction)[0] + 0.5  # not a serial number
    return table
