"""Warnings about the rows that need no votes: identifiers, dates, and signs of dependence.

Copies are counted, identifiers are known by their names, and any other column is probed. Where
voters have bags, `ensembles.leaks` measures on their votes, and its warning replaces these.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.caching import cached_property
from mvbounds.datasets.equal_rows import repeats, row_codes
from mvbounds.datasets.identifiers import is_date, is_named_like_id, is_repeating_id
from mvbounds.datasets.keys import Columns, Integers, Keys
from mvbounds.datasets.probes import Probe, find_leak
from mvbounds.text import listing, percent, quoted

Matrix = NDArray[np.float32]

# The rate of repeats that is too much, in all rows and in one class. Continuous values have no
# honest reason to repeat, and discrete ones have: Spambase repeats 8%, and Letter's I 31%.
_CONTINUOUS_RATES = (0.05, 0.1)
_DISCRETE_RATES = (0.25, 0.4)
_FEW = 5
_MANY = 20


class RowChecks:
    """The checks of a table, an array, a sparse matrix or a list of texts.

    `groups` holds a code for each row, or is False if the user says that the rows are independent.
    `unused` holds further columns, which are no features.
    """

    def __init__(
        self,
        X: Any,
        labels: ArrayLike,
        groups: Any = None,
        unused: Mapping[str, pd.Series] | None = None,
        sparse_names: Sequence[str] = (),
    ) -> None:
        self._columns = Columns(X, labels, unused, sparse_names)
        self._labels, self._groups = labels, groups
        self.stamps = tuple(map(self._columns.name, self._columns.stamps))
        named = [*self._columns.table.columns, *self._columns.beside]
        self.names = {name for name in named if isinstance(name, str)}  # that `groups` can take

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the findings, and no second copy of the rows."""
        _ = self.warnings, self.keys, self.probe
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @property
    def warnings(self) -> list[str]:
        """Every warning about rows that voters will learn from."""
        return [*self.dependence.values(), *self.identifiers, *self.dates]

    @cached_property
    def keys(self) -> Keys:
        """The keys that are left to measure."""
        return {} if self._groups is False else self._columns.keys

    @cached_property
    def dependence(self) -> dict[str | None, str]:
        """Signs that rows belong together, by key: a column's name, or None for the whole row."""
        if not (probe := self.probe):
            return self._plain_signs
        return {probe.column: probe.warning(self._groups is not None, probe.column in self.names)}

    @cached_property
    def probe(self) -> Probe | None:
        """What trial trees find, where no plainer sign already asks the user about the rows."""
        if self._groups is False or self._plain_signs:
            return None
        return find_leak(self._columns, self._groups)

    @cached_property
    def _plain_signs(self) -> dict[str | None, str]:
        columns, groups = self._columns, self._groups
        if groups is False or columns.table.empty:
            return {}
        views = chain([columns], filter(cannot_repeat_by_chance, columns.without_tags()))
        copies = next(filter(None, (_copy_warning(v, self._labels, groups) for v in views)), "")
        found: dict[str | None, str] = {None: copies} if copies else {}
        named = {columns.name(j): columns.table.iloc[:, j] for j in columns.named}
        for name, column in (columns.beside | named).items():
            for warning in group_warnings({name: column}, groups):
                found[str(name)] = warning
        return found

    @cached_property
    def identifiers(self) -> list[str]:
        """A warning if a feature only numbers the rows."""
        if not (names := list(map(self._columns.name, self._columns.serials))):
            return []
        return [
            f"Numbers hardly ever repeat in {listing(names)}, as in an identifier. New rows will "
            "have other numbers, so if the voters learn from these, the bounds can be false. Leave "
            "identifiers out of the features."
        ]

    @cached_property
    def dates(self) -> list[str]:
        """A caution if the rows have dates."""
        columns = self._columns
        in_index = [name for name, level in columns.levels.items() if is_date(level)]
        if not (dated := [*columns.table.columns[columns.dates], *in_index]):
            return []
        return [
            f"The table has dates, in {listing(dated)}. The guarantee is about further "
            "rows from the same period, not about the future."
        ]


def row_warnings(X: Any, labels: ArrayLike, groups: Any = None) -> list[str]:
    """Warnings about rows that only score a model. The arguments are those of `RowChecks`."""
    checks = RowChecks(X, labels, groups)
    return [*checks.dependence.values(), *checks.dates]


def group_warnings(columns: Mapping[Any, pd.Series], groups: ArrayLike | None = None) -> list[str]:
    """A warning for each column that looks like an identifier, and repeats across any groups."""
    columns = {name: column for name, column in columns.items() if is_named_like_id(str(name))}
    if groups is not None:
        columns = {
            name: column[~repeats([column.astype(str), groups])] for name, column in columns.items()
        }
    across = "" if groups is None else " across the groups"
    return [
        f"The column {quoted(name)} looks like an identifier that repeats{across}. If rows that "
        "share it belong together, such as one person's, the bounds can be false for new ones. "
        f'Name it as the groups: groups="{name}" in Python, or --groups. If the rows are '
        "independent, say so with groups=False or --no-groups."
        for name, column in columns.items()
        if is_repeating_id(str(name), column)
    ]


def cannot_repeat_by_chance(columns: Columns) -> bool:
    """If rows repeat by chance without a supposed tag, that column is just a feature."""
    matrix, first_rows = columns.unstamped(), np.unique(columns.whole_row, return_index=True)[1]
    is_continuous = len(_continuous_columns(matrix, first_rows)) > 0
    return is_continuous or _exceeds_chance(matrix, columns.whole_row)


def _copy_warning(columns: Columns, labels: ArrayLike, groups: ArrayLike | None) -> str:
    """Copies within one group do no harm."""
    features = columns.whole_row
    if len(features) - features.max() <= _FEW:
        return ""
    codes, classes = pd.factorize(pd.Series(labels), use_na_sentinel=False)
    keys = pd.factorize(features * len(classes) + codes)[0]
    rows, copied = np.arange(len(keys)), pd.Series(keys).duplicated().to_numpy()
    if groups is not None:
        pairs = pd.DataFrame({"key": keys, "group": np.asarray(groups)})
        rows = rows[~pairs.duplicated()]
        copied = (pairs["group"] != pairs.groupby("key")["group"].transform("first")).to_numpy()
    if (among := _copied_rows(columns.unstamped(), features, codes, rows)) is None:
        return ""
    within = "" if groups is None else " of another group"
    stamps = list(map(columns.name, columns.stamps))
    return _message(copied, within, stamps, [(classes[c], codes == c) for c in among])


def _copied_rows(
    matrix: Matrix, features: Integers, codes: Integers, rows: Integers
) -> list[int] | None:
    """The classes that hold copies: [] if they are all over the table, None if there are none."""
    features, codes = features[rows], codes[rows]
    keys = pd.Series(features * (codes.max() + 1) + codes)
    repeated, counts = keys.duplicated().to_numpy(), keys.value_counts()
    continuous = matrix[:, _continuous_columns(matrix, rows[~pd.Series(features).duplicated()])]
    is_continuous, sizes = bool(continuous.size), np.bincount(codes)
    # One common value, such as a blank row or a sum of zero, is no sign of copying.
    values = row_codes(continuous[rows]) if is_continuous else features
    telling = np.bincount(codes, repeated & (values != np.bincount(values).argmax()))
    if telling.sum() < _FEW or (telling <= min(_CONTINUOUS_RATES) * sizes).all():
        return None
    of_all, of_class = _CONTINUOUS_RATES if is_continuous else _DISCRETE_RATES

    def is_unnatural(part: Any) -> bool:
        return is_continuous or _exceeds_chance(matrix[rows[part]], features[part])

    rates = np.bincount(codes, repeated) / sizes
    stand_out = (telling >= _FEW) & (telling > of_class / 2 * sizes) & (rates > of_class)
    stand_out &= rates > 4 * rates.min()
    if classes := [int(c) for c in np.flatnonzero(stand_out) if is_unnatural(codes == c)]:
        return classes
    is_multiplied = len(counts) >= _MANY / 2 and np.gcd.reduce(counts.to_numpy()) > 1
    is_common = repeated.mean() > of_all and telling.sum() > of_all / 2 * len(rows)
    # Copies share their label. A few patterns, or one column's values, are just categories.
    patterns = len(np.unique(features))
    is_few = len(rows) > 8 * patterns and (patterns < 100 or matrix.shape[1] == 1)
    is_common &= len(counts) < 1.3 * patterns and not (is_few and continuous.shape[1] < 2)
    return [] if is_multiplied or (is_common and is_unnatural(slice(None))) else None


def _continuous_columns(matrix: Matrix, distinct_rows: Integers) -> Integers:
    """The columns that tell nearly all these rows apart, with values that lie on no grid."""
    if len(distinct_rows) < _MANY:
        return np.arange(0)
    gaps = np.diff(np.sort(matrix[distinct_rows[:1000]], axis=0), axis=0)
    least = np.where(gaps > 0, gaps, np.inf).min(axis=0)
    is_whole = (gaps % 1 == 0).all(axis=0)
    is_varied = (gaps > 0).mean(axis=0) > 0.9
    return np.flatnonzero(is_varied & ~is_whole & (np.median(gaps, axis=0) / 10 > least))


def _exceeds_chance(matrix: Matrix, features: Integers) -> bool:
    """Whether there are far fewer distinct rows than with each column shuffled on its own."""
    distinct = len(np.unique(features))
    if np.count_nonzero(np.ptp(matrix, axis=0)) == 1:  # such as texts: a shuffle changes nothing
        return distinct >= _MANY
    by_chance = row_codes(np.random.default_rng(0).permuted(matrix, axis=0)).max() + 1
    return bool(distinct < 0.8 * by_chance and by_chance - distinct >= _FEW)


def _message(
    copied: NDArray[np.bool_], within: str, ignored: list[str], classes: list[tuple[Any, Any]]
) -> str:
    apart = f" apart from {listing(ignored)}" if ignored else ""
    text = (
        f"{copied.sum():,} of {len(copied):,} rows ({percent(copied.mean())}) are equal to an "
        f"earlier row{within}{apart}"
    )
    if classes:
        names, members = zip(*classes, strict=True)
        rate = percent(copied[np.any(members, axis=0)].mean())
        text += f", among them {rate} of those labelled {listing(names)}"
    remedy = f"leave out {listing(ignored)}, then drop" if ignored else "drop"
    return (
        f"{text}. Numbers were compared to the seven digits that voters see. If the rows are "
        f"copies or oversampling, the bounds can be false: {remedy} the "
        "duplicates, or put each row and its copies in one group. If they are separate cases that "
        "happen to be equal, keep them and say so with groups=False or --no-groups: dropping them "
        "changes the distribution, and the bounds would not hold for the real one."
    )
