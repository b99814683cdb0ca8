"""Signs that rows are not independent draws: copies, several rows for each person, and dates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from mvbounds.datasets.equal_rows import repeats, row_codes
from mvbounds.datasets.groups import index_columns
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
    matrix = _as_numbers(table, is_plain)
    may_be_date = ~is_plain | (np.abs(matrix[0]) > 1e7)
    dates = [int(j) for j in np.flatnonzero(may_be_date) if is_date(table.iloc[:, j])]
    named = [j for j, name in enumerate(table) if is_named_like_id(str(name))]
    levels = index_columns(table)
    found = _copy_warnings(table, matrix, dates + named, labels, groups)
    found += group_warnings(levels | {table.columns[j]: table.iloc[:, j] for j in named}, groups)
    if dated := [*table.columns[dates], *(name for name in levels if is_date(levels[name]))]:
        found.append(
            f"The table has dates, in {listing(dated)}. The guarantee is about further "
            "rows from the same period, not about the future."
        )
    return found


def group_warnings(columns: Mapping[Any, pd.Series], groups: ArrayLike | None = None) -> list[str]:
    """A warning for each column that looks like an identifier, and repeats across any groups."""
    if groups is not None:
        columns = {
            name: column[~repeats([column.astype(str), groups])] for name, column in columns.items()
        }
    across = "" if groups is None else " across the groups"
    return [
        f"The column {quoted(name)} looks like an identifier that repeats{across}. If rows that "
        "share it belong together, such as one person's, the bounds can be false for new ones. "
        f'Name it as the groups: groups="{name}" in Python, --groups, or in the dashboard: the '
        "sidebar for a bundled set, and the Data page for your own table."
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
                cells = column.map(str) if column.dtype == object else column
                matrix[:, j] = pd.factorize(cells)[0]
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
    # Rows that differ without any of these columns differ with them too.
    rest = np.delete(matrix, sorted({*sure, *(j for part in possible for j in part)}), axis=1)
    if rest.size and len(rest) - row_codes(rest).max() <= _FEW:
        return []
    for ignored in dict.fromkeys([(), sure, *possible]):
        if not (seen := np.delete(matrix, ignored, axis=1)).size:
            continue
        features = row_codes(seen)
        keys = pd.factorize(features * len(classes) + codes)[0]
        # Rows that differ in a true feature often differ in their label too, but copies never do.
        if ignored and len(keys) - 1 - keys.max() < 0.9 * (len(keys) - 1 - features.max()):
            continue
        rows, copied = np.arange(len(keys)), pd.Series(keys).duplicated().to_numpy()
        if groups is not None:
            pairs = pd.DataFrame({"key": keys, "group": np.asarray(groups)})
            rows = rows[~pairs.duplicated()]
            copied = (pairs["group"] != pairs.groupby("key")["group"].transform("first")).to_numpy()
        scope = _copied_rows(seen, features, codes, rows, set(ignored) <= {*sure, *ids})
        if scope is not None:
            within = "" if groups is None else " of another group"
            names = [c if isinstance(c, str) else f"column {c}" for c in table.columns[[*ignored]]]
            return [_message(copied, within, names, [(classes[c], codes == c) for c in scope])]
    return []


def _stamps(
    table: pd.DataFrame, matrix: Matrix, ids: list[int]
) -> tuple[tuple[int, ...], list[tuple[int, ...]]]:
    """The columns that surely only stamp a row, as an id does, and larger sets that may."""
    distinct = 1 + np.count_nonzero(np.diff(np.sort(matrix, axis=0), axis=0), axis=0)
    is_whole = (matrix[:_MANY] % 1 == 0).all(axis=0)
    for j in np.flatnonzero(is_whole & (matrix[0] > 2**24)):  # float32 merges such ids
        distinct[j] = table.iloc[:, j].astype(str).nunique()
    is_sure = is_whole & (distinct >= 0.99 * len(matrix))
    is_sure |= (distinct > len(matrix) / 2) & (matrix[1:] > matrix[:-1]).all(axis=0)
    is_sure[ids] |= distinct[ids] >= _MANY
    sure = np.flatnonzero(is_sure).tolist()
    others = [j for j in np.argsort(-distinct).tolist() if not is_sure[j] and distinct[j] >= _MANY]
    extras = [ids, others[:1], others[:2]]
    if len(others) > 1:  # an export's name is all that differs where the most varied column agrees
        ordered = matrix[np.argsort(matrix[:, others[0]], kind="stable")[:5000]]
        changes = ordered[1:] != ordered[:-1]
        changes = changes[~changes[:, others[0]]]
        differing = np.flatnonzero(changes.sum(axis=0) > len(changes) / 4).tolist()
        extras += [differing] if len({*differing} - {*sure}) <= 2 else []
    return tuple(sure), [tuple(sorted({*sure, *extra})) for extra in extras]


def _copied_rows(
    matrix: Matrix, features: Integers, codes: Integers, rows: Integers, may_be_discrete: bool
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
    if telling.sum() < _FEW or (telling <= min(_CONTINUOUS_SHARES) * sizes).all():
        return None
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
