"""`Dataset`: features, labels, and what was assumed to get them."""

import hashlib
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvbounds import limits, text
from mvbounds.caching import cached_property
from mvbounds.checks.finding import DEPENDENCE, Finding, in_order, notes_of, warnings_of
from mvbounds.checks.free_text import free_text_among
from mvbounds.checks.identifiers import describes
from mvbounds.checks.rows import Rows, named_groups
from mvbounds.datasets.equal_rows import kept_note, repeats
from mvbounds.datasets.features import Encoder, as_pandas, gap_notes, text_note, unnamed_among
from mvbounds.datasets.given_test import GivenTest
from mvbounds.datasets.groups import group_name, labels_in_row_order, number_groups, separate_groups
from mvbounds.datasets.inputs import Inputs
from mvbounds.datasets.sparse_rows import as_sparse, row_keys
from mvbounds.display import Described, as_warnings
from mvbounds.exceptions import InputError
from mvbounds.text import counted, json_value, quoted, with_text_names
from mvbounds.theory.votes.codes import Codes, encode_labels
from mvbounds.theory.votes.scope import Scope

_WIDE = 100


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Described):
    """A labelled table, as `read_table` and `load_dataset` return it and `run` takes it.

    Parameters
    ----------
    X : DataFrame, array-like or sparse matrix of shape (rows, features)
        The features: numbers, categories, dates or free text, with any gaps. A sparse matrix
        stays sparse.
    y : Series or array-like of shape (rows,)
        Each row's class.
    name : str
        What reports call the table.
    notes : list of str
        What was assumed, dropped or retyped to get it.
    has_decimal_commas : bool
        Whether its file wrote one and a half as 1,5.
    groups : str, array-like or False, optional
        The name of a column or index level, or one value a row. It is kept as a Series. False
        says that you have checked that the rows are independent, and is kept as None.
    dropped_equal_rows : int
        How many repeated rows were removed.
    unused_columns : dict of Series
        A file's columns that are not features. They are searched for rows that belong together.
    row_index : Index, optional
        The index that X came with. `X` and `y` themselves are numbered from 0.
    findings : tuple of Finding
        What has been found about the rows. A run checks them, so `result.data` has them all.
    recipe : dict
        The `rows` and `noise` of a synthetic set. Empty for real data.
    is_declared_independent : bool
        Whether the groups were given as False.

    Examples
    --------
    >>> data = mvbounds.Dataset(pd.DataFrame({"age": [30, 41, 30]}), ["no", "yes", "no"])
    >>> data.classes.tolist(), data.equal_rows
    (['no', 'yes'], 1)
    """

    X: Any = field(repr=False)  # a DataFrame, or a CSR matrix if it was given sparse
    y: pd.Series = field(repr=False)
    name: str = "table"
    notes: list[str] = field(default_factory=list)
    # Further rows from the same source may then write 1.234 for a thousand and more.
    has_decimal_commas: bool = field(default=False, repr=False)
    _: KW_ONLY
    groups: Any = field(default=None, repr=False)  # a column's name or values; then a Series
    dropped_equal_rows: int = field(default=0, repr=False)
    unused_columns: dict[str, pd.Series] = field(default_factory=dict, repr=False)
    row_index: Any = field(default=None, repr=False)
    findings: tuple[Finding, ...] = field(default_factory=tuple, repr=False)
    recipe: dict[str, Any] = field(default_factory=dict, repr=False)
    notation: dict[str, Any] | None = field(default=None, repr=False)  # of a file's numbers, dates
    sparse_names: tuple[str, ...] = field(default=(), repr=False)  # empty unless X is sparse
    test: GivenTest | None = field(default=None, repr=False)
    is_declared_independent: bool = field(default=False, repr=False)
    has_named_features: bool = field(default=False, repr=False)  # then identifiers among them stay
    given_columns: tuple[str, ...] = field(default=(), repr=False)  # before any was left out

    def __post_init__(self) -> None:
        if self.groups is not None:
            is_declared = self.groups is False
            vars(self).update(
                is_declared_independent=is_declared, groups=None if is_declared else self.groups
            )
        vars(self).update(X=as_pandas(self.X), y=as_pandas(self.y))
        matrix = self._checked_sparse()
        try:  # for a sparse matrix, a frame without columns carries the index
            features = (
                pd.DataFrame(index=range(matrix.shape[0]))
                if self.sparse_names
                else with_text_names(pd.DataFrame(self.X))
            )
        except (TypeError, ValueError) as error:
            raise InputError("X must be a DataFrame, or an array of rows × features.") from error
        if np.ndim(self.y) != 1 or len(self.y) != len(features):
            raise InputError(f"y must hold one label for each of the {len(features):,} rows of X.")
        if isinstance(self.y, pd.Series) and not isinstance(self.X, pd.DataFrame | pd.Series):
            features.index = self.y.index
        y, findings = labels_in_row_order(self.y, features)
        vars(self)["findings"] = in_order([*self.findings, *findings])
        if self.row_index is None or len(self.row_index) != len(features):
            vars(self)["row_index"] = features.index
        if self.groups is not None and not self.grouping:
            if isinstance(self.groups, str) and self.groups == getattr(self.y, "name", None):
                raise InputError(f"The target {quoted(self.groups)} cannot be the groups too.")
            features, groups = separate_groups(features, self.groups, len(features))
            object.__setattr__(self, "groups", groups)
            _ = self.group_codes
        if not (features.shape[1] or self.sparse_names) or not features.columns.is_unique:
            raise InputError("X needs at least one column, and each column a name of its own.")
        labels = pd.Series(y, copy=False).reset_index(drop=True)
        object.__setattr__(
            self, "X", matrix if self.sparse_names else features.reset_index(drop=True)
        )
        object.__setattr__(self, "y", labels.rename("label") if labels.name is None else labels)
        if len(self.classes) < 2:
            raise InputError(
                f"The target {quoted(self.y.name)} has only one class, {quoted(self.classes[0])}. "
                "A vote needs at least two: choose another target."
            )
        if isinstance(labels.dtype, pd.CategoricalDtype):  # quick to code above, but awkward to use
            plain = labels.cat.categories.array.take(labels.array.codes)
            object.__setattr__(self, "y", pd.Series(plain, name=self.y.name, copy=False))

    def _checked_sparse(self) -> Any:
        if not sparse.issparse(self.X):
            vars(self)["sparse_names"] = ()
            return None
        limits.check_sparse_size(self.X.shape[0], self.X.shape[1], self.X.nnz)
        if len(self.sparse_names) != self.X.shape[1]:
            vars(self)["sparse_names"] = tuple(map(str, range(self.X.shape[1])))
        return as_sparse(self.X)

    @property
    def feature_names(self) -> list[str]:
        """The features' names, whether or not the table is sparse."""
        return list(self.sparse_names or self.X.columns)

    def dense(self) -> "Dataset":
        """The same table with its zeros spelled out, if it fits the limits."""
        if not self.sparse_names:
            return self
        limits.check_table_size(*self.X.shape)
        return replace(
            self,
            X=pd.DataFrame(self.X.toarray(), columns=self.feature_names),
            test=self.test and replace(self.test, inputs=Inputs(self.test.matrix.toarray())),
        )

    def _description(self) -> tuple[list[str], Any]:
        size = f"{counted(len(self.y), 'row')}, {counted(self.X.shape[1], 'feature')}"
        label = f"The label {quoted(self.y.name)} has the classes {text.listing(self.classes, 10)}."
        return [
            f"Dataset {quoted(self.name)}: {size}. {label}",
            *self.all_notes,
            *as_warnings(warnings_of(self.findings)),
        ], None

    @cached_property
    def _coded_labels(self) -> tuple[NDArray[Any], Codes]:
        return encode_labels(self.y)

    @property
    def classes(self) -> NDArray[Any]:
        """The distinct labels, sorted."""
        return self._coded_labels[0]

    @property
    def label_codes(self) -> Codes:
        """Each row's label, as a position in `classes`."""
        return self._coded_labels[1]

    @cached_property
    def group_codes(self) -> NDArray[np.intp] | None:
        """Each row's group as a number from 0, or None without groups."""
        return None if self.groups is None else number_groups(self.groups)

    @cached_property
    def encoder(self) -> Encoder:
        """What turns these features, and new rows like them, into numbers."""
        return (
            Encoder(self.sparse_names, {}, is_sparse=True)
            if self.sparse_names
            else Encoder.of(self.X, self.given_columns, self.text_names)
        )

    @cached_property
    def text_names(self) -> tuple[str, ...]:
        """The features that hold free text, which only the blended vote reads."""
        return () if self.sparse_names else tuple(free_text_among(self.X))

    @cached_property
    def matrix(self) -> Any:
        """The features as the numbers that voters see."""
        return self.X if self.sparse_names else self.encoder.transform(self.X)

    @cached_property
    def inputs(self) -> Inputs:
        """`matrix`, with the free text."""
        return self.encoder.inputs(self.X, self.matrix)

    def part(self, rows: NDArray[np.intp]) -> GivenTest:
        """Some of the rows, as test rows."""
        return GivenTest(self.inputs, self.label_codes, self.classes, self.row_index).take(rows)

    @cached_property
    def digest(self) -> str:
        """A SHA-256 of every value and name, whatever file they came from."""
        layout = (self.feature_names, self.encoder.categories, self.y.name, self.classes.tolist())
        digest = hashlib.sha256(repr(layout).encode())
        for part in self.inputs.hashed_parts():
            digest.update(part)
        digest.update(self.label_codes.astype("<i4").data)
        if self.group_codes is not None:
            digest.update(self.group_codes.astype("<i8").data)
        if self.test:
            for part in self.test.inputs.hashed_parts():
                digest.update(part)
            digest.update(self.test.label_codes.astype("<i4").data)
        return digest.hexdigest()

    @cached_property
    def _repeats(self) -> NDArray[np.bool_]:
        if not self.sparse_names and self.X.shape[1] > _WIDE:  # a few columns tell most rows apart
            repeated = repeats([self.X[name] for name in self.X.columns[:_WIDE]])
            if not repeated.any():
                return repeated
        columns = [row_keys(self.X)] if self.sparse_names else [self.X[name] for name in self.X]
        columns += [self.unused_columns[name] for name in self.left_out]
        return repeats([*columns, self.label_codes])

    @property
    def equal_rows(self) -> int:
        """How many rows repeat an earlier row, label and all."""
        return int(self._repeats.sum())

    @property
    def grouping(self) -> list[Finding]:
        """The findings that made the groups, if the user did not."""
        return [f for f in self.findings if f.is_grouping and f.bears_on(test_rows=False)]

    @property
    def group_column(self) -> str | None:
        """The column that tells a further row's group."""
        return self.grouping[0].column if self.grouping else group_name(self.groups)

    def rows(self) -> Rows:
        """The table as the checks read it."""
        rows = Rows.of(self._indexed, self.y, self.beside, self.sparse_names)
        return replace(rows, left_out=self.left_out)

    @cached_property
    def left_out(self) -> tuple[str, ...]:
        """The unused columns that describe a case. Rows that differ in one are not equal."""
        return tuple(
            name
            for name, column in self.beside.items()
            if name in self.unused_columns and describes(name, column)
        )

    @property
    def beside(self) -> dict[str, pd.Series]:
        """The columns that are no features: those that were left out, and the user's groups."""
        unused = {name: c for name, c in self.unused_columns.items() if len(c) == len(self.y)}
        is_named = self.groups is not None and not self.grouping
        return unused | (named_groups(self.groups) if is_named else {})

    @property
    def _indexed(self) -> Any:
        return self.X if self.sparse_names else self.X.set_axis(self.row_index)

    @property
    def scope(self) -> Scope:
        """What a guarantee on this data is about."""
        return Scope(
            str(self.y.name),
            group_name(self.groups),
            self.dropped_equal_rows,
            self.findings,
            declared_independent=self.is_declared_independent,
            has_given_test=bool(self.test),
            table_size=len(self.y) if self.group_codes is None else int(self.group_codes.max()) + 1,
        )

    def with_groups(self, groups: Any) -> "Dataset":
        """Put the same rows in groups.

        Parameters
        ----------
        groups : str, array-like or False
            The name of a column or index level, or one value a row. False says that you have
            checked that the rows are independent, so that no check puts them in groups.

        Returns
        -------
        Dataset
            A copy, in which the group column is no longer a feature.

        Examples
        --------
        >>> list(mvbounds.load_dataset("patients", rows=60).with_groups("patient_id").X)
        ['x1', 'x2', 'x3']
        """
        is_same = (
            isinstance(groups, str) and groups == group_name(self.groups) and not self.grouping
        )
        if groups is None or is_same:
            return self
        X, y = self._indexed, self.y.set_axis(self.row_index)
        if isinstance(groups, str) and groups in self.unused_columns:
            groups = self.unused_columns[groups].set_axis(self.row_index).rename(groups)
        return replace(self, X=X, y=y, groups=groups, findings=self._findings_but_dependence)

    def unchecked(self) -> "Dataset":
        """The table without the groups that a check chose, and without the findings behind them."""
        groups = None if self.grouping else self.groups
        return replace(self, groups=groups, findings=self._findings_but_dependence)

    @property
    def _findings_but_dependence(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.kind not in DEPENDENCE)

    def with_features(self, features: Iterable[Any]) -> "Dataset":
        """Learn from these columns alone, even from one that looks like an identifier.

        Parameters
        ----------
        features : list of str
            The columns' names or, for an array, their positions.

        Returns
        -------
        Dataset
            A copy, whose other columns are still searched for rows that belong together.

        Examples
        --------
        >>> list(mvbounds.load_dataset("twonorm", rows=60).with_features(["x1", "x2"]).X)
        ['x1', 'x2']
        """
        others = unnamed_among(self.feature_names, features)
        if self.sparse_names and others:
            raise InputError("A sparse table keeps all its columns. Slice the matrix instead.")
        return replace(self.leaving_out(others), has_named_features=True)

    def leaving_out(self, names: list[str]) -> "Dataset":
        """The same rows, where these columns are no features."""
        if not names:
            return self
        if test := self.test:
            matrix = test.matrix[:, ~pd.Index(self.encoder.columns).isin(names)]
            texts = {name: each for name, each in test.inputs.texts.items() if name not in names}
            test = replace(test, inputs=Inputs(matrix, texts))
        return replace(
            self,
            X=self.X.drop(columns=names),
            unused_columns=self.unused_columns | {name: self.X[name] for name in names},
            given_columns=self.given_columns or tuple(self.X.columns),
            test=test,
        )

    @property
    def all_notes(self) -> list[str]:
        """What was assumed, and the findings that are mere notes."""
        of_text = [text_note(self.text_names)] if self.text_names else []
        return list(dict.fromkeys([*self.notes, *of_text, *notes_of(self.findings)]))

    def without_equal_rows(self) -> "Dataset":
        """Drop each row that repeats an earlier one, label and all.

        Returns
        -------
        Dataset
            The remaining rows, with a note of how many went.

        Examples
        --------
        >>> len(mvbounds.Dataset([[1], [2], [1]], [0, 1, 0]).without_equal_rows().y)
        2
        """
        if not self.equal_rows:
            return self
        note = (
            f"Dropped {counted(self.equal_rows, 'row')} that repeat an earlier row. The bounds "
            "now speak of data without repeats."
        )
        keep = ~self._repeats
        X, outdated = self.X[keep], kept_note(self.equal_rows, len(keep))
        gaps = [] if self.sparse_names else zip(gap_notes(self.X), gap_notes(X), strict=True)
        recounted = dict(gaps)
        return replace(
            self,
            X=X,
            y=self.y[keep],
            row_index=self.row_index[keep],
            unused_columns={name: column[keep] for name, column in self.unused_columns.items()},
            notes=[*(recounted.get(old, old) for old in self.notes if old != outdated), note],
            groups=None if self.groups is None or self.grouping else self.groups[keep],
            findings=self._findings_but_dependence,
            dropped_equal_rows=self.dropped_equal_rows + self.equal_rows,
        )

    def to_dict(self) -> dict[str, Any]:
        """Describe the table.

        Returns
        -------
        dict
            Plain values, ready for JSON.

        Examples
        --------
        >>> mvbounds.load_dataset("moons", rows=50).to_dict()["rows"]
        50
        """
        return {
            "name": self.name,
            "rows": len(self.y),
            "features": self.X.shape[1],
            "classes": list(map(json_value, self.classes.tolist())),
            "target": str(self.y.name),
            "groups": group_name(self.groups),
            "dropped_equal_rows": self.dropped_equal_rows,
            "notes": [*self.all_notes, *warnings_of(self.findings)],
            "sha256": self.digest,
        }
