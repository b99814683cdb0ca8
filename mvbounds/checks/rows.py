"""`Rows`: a table, an array, a sparse matrix or a list of texts, as the checks read it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mvbounds.caching import cached_property
from mvbounds.checks.free_text import is_free_text
from mvbounds.checks.identifiers import identifiers_among
from mvbounds.checks.times import is_date
from mvbounds.precision import Narrowing
from mvbounds.text import json_value, with_text_names

Integers = NDArray[np.intp]
Matrix = NDArray[np.float32]

GAP = np.float32(-2e30)
INDEX = "the index"
_FULLEST_COLUMNS = 32
_SUMS = 8
_NOISE = 1e-7  # by which a copy may differ, as when it was once stored in float32
_BLOCK_CELLS = 2**20
_NUMBERS_AS_OBJECTS = ("decimal", "floating", "mixed-integer-float")


@dataclass(frozen=True, eq=False)
class Rows:
    """The features, a code for each row's label, and the columns that are no features."""

    features: pd.DataFrame
    labels: Integers
    classes: list[Any]
    beside: dict[str, pd.Series]
    numbering: NDArray[Any] | None = None  # a plain index, which recalls the order before a shuffle
    sums: int = 0  # the last features stand for many sparse columns each, and have no names
    left_out: tuple[str, ...] = ()  # those of `beside` that describe a case, as features do

    @classmethod
    def of(
        cls,
        X: Any,
        y: ArrayLike,
        beside: Mapping[str, pd.Series] | None = None,
        sparse_names: Sequence[str] = (),
    ) -> "Rows":
        if sparse.issparse(X):
            table, sums = _summed(X, sparse_names), _SUMS
        elif isinstance(X, pd.DataFrame | pd.Series):
            table, sums = with_text_names(pd.DataFrame(X)), 0
        else:
            cells = X.reshape(len(X), -1) if isinstance(X, np.ndarray) else X
            table, sums = with_text_names(pd.DataFrame(cells, copy=False)), 0
        labels, classes = pd.factorize(pd.Series(np.ravel(y)), use_na_sentinel=False)
        others = {**(beside or {}), **index_columns(table)}
        return cls(
            table.reset_index(drop=True),
            labels,
            list(map(json_value, classes.tolist())),
            {str(name): column.reset_index(drop=True) for name, column in others.items()},
            table.index.to_numpy() if table.index.dtype.kind in "iu" else None,
            sums,
        )

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def names(self) -> list[str]:
        """The features that a finding may name."""
        return list(self.features.columns[: self.features.shape[1] - self.sums])

    def column(self, name: str) -> pd.Series:
        if name in self.beside:
            return self.beside[name]
        return self.features.iloc[:, self.names.index(name)]

    @cached_property
    def matrix(self) -> Matrix:
        """Numbers as voters see them, stretched where need be, and a rank for any other value."""
        return self._numbers[0]

    @property
    def largest(self) -> NDArray[np.float64]:
        """Each feature's greatest number or rank, before any stretching."""
        return self._numbers[1]

    @cached_property
    def _numbers(self) -> tuple[Matrix, NDArray[np.float64]]:
        matrix = np.empty(self.features.shape, np.float32, order="F")
        largest = np.empty(matrix.shape[1])
        for positions, cells in self._blocks():
            largest[positions] = np.fmax.reduce(cells, initial=-np.inf)
            matrix[:, positions] = Narrowing.of(cells, noise=_NOISE).apply(cells)
        matrix[np.isnan(matrix)] = GAP
        matrix += 0  # −0 becomes 0
        return matrix, largest

    def _blocks(self) -> Iterator[tuple[Integers, NDArray[np.float64]]]:
        """A few columns at a time, since float64 takes twice the room."""
        plain, step = np.flatnonzero(self.is_number), _BLOCK_CELLS // max(len(self), 1) + 1
        for block in np.split(plain, range(step, len(plain), step)):
            yield block, self.features.iloc[:, block].to_numpy(float, na_value=np.nan)
        for j in np.flatnonzero(~self.is_number):
            yield np.array([j]), _numbers_or_ranks(self.features.iloc[:, j])[:, np.newaxis]

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return np.array([dtype.kind in "biuf" for dtype in self.features.dtypes], bool)

    def is_whole(self, name: str) -> bool:
        """Whether a feature holds no number with a fraction."""
        cells = _numbers_or_ranks(self.features.iloc[:, self.names.index(name)])
        return not (cells > np.floor(cells)).any()

    @cached_property
    def dates(self) -> list[str]:
        """The columns of dates, features or not."""
        may_be = ~self.is_number | (self.largest >= 1e4)
        names = [name for name, is_suspect in zip(self.names, may_be, strict=False) if is_suspect]
        return [name for name in (*names, *self.beside) if is_date(self.column(name))]

    @cached_property
    def identifiers(self) -> list[str]:
        """The features that only name the rows. None, if there is nothing else to learn from."""
        found = identifiers_among(self.features.iloc[:, : len(self.names)])
        names = [name for name in found if not is_free_text(name, self.column(name))]
        return names if len(names) < self.features.shape[1] else []

    def without(self, names: Sequence[str]) -> "Rows":
        """The same rows, where these columns are no features."""
        if not names:
            return self
        beside = self.beside | {name: self.column(name) for name in names}
        return replace(self, features=self.features.drop(columns=list(names)), beside=beside)

    def including(self, names: Sequence[str]) -> "Rows":
        """The same rows, where these columns are features."""
        added = pd.DataFrame({name: self.beside[name] for name in names})
        beside = {name: column for name, column in self.beside.items() if name not in names}
        return replace(self, features=added.join(self.features), beside=beside, left_out=())

    def with_groups(self, groups: pd.Series) -> "Rows":
        """With the user's groups as a column beside the features, since it may have a stem."""
        return replace(self, beside=self.beside | named_groups(groups))

    def take(self, rows: Integers) -> "Rows":
        return replace(
            self,
            features=self.features.take(rows).reset_index(drop=True),
            labels=self.labels[rows],
            beside={name: c.take(rows).reset_index(drop=True) for name, c in self.beside.items()},
            numbering=None if self.numbering is None else self.numbering[rows],
        )


def index_columns(table: pd.DataFrame) -> dict[Any, pd.Series]:
    """The levels of the index, as columns. One without a name is called “the index”."""
    levels = map(table.index.get_level_values, range(table.index.nlevels))
    return {
        level.name or INDEX: level.to_series(index=table.index)
        for level in levels
        if level.name or level.dtype.kind not in "iu"
    }


def named_groups(groups: pd.Series) -> dict[str, pd.Series]:
    return {"groups" if groups.name is None else str(groups.name): groups.reset_index(drop=True)}


def group_keys(groups: pd.Series) -> pd.Series:
    """Each row's group as text, in which “P1” and “p1 ” are one group, as are 7, 7.0 and 0007."""
    codes, values = pd.factorize(_hashable(groups))
    keys = pd.Series([*map(str, values.tolist()), ""], dtype="str").str.normalize("NFKC")
    keys = keys.str.casefold().str.replace(r"\s+", " ", regex=True).str.strip()
    keys = keys.mask(keys.str.fullmatch(r"\d{1,3}(,\d{3})+(\.0+)?"), keys.str.replace(",", ""))
    keys = keys.str.replace(r"^['+]?0*(\d+)(?:[.,]0+)?$", r"\1", regex=True)
    keys = keys.str.removesuffix(" 00:00:00")  # a typed date is the date that a file spells
    return pd.Series(keys.to_numpy(object)[codes], name=groups.name)


def value_codes(column: pd.Series) -> Integers:
    """A code for each value, in sorted order. Each gap has its own, since it ties no rows."""
    if column.dtype.kind not in "biufMm":
        column = (keys := group_keys(column)).mask(keys == "").astype("str")
    codes = _ranks(column)
    is_gap = codes < 0
    codes[is_gap] = codes.max(initial=-1) + 1 + np.arange(is_gap.sum())
    return codes


def joined(first: Integers | None, second: Integers) -> Integers:
    """The groups in which rows stay together if they share either code."""
    if first is None:
        return pd.factorize(second)[0]
    size = int(first.max() + second.max()) + 2
    links = sparse.coo_array((np.ones(len(first)), (first, second + first.max() + 1)), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]


def one_row_each(key: Integers, groups: Integers | None) -> Integers:
    """One row for each value in each group, since a group's rows never meet across a split."""
    if groups is None:
        return np.arange(len(key))
    return np.flatnonzero(~pd.Series(key * (groups.max() + 1) + groups).duplicated())


def _numbers_or_ranks(column: pd.Series) -> NDArray[np.float64]:
    if column.dtype.kind in "biuf" or pd.api.types.infer_dtype(column) in _NUMBERS_AS_OBJECTS:
        return column.to_numpy(float, na_value=np.nan)
    return np.where((ranks := _ranks(column)) < 0, np.nan, ranks)


def _ranks(column: pd.Series) -> Integers:
    return pd.factorize(_hashable(column), sort=True)[0]


def _hashable(column: pd.Series) -> pd.Series:
    """Lists and other objects cannot be hashed or sorted, but their text can."""
    return column.map(str, na_action="ignore") if column.dtype == object else column


def _summed(X: Any, names: Sequence[str]) -> pd.DataFrame:
    """Any id is among the fullest columns. The others are summed: equal rows get equal sums."""
    X = sparse.csr_array(X, dtype=float)
    width = X.shape[1]
    fullest = np.sort(np.argsort(-np.bincount(X.indices, minlength=width))[:_FULLEST_COLUMNS])
    weights = np.random.default_rng(0).random(width)
    weights[fullest] = 0
    columns = np.arange(width)
    sums = sparse.csr_array((weights, (columns, columns * _SUMS // width)), (width, _SUMS))
    kept = [names[j] if names else str(j) for j in fullest]
    cells = np.hstack([X[:, fullest].toarray(), (X @ sums).toarray()])
    return pd.DataFrame(cells, columns=[*kept, *(f"sum {i}" for i in range(_SUMS))])
