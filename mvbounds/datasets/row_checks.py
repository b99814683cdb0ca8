"""Signs that rows are not independent draws: copies, several rows for each person, and dates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from mvbounds.datasets.equal_rows import row_codes
from mvbounds.datasets.identifiers import is_date, is_named_like_id, is_repeating_id
from mvbounds.text import listing, percent, quoted

Matrix = NDArray[np.float32]
Integers = NDArray[np.intp]

# The share of repeats that is too much, in all rows and in one class. Continuous values have no
# honest reason to repeat, and discrete ones have: Spambase repeats 8%, and Letter's I 31%.
_CONTINUOUS_SHARES = (0.05, 0.1)
_DISCRETE_SHARES = (0.25, 0.4)
_FEW = 5
_MANY = 20
_DENSE_COLUMNS = 32


def row_warnings(X: Any, labels: ArrayLike, groups: ArrayLike | None = None) -> list[str]:
    """Doubts about the rows of a table, an array, a sparse matrix or a list of texts.

    `groups` holds a code for each row. Copies within one group do no harm.
    """
    table = _as_table(X)
    if table.empty:
        return []
    is_plain = np.array([dtype.kind in "biuf" for dtype in table.dtypes])
    dates = [int(j) for j in np.flatnonzero(~is_plain) if is_date(table.iloc[:, j])]
    named = [j for j, name in enumerate(table) if is_named_like_id(str(name))]
    found = _copy_warnings(table, _as_numbers(table, is_plain), dates + named, labels, groups)
    if groups is None:
        found += group_warnings({str(table.columns[j]): table.iloc[:, j] for j in named})
    if dates:
        found.append(
            f"The table has dates, in {listing(table.columns[dates])}. Its rows were split at "
            "random, so the guarantee is about rows from the same period, not about the future."
        )
    return found


def group_warnings(columns: Mapping[str, pd.Series]) -> list[str]:
    """A warning for each column that looks like the identifier of a group of rows."""
    return [
        f"The column {quoted(name)} looks like an identifier that repeats. If rows that share it "
        "belong together, such as one person's, the bounds can be false for new ones. Name it as "
        f'the groups: groups="{name}" in Python, --groups, or Groups on the Data page.'
        for name, column in columns.items()
        if is_repeating_id(str(name), column)
    ]


def _as_table(X: Any) -> pd.DataFrame:
    if not sparse.issparse(X):
        return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, copy=False)
    # Any id is among the fullest columns. The others become one: equal rows project equally.
    X = sparse.csr_array(X, dtype=np.float32)
    fullest = np.sort(np.argsort(-np.bincount(X.indices, minlength=X.shape[1]))[:_DENSE_COLUMNS])
    direction = np.random.default_rng(0).random(X.shape[1])
    direction[fullest] = 0
    table = pd.DataFrame(X[:, fullest].toarray(), columns=fullest)
    table["the sparser columns"] = pd.factorize(X @ direction)[0]
    return table


def _as_numbers(table: pd.DataFrame, is_plain: NDArray[np.bool_]) -> Matrix:
    """Numbers as voters see them, and a code for any other value. Equal cells have equal bytes."""
    matrix = np.empty(table.shape, np.float32, order="F")
    with np.errstate(over="ignore"):
        matrix[:, is_plain] = table.iloc[:, is_plain].to_numpy(np.float32, na_value=np.nan)
        for j in np.flatnonzero(~is_plain):
            column = table.iloc[:, j]
            if pd.api.types.infer_dtype(column) in ("decimal", "floating", "mixed-integer-float"):
                matrix[:, j] = column.to_numpy(float, na_value=np.nan)
            else:  # lists and other objects cannot be hashed, but their text can
                matrix[:, j] = pd.factorize(column.map(str) if column.dtype == object else column)[
                    0
                ]
    np.clip(matrix, -1e30, 1e30, out=matrix)
    matrix[np.isnan(matrix)] = -2e30
    matrix += 0  # −0 becomes 0
    return matrix


def _copy_warnings(
    table: pd.DataFrame, matrix: Matrix, ids: list[int], labels: ArrayLike, groups: ArrayLike | None
) -> list[str]:
    """Look for copies in all the columns, and then without those that may only stamp a row."""
    codes, classes = pd.factorize(pd.Series(labels), use_na_sentinel=False)
    sure, possible = _stamps(table, matrix, ids)
    suspect = []
    for ignored in dict.fromkeys([*reversed(possible), sure, ()]):
        if len(ignored) < matrix.shape[1]:
            features = row_codes(np.delete(matrix, ignored, axis=1))
            if len(features) - features.max() <= _FEW:  # more columns can only tell more rows apart
                break
            suspect.append((ignored, features))
    for ignored, features in reversed(suspect):
        seen = np.delete(matrix, ignored, axis=1)
        keys = pd.factorize(features * len(classes) + codes)[0]
        # Rows that differ in a true feature often differ in their label too, but copies never do.
        if ignored and len(keys) - 1 - keys.max() < 0.9 * (len(keys) - 1 - features.max()):
            continue
        rows, copied = np.arange(len(keys)), pd.Series(keys).duplicated().to_numpy()
        if groups is not None:
            pairs = pd.DataFrame({"key": keys, "group": np.asarray(groups)})
            rows = rows[~pairs.duplicated()]
            copied = (pairs["group"] != pairs.groupby("key")["group"].transform("first")).to_numpy()
        scope = _copied_rows(seen, features, codes, rows, may_be_discrete=ignored in ((), sure))
        if scope is not None:
            within = "" if groups is None else " of another group"
            names = [_name(table.columns[j]) for j in ignored]
            return [_message(copied, within, names, [(classes[c], codes == c) for c in scope])]
    return []


def _stamps(
    table: pd.DataFrame, matrix: Matrix, ids: list[int]
) -> tuple[tuple[int, ...], list[tuple[int, ...]]]:
    """The columns that look like ids or times, and those with the one or two most varied others."""
    distinct = 1 + np.count_nonzero(np.diff(np.sort(matrix, axis=0), axis=0), axis=0)
    is_whole = (matrix[:_MANY] % 1 == 0).all(axis=0)
    for j in np.flatnonzero(is_whole & (matrix[0] > 2**24)):  # float32 merges such ids
        distinct[j] = table.iloc[:, j].astype(str).nunique()
    is_sure = is_whole & (distinct >= 0.99 * len(matrix))
    is_sure |= (distinct > len(matrix) / 2) & (matrix[1:] > matrix[:-1]).all(axis=0)
    is_sure[ids] |= distinct[ids] >= _MANY
    sure = np.flatnonzero(is_sure).tolist()
    others = [j for j in np.argsort(-distinct).tolist() if not is_sure[j] and distinct[j] >= _MANY]
    return tuple(sure), [tuple(sorted(sure + others[:count])) for count in (1, 2)]


def _copied_rows(
    matrix: Matrix, features: Integers, codes: Integers, rows: Integers, may_be_discrete: bool
) -> list[int] | None:
    """The classes that hold copies: [] if they are all over the table, None if there are none."""
    features, codes = features[rows], codes[rows]
    keys = pd.Series(features * (codes.max() + 1) + codes)
    repeated, counts = keys.duplicated().to_numpy(), keys.value_counts()
    # One common row, such as a blank one, is no sign of copying.
    telling = np.bincount(codes, repeated & (features != np.bincount(features).argmax()))
    sizes = np.bincount(codes)
    if telling.sum() < _FEW or (telling <= min(_CONTINUOUS_SHARES) * sizes).all():
        return None
    is_continuous = _is_continuous(matrix, rows[~pd.Series(features).duplicated()])
    if not (is_continuous or may_be_discrete):
        return None
    of_all, of_class = _CONTINUOUS_SHARES if is_continuous else _DISCRETE_SHARES

    def is_unnatural(part: Any) -> bool:
        return is_continuous or _exceeds_chance(matrix[rows[part]], features[part])

    shares = np.bincount(codes, repeated) / sizes
    stand_out = (telling >= _FEW) & (telling > of_class / 2 * sizes) & (shares > of_class)
    stand_out &= shares > 4 * shares.min()
    if classes := [int(c) for c in np.flatnonzero(stand_out) if is_unnatural(codes == c)]:
        return classes
    is_multiplied = len(counts) >= _MANY / 2 and np.gcd.reduce(counts.to_numpy()) > 1
    is_common = repeated.mean() > of_all and telling.sum() > of_all / 2 * len(rows)
    return [] if is_multiplied or (is_common and is_unnatural(slice(None))) else None


def _is_continuous(matrix: Matrix, distinct_rows: Integers) -> bool:
    """Whether some column tells nearly all these rows apart, with values that lie on no grid."""
    if len(distinct_rows) < _MANY:
        return False
    gaps = np.diff(np.sort(matrix[distinct_rows[:1000]], axis=0), axis=0)
    gaps = gaps[:, (gaps > 0).mean(axis=0) > 0.9]
    least = np.where(gaps > 0, gaps, np.inf).min(axis=0)
    is_whole = (gaps % 1 == 0).all(axis=0)
    return bool((~is_whole & (np.median(gaps, axis=0) > 10 * least)).any())


def _exceeds_chance(matrix: Matrix, features: Integers) -> bool:
    """Whether there are far fewer distinct rows than with each column shuffled on its own."""
    distinct = len(np.unique(features))
    if np.count_nonzero(np.ptp(matrix, axis=0)) == 1:  # such as texts: a shuffle changes nothing
        return distinct >= _MANY
    by_chance = row_codes(np.random.default_rng(0).permuted(matrix, axis=0)).max() + 1
    return bool(distinct < 0.8 * by_chance and by_chance - distinct >= _FEW)


def _name(column: Any) -> str:
    return column if isinstance(column, str) else f"column {column}"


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
        share = percent(copied[np.any(members, axis=0)].mean())
        text += f", among them {share} of those labelled {listing(names)}"
    remedy = f"leave out {listing(ignored)}, then drop" if ignored else "drop"
    return (
        f"{text}. Numbers were compared to the seven digits that voters see. If the rows are "
        f"copies or oversampling, the bounds can be false: {remedy} the "
        "duplicates, or put each row and its copies in one group. If they are separate cases that "
        "happen to be equal, keep them: dropping them changes the distribution, and the bounds "
        "would not hold for the real one."
    )
