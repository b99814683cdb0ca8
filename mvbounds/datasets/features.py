"""Features as numbers: categories become codes, dates become days, and gaps stay NaN."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api import types
from scipy import sparse

from mvbounds import limits
from mvbounds.caching import cached_property
from mvbounds.checks.finding import Finding, announce
from mvbounds.checks.new_rows import are_mostly_new
from mvbounds.datasets.inputs import Inputs
from mvbounds.datasets.sparse_rows import as_sparse
from mvbounds.exceptions import InputError, as_list
from mvbounds.precision import LARGEST, compact, narrowed
from mvbounds.text import counted, listing, loose_spelling, quoted, with_text_names


@dataclass(frozen=True)
class Encoder:
    """Names each category by a code for the whole table, which every voter then ranks anew."""

    columns: tuple[str, ...]
    categories: dict[str, tuple[str, ...]]
    # The fraction of a column's rows whose value stands once, which is about how many new rows will
    # bring a new one.
    novelty: dict[str, float] = field(default_factory=dict)
    is_sparse: bool = False
    given: tuple[str, ...] = ()  # all the columns that training came with, if some were left out
    texts: tuple[str, ...] = ()  # the columns of free text, which are not among `columns`
    rounds: bool = False  # to float32, for the voters of earlier releases

    @classmethod
    def of(
        cls, features: pd.DataFrame, given: tuple[str, ...] = (), texts: tuple[str, ...] = ()
    ) -> "Encoder":
        features = with_text_names(features)
        if texts:
            given, features = given or tuple(features.columns), features.drop(columns=list(texts))
        categories = {
            name: _categories(column) for name, column in features.items() if is_categorical(column)
        }
        counts = {name: features[name].value_counts() for name in categories}
        novelty = {name: float((n == 1).sum() / max(n.sum(), 1)) for name, n in counts.items()}
        return cls(tuple(features.columns), categories, novelty, given=given, texts=texts)

    @cached_property
    def spellings(self) -> dict[int, NDArray[np.intp]]:
        """By column position: each code's loose spelling, as a number.

        The codes past a column's categories stand for new values, one for each loose spelling.
        """
        found = {}
        for position in self.category_positions:
            numbers, keys = self._loose(self.columns[position])
            found[position] = np.append(numbers, np.arange(len(keys)))
        return found

    def _loose(self, name: str) -> tuple[NDArray[np.intp], pd.Index]:
        return pd.Index(map(loose_spelling, self.categories[name]), dtype=object).factorize()

    @property
    def category_positions(self) -> tuple[int, ...]:
        return tuple(i for i, name in enumerate(self.columns) if name in self.categories)

    def transform(self, features: Any) -> NDArray[np.floating]:
        """`encode`, with its findings issued as warnings."""
        matrix, findings = self.encode(features)
        announce(findings, 3)
        return matrix

    def encode(self, features: Any) -> tuple[Any, list[Finding]]:
        """Columns are matched by name. A category that was never seen counts as missing.

        The matrix is float32 if that changes no value, and else float64.
        """
        smaller = narrowed if self.rounds else compact
        if self.is_sparse:
            return smaller(self._sparse(as_pandas(features))), []
        features = self._named(features, self.columns)
        matrix: Any = np.empty((len(features), len(self.columns)), np.float32)
        for position, name in enumerate(self.columns):
            numbers = self._numbers(name, features[name])
            if matrix.dtype == np.float32 and (numbers := smaller(numbers)).dtype != np.float32:
                matrix, earlier = np.empty(matrix.shape), matrix[:, :position]
                matrix[:, :position] = earlier
            matrix[:, position] = numbers
        findings = []
        for position in self.category_positions:
            name = self.columns[position]
            findings += self.unclear_spellings(name, features[name])
            present = features[name].notna().to_numpy()
            unknown = int(np.isnan(matrix[present, position]).sum())
            if are_mostly_new(unknown, present.sum(), self.novelty.get(name, 0)):
                unseen = tuple(self.unseen(name, features[name]))
                findings.append(
                    Finding("new categories", "withheld", name, rows=unknown, names=unseen)
                )
        return matrix, findings

    def inputs(self, features: Any, matrix: Any) -> Inputs:
        """The encoded rows, with their free text. A gap is an empty text."""
        if not self.texts:
            return Inputs(matrix)
        table = self._named(features, self.texts)
        texts = (table[name].astype("str").fillna("").str.normalize("NFC") for name in self.texts)
        return Inputs(matrix, {text.name: text.to_numpy(object) for text in texts})

    def _named(self, features: Any, needed: tuple[str, ...]) -> pd.DataFrame:
        if not isinstance(features := as_pandas(features), pd.DataFrame):
            features = pd.DataFrame(as_dense(features))
            for names in (self.columns, self.given):
                if features.shape[1] == len(names):
                    features.columns = list(names)
        features = with_text_names(features)
        if absent := [name for name in needed if name not in features]:
            raise InputError(f"These rows lack the feature columns {listing(absent)}.")
        return features

    def unclear_spellings(self, name: str, column: pd.Series) -> list[Finding]:
        """Numbers, or values padded otherwise, that could each be several categories."""
        if not (alike := self._alike[name]):
            return []
        known = set(self.categories[name])
        for value in column.dropna().unique().tolist():
            rivals = alike.get(loose_spelling(value), [])
            if isinstance(value, str):
                is_unclear = value not in known and value.strip() in map(str.strip, rivals)
                remedy = "Give it the spaces around it that it had in training."
            else:  # a long whole number is exact, though a float cannot tell it from the next
                is_long = isinstance(value, int) and abs(value) >= 2**53
                is_unclear = bool(rivals) and not is_long and column.dtype != object
                remedy = "Read the column as text, as with dtype=str in pandas.read_csv."
            if is_unclear:
                detail = (
                    f"In {quoted(name)}, {quoted(value)} could be any of the categories "
                    f"{listing(rivals)}. {remedy}"
                )
                return [Finding("unclear value", "withheld", name, detail=detail)]
        return []

    @cached_property
    def _alike(self) -> dict[str, dict[str, list[str]]]:
        """By column and loose spelling: the categories that share it with another."""
        found = {}
        for name, known in self.categories.items():
            groups: dict[str, list[str]] = {}
            for category in known:
                groups.setdefault(loose_spelling(category), []).append(category)
            found[name] = {key: group for key, group in groups.items() if len(group) > 1}
        return found

    def _sparse(self, features: Any) -> Any:
        if isinstance(features, pd.DataFrame) and set(map(str, features)) >= set(self.columns):
            features = with_text_names(features)[list(self.columns)]
        if (matrix := as_sparse(features)).shape[1] != len(self.columns):
            raise InputError(
                f"These rows have {matrix.shape[1]:,} columns, not {len(self.columns):,}."
            )
        return matrix

    def unseen(self, name: str, column: pd.Series) -> list[str]:
        """The values of a categorical column that match no known category."""
        values = pd.Series(column.dropna().unique())
        return sorted(map(str, values[np.isnan(self._codes(name, values))]))

    def _codes(self, name: str, values: Iterable[Any]) -> NDArray[np.float64]:
        """A value that is not spelled as in training, such as True for TRUE, matches loosely."""
        exact = {category: code for code, category in enumerate(self.categories[name])}
        spelled = [str(value) for value in values]
        loose: dict[str, float] = {}
        if not exact.keys() >= set(spelled):
            numbers, keys = self._loose(name)
            for code, number in enumerate(numbers):
                loose[keys[number]] = len(exact) + number if keys[number] in loose else code
        codes = [exact[s] if s in exact else loose.get(loose_spelling(s), np.nan) for s in spelled]
        return np.array(codes, float)

    def _numbers(self, name: str, column: pd.Series) -> NDArray[np.float64]:
        if name in self.categories:
            local, values = pd.factorize(column)
            return np.append(self._codes(name, values), np.nan)[local]
        column = without_arrow(column)
        if isinstance(column.dtype, pd.PeriodDtype):
            column = column.dt.to_timestamp()
        if types.is_datetime64_any_dtype(column) or _holds_only(column, date):
            column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
        if types.is_timedelta64_dtype(column):
            column = column.dt.total_seconds() / 86_400
        try:
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"The column {quoted(name)} must hold numbers.") from error
        return np.clip(numbers, -LARGEST, LARGEST)


def unnamed_among(columns: list[str], features: Any) -> list[str]:
    """The columns that the user's list of features leaves out."""
    named = set(map(str, as_list(features)))
    if not named or (absent := sorted(named - set(columns))):
        cause = f"There is no feature column {listing(absent)}" if named else "No feature is named"
        raise InputError(f"{cause}. The columns are {listing(columns, 30)}.")
    return [name for name in columns if name not in named]


def as_pandas(values: Any) -> Any:
    """A polars or Arrow table or column as pandas' own. Anything else is left as it is."""
    return values.to_pandas() if hasattr(type(values), "to_pandas") else values


def like(given: Any, rows: Any) -> Any:
    """Rows from `as_pandas` in the kind of table that was given, which a user's model may need."""
    if not hasattr(type(given), "to_pandas"):
        return rows
    table = pa.Table.from_pandas(rows, preserve_index=False)
    return table if isinstance(given, pa.Table | pa.RecordBatch) else type(given)(table)


def as_dense(rows: Any) -> Any:
    """A sparse matrix with its zeros spelled out, if it fits. Anything else is left as it is."""
    if not sparse.issparse(rows):
        return rows
    limits.check_table_size(*rows.shape)
    return rows.toarray()


def without_arrow(column: pd.Series) -> pd.Series:
    """A column of a pyarrow type in pandas' usual one. Any other is left as it is."""
    if not isinstance(column.dtype, pd.ArrowDtype):
        return column
    return pa.array(column.array).to_pandas().set_axis(column.index).rename(column.name)


def _categories(column: pd.Series) -> tuple[str, ...]:
    try:
        return tuple(sorted({str(value) for value in column.dropna().unique()}))
    except TypeError as error:
        raise InputError(
            f"The column {quoted(column.name)} holds lists or records. Give each cell one value, "
            "or leave the column out."
        ) from error


def is_categorical(column: pd.Series) -> bool:
    column = column.infer_objects()
    return not (
        types.is_numeric_dtype(column)
        or types.is_datetime64_any_dtype(column)
        or types.is_timedelta64_dtype(column)
        or isinstance(column.dtype, pd.PeriodDtype)
        or _holds_only(column, Number)
        or _holds_only(column, date)
    )


def _holds_only(column: pd.Series, kind: type) -> bool:
    """Whether a column of Python objects, such as `Decimal`s, has values, all of this kind."""
    if column.dtype != object or not len(values := column.dropna()):
        return False
    return all(isinstance(value, kind) and not isinstance(value, bool) for value in values)


def text_note(names: Iterable[str]) -> str:
    return (
        f"Read as free text: {listing(names)}. Only the blended vote reads it, and its saved model "
        "holds the words that come in two rows or more."
    )


def gap_notes(table: pd.DataFrame) -> list[str]:
    is_gap = table.isna().to_numpy(bool)
    if not (count := np.count_nonzero(is_gap)):
        return []
    names = table.columns[is_gap.any(axis=0)]
    return [f"Kept {counted(int(count), 'missing value')}, in {listing(names)}."]
