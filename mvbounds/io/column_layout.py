"""`ColumnLayout`: how a table's columns were read, so that new rows are read the same way."""

import json
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mvbounds import limits
from mvbounds.datasets import Dataset, Encoder, group_name
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.io.formats import MISSING, ReadOptions, Sheet, cell_text, is_text, numbered_names
from mvbounds.io.inference import Cells, ColumnReader, as_text
from mvbounds.io.positions import check_indexes, is_numbered, names_by_position, sparse_rows
from mvbounds.text import counted, listing, quoted

_KINDS = ("number", "date", "category")


@dataclass(frozen=True)
class ColumnLayout:
    """The names, kinds and notation of the columns that a model learned from."""

    names: tuple[str, ...]
    kinds: tuple[str, ...]  # "number", "date" or "category", one for each name
    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    target: str | None = None
    groups: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    from_file: bool = False
    with_gaps: tuple[str, ...] = ()
    point_grouped: tuple[str, ...] = ()  # columns of whole numbers in which 1.234 stood for 1234
    file_columns: tuple[str, ...] = ()  # all those of the training file, in its order
    is_sparse: bool = False
    given: tuple[str, ...] = ()  # which of decimal and day_first the user set, and so still hold
    separator: str | None = None
    missing_labels: tuple[str, ...] | None = None  # if the user named them

    @classmethod
    def of(cls, data: Dataset) -> "ColumnLayout":
        notation = data.notation or {}
        columns, missing = tuple(notation.get("columns", ())), notation.get("missing_labels")
        if data.sparse_names:
            kinds = ("number",) * len(data.sparse_names)
            return cls(
                data.sparse_names,
                kinds,
                {},
                str(data.y.name),
                group_name(data.groups),
                file_columns=columns,
                is_sparse=True,
                missing_labels=missing,
            )
        categories = data.encoder.categories
        found = (
            "category" if name in categories else "date" if _holds_dates(column) else "number"
            for name, column in data.X.items()
        )
        grouped = (name for name in notation.get("point_grouped", ()) if name in data.X)
        return cls(
            tuple(data.X.columns),
            tuple(found),
            dict(categories),
            str(data.y.name),
            group_name(data.groups),
            "," if data.has_decimal_commas else notation.get("decimal"),
            notation.get("day_first"),
            data.notation is not None,
            tuple(name for name in categories if data.X[name].hasnans),
            tuple(name for name in grouped if not (data.X[name] % 1 > 0).any()),
            columns,
            given=tuple(notation.get("given", ())),
            separator=notation.get("separator"),
            missing_labels=missing,
        )

    def to_dict(self) -> dict[str, Any]:
        """The layout in plain values, ready for JSON."""
        return dict(json.loads(json.dumps(asdict(self))))

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "ColumnLayout":
        try:
            given: dict[str, Any] = {
                k: tuple(v) if isinstance(v, list) else v for k, v in values.items()
            }
            categories = {name: tuple(known) for name, known in values["categories"].items()}
            given["categories"] = categories
            layout = cls(**given)
            if len(layout.names) != len(layout.kinds) or not set(layout.kinds) <= set(_KINDS):
                raise ValueError(layout.kinds)
            if not set(layout.given) <= {"decimal", "day_first"}:
                raise ValueError(layout.given)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError("The model's list of columns is damaged. Save it again.") from error
        return layout

    def named(self, sheet: Sheet, file: str) -> Sheet:
        """The sheet, with training's names for its columns if it has no header."""
        if not is_numbered(list(sheet.columns)):
            return sheet
        count = len(sheet.columns)
        names = names_by_position(count, self.names, self.file_columns, self.target, file)
        if names == list(sheet.columns):
            return sheet
        renamed = dict(zip(sheet.columns, names, strict=True))
        return replace(
            sheet,
            columns={new: sheet.columns[old].rename(new) for old, new in renamed.items()},
            bare_na={renamed[old]: rows for old, rows in sheet.bare_na.items()},
            notes=[*sheet.notes, f"Took the columns, by their position, for {listing(names, 10)}."],
        )

    def rows_of(self, sheet: Sheet, options: ReadOptions, file: str) -> tuple[Any, list[str]]:
        """A file's features, and its groups if it has them, with a note for everything assumed."""
        sheet = self.named(sheet, file)
        notes = list(sheet.notes)
        if sheet.absent_is_zero:
            notes += check_indexes(sheet, self.names, self.file_columns, file)
        if self.is_sparse:
            return sparse_rows(sheet, self.names, file), notes + self._unused(sheet, self.names)
        given = sheet.columns
        if sheet.sparse is not None:
            limits.check_table_size(sheet.n_rows, len(self.names))
            dense = sparse_rows(sheet, self.names, file).toarray().T
            given = given | dict(zip(self.names, map(pd.Series, dense), strict=True))
        found = self._find(list(given))
        absent = [name for name in self.names if name not in found]
        if absent and not sheet.absent_is_zero:
            why = f"Its columns are {listing(given, 10)}."
            if is_numbered(self.file_columns):
                why = (
                    "The table has no header, but this file's first row was read as one. Remove "
                    "that row, or say that there is no header (header)."
                )
            raise InputError(
                f"The rows in {quoted(file)} lack the columns {listing(absent)}. {why}"
            )
        columns = given | {name: given[theirs] for name, theirs in found.items()}
        columns |= {name: pd.Series(0.0, index=range(sheet.n_rows)) for name in absent}
        reader = self._reader(replace(sheet, columns=columns), options)
        rows = pd.DataFrame({name: self._read(reader, name) for name in self.names})
        for name in self.categories:
            if unseen := self._encoder.unseen(name, rows[name]):
                notes.append(
                    f"In {quoted(name)}, new categories count as missing: {listing(unseen)}."
                )
        notes += [*self._unused(sheet, found.values()), *reader.notes, *gap_notes(rows)]
        if self.groups and self.groups in given:
            rows[self.groups] = identifiers(given[self.groups])
        return rows, notes

    def _unused(self, sheet: Sheet, features: Iterable[str]) -> list[str]:
        """A note on the columns that training did not have. LIBSVM's indexes have their own."""
        known = (*features, *self.file_columns, self.target, self.groups)
        used = {name.casefold() for name in known if name}
        names = [n for n in (*sheet.sparse_names, *sheet.columns) if n.casefold() not in used]
        if sheet.absent_is_zero or not names:
            return []
        return [f"Did not use the columns that the table lacks: {listing(names)}."]

    def typed(self, frame: Any) -> Any:
        """A DataFrame, such as `pandas.read_csv` gives, with its features typed as in training.

        Other columns, features that already have their type, and arrays are left alone.
        """
        if not isinstance(frame, pd.DataFrame) or self.is_sparse:
            return frame
        labels = [str(label) for label in frame.columns]
        found = self._find(labels)
        if absent := [name for name in self.names if name not in found]:
            raise InputError(f"These rows lack the feature columns {listing(absent)}.")
        counts = Counter(labels)
        if twice := [name for name in found.values() if counts[name] > 1]:
            raise InputError(f"These rows have the columns {listing(twice)} twice. Keep one.")
        rows = frame.set_axis(labels, axis=1).rename(columns={v: k for k, v in found.items()})
        texts = {
            name: _cells(rows[name])
            for name in self.names
            if name not in self.categories and _holds_text(rows[name])
        }
        reader = self._reader(Sheet(texts), ReadOptions())
        changed = {name: self._read(reader, name).set_axis(rows.index) for name in texts}
        for remark in reader.remarks:
            warnings.warn(remark, GuaranteeWarning, stacklevel=3)
        for name in self.names if self.from_file else ():
            if name not in texts and (column := self._restored(name, rows[name])) is not None:
                changed[name] = column
        if not changed and all(name == theirs for name, theirs in found.items()):
            return frame
        for name, column in changed.items():
            rows[name] = column.array
        return rows

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.names, self.categories)

    def _find(self, given: list[str]) -> dict[str, str]:
        """For each feature that is there, its name among the given ones."""
        count, exact = len(self.names), set(given)
        is_unnamed = given in (numbered_names(count), list(map(str, range(count))))
        if is_unnamed and not exact >= set(self.names):
            return dict(zip(self.names, given, strict=True))
        loose = {" ".join(name.split()).casefold(): name for name in given}
        ours = set(self.names)
        loose = {key: name for key, name in loose.items() if name not in ours}
        found = {n: n if n in exact else loose.get(n.casefold()) for n in self.names}
        return {name: theirs for name, theirs in found.items() if theirs is not None}

    def _reader(self, sheet: Sheet, options: ReadOptions) -> ColumnReader:
        """What the user sets, now or for training, comes before what either file shows."""
        # A file with another separator may come from a place with another decimal mark.
        is_alike = sheet.separator == self.separator or not sheet.placement
        is_alike |= sheet.may_group_with_points == (self.decimal == ",")
        if self.decimal == ",":
            sheet = replace(sheet, may_group_with_points=True)
        usual = ReadOptions(decimal=self.decimal if is_alike else None, day_first=self.day_first)
        kept = {name: getattr(usual, name) for name in self.given if getattr(options, name) is None}
        return ColumnReader(sheet, replace(options, **kept), usual)

    @cached_property
    def _dates(self) -> set[str]:
        return {name for name, kind in zip(self.names, self.kinds, strict=True) if kind == "date"}

    def _read(self, reader: ColumnReader, name: str) -> pd.Series:
        if name in self.categories:
            return reader.categories(name)
        column = reader.column(name, expect_quantity=True)
        if _holds_dates(column) != (name in self._dates) and column.notna().any():
            raise InputError(
                f"The column {quoted(name)} holds dates in one table and numbers in the other. "
                "Write both the same way."
            )
        return column

    def _restored(self, name: str, column: pd.Series) -> pd.Series | None:
        """Undo what pandas reads otherwise than `read_table`. None if there is nothing to undo."""
        if name in self.categories:
            is_typed = isinstance(column.dtype, pd.CategoricalDtype)
            return None if is_typed else self._restored_categories(name, column)
        if not types.is_float_dtype(column):
            return None
        if name in self.point_grouped and (fractions := column[column % 1 > 0]).size:
            raise InputError(
                f"In training the point in {quoted(name)} marked thousands, but these rows hold "
                f"{fractions.iloc[0]}. Read the file with dtype=str, or with thousands='.'."
            )
        infinite = column.isin([np.inf, -np.inf])
        return column.mask(infinite) if infinite.any() else None

    def _restored_categories(self, name: str, column: pd.Series) -> pd.Series:
        """The encoder itself matches 7 with 007, and True with TRUE."""
        known, cells = self.categories[name], Cells(_cells(column))
        values = cells.spread(cells.values.mask(cells.among(MISSING) & ~cells.values.isin(known)))
        if "None" in known and column.hasnans and not (values == "None").any():
            if name not in self.with_gaps:
                values = values.mask(column.isna().to_numpy(), "None")
            else:
                warnings.warn(
                    f"“None” is a category of {quoted(name)}, which pandas reads as missing. Read "
                    "the file with keep_default_na=False.",
                    GuaranteeWarning,
                    stacklevel=4,
                )
        return values.astype("category")


def gap_notes(table: pd.DataFrame) -> list[str]:
    gaps = table.isna().sum()
    if not gaps.any():
        return []
    return [
        f"Kept {counted(int(gaps.sum()), 'missing value')}, in {listing(gaps.index[gaps > 0])}."
    ]


def identifiers(column: pd.Series) -> pd.Series:
    """A column of identifiers as they are written, since a long one is no exact float."""
    cells = Cells(as_text(column))
    return cells.spread(cells.values.mask(cells.among(MISSING))).rename(column.name)


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype == object:
        return any(isinstance(value, date) for value in column.dropna().head(1))
    return bool(types.is_datetime64_any_dtype(column))


def _holds_text(column: pd.Series) -> bool:
    if column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype):
        return any(isinstance(value, str) for value in column.unique())
    return is_text(column)


def _cells(column: pd.Series) -> pd.Series:
    codes, values = pd.factorize(column)
    spelled = np.array([*map(cell_text, values.tolist()), ""], dtype=object)
    return pd.Series(spelled[codes], dtype="str")
