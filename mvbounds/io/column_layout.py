"""`ColumnLayout`: how a table's columns were read, so that new rows are read the same way."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mvbounds import limits
from mvbounds.caching import cached_property
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import Encoder, gap_notes
from mvbounds.exceptions import InputError
from mvbounds.io.formats.content import PathOrFile
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions, Sheet, is_text
from mvbounds.io.formats.tokens import MISSING
from mvbounds.io.formats.workbook import cell_text
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.columns import ColumnReader
from mvbounds.io.inference.labels import as_text, unguarded
from mvbounds.io.positions import check_indexes, is_numbered, names_by_position, sparse_rows
from mvbounds.io.writing import unguard
from mvbounds.text import listing, quoted

# The forms that change a number's size: how each is read, and the most that it usually comes to.
_FORMS = {"percentages": ("45% is read as 0.45", 1), "times": ("08:30 is read as 8.5", 24)}
OUR_READING = "read by mvbounds"  # in the `attrs` of a file's rows: how the file wrote them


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
    encoding: str | None = None  # if the user gave one
    # By column: "percentages", "times" (in hours), "durations" (in days) or "thousands".
    written_as: dict[str, str] = field(default_factory=dict)
    largest: dict[str, float] = field(default_factory=dict)  # absolute value, by column of numbers
    # By column of numbers or dates: the words that it held, and the number that each was read as.
    words: dict[str, dict[str, float]] = field(default_factory=dict)
    # Further columns, which are read as they are written if the rows have them. Each comes with
    # its values, such as “?”, that are known not to be gaps.
    texts: dict[str, tuple[str, ...]] = field(default_factory=dict)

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
                data.group_column,
                file_columns=columns,
                is_sparse=True,
                missing_labels=missing,
                encoding=notation.get("encoding"),
            )
        return replace(
            cls.of_features(data.X, data.encoder, data.matrix, notation),
            target=str(data.y.name),
            groups=data.group_column,
            decimal="," if data.has_decimal_commas else notation.get("decimal"),
            from_file=bool(columns),
            file_columns=columns,
            given=tuple(notation.get("given", ())),
            separator=notation.get("separator"),
            missing_labels=missing,
            encoding=notation.get("encoding"),
        )

    @classmethod
    def of_features(
        cls, X: pd.DataFrame, encoder: Encoder, matrix: Any, notation: dict[str, Any]
    ) -> "ColumnLayout":
        """All that does not depend on a file. `matrix` is X as the encoder gives it.

        `notation` says how X's numbers and dates were spelled, if they were read from text.
        """
        grouped = (name for name in notation.get("point_grouped", ()) if name in X)
        durations = {name: "durations" for name, kind in X.dtypes.items() if kind.kind == "m"}
        names, categories = encoder.columns, encoder.categories
        kinds = tuple(
            "category" if name in categories else "date" if _holds_dates(X[name]) else "number"
            for name in names
        )
        sizes = np.nan_to_num(np.fmax(np.fmax.reduce(matrix), -np.fmin.reduce(matrix))).tolist()
        described = zip(names, kinds, sizes, strict=True)
        return cls(
            names,
            kinds,
            dict(categories),
            with_gaps=tuple(name for name in categories if X[name].hasnans),
            decimal=notation.get("decimal"),
            day_first=notation.get("day_first"),
            point_grouped=tuple(name for name in grouped if not (X[name] % 1 > 0).any()),
            written_as=notation.get("written_as", {}) | durations,
            words={name: each for name, each in notation.get("words", {}).items() if name in X},
            largest={name: size for name, kind, size in described if kind == "number"},
            texts=dict.fromkeys(encoder.texts, ()),
        )

    @property
    def features(self) -> tuple[str, ...]:
        """`names` and `texts`. With any text, they are in the order of the file, if it is known."""
        both = (*self.names, *self.texts)
        in_file = tuple(name for name in self.file_columns if name in both) if self.texts else ()
        return in_file if len(in_file) == len(both) else both

    def by_position(self, count: int, file: str) -> list[str]:
        features = self.names if count == len(self.names) else self.features
        return names_by_position(count, features, self.file_columns, self.target, file)

    def read(self, source: PathOrFile, options: ReadOptions, strict: bool = True) -> Sheet:
        """A later file's table, under training's names and in its encoding where that applies."""
        options = options.knowing(*self.features)
        return read_sheet(source, options, strict=strict, usual_encoding=self.encoding)

    def named(self, sheet: Sheet, file: str) -> Sheet:
        """The sheet, with training's names for its columns if it has no header."""
        if not is_numbered(list(sheet.columns)):
            return sheet
        count, place = len(sheet.columns), sheet.placement
        first = {cell_text(column.iloc[0]).strip() for column in sheet.columns.values()}
        if len(self.features) > 1 and first >= set(self.features):
            raise InputError(
                f"The first row of {quoted(file)} was read as data, but holds the names "
                f"{listing(self.features)}. Say that it is the header (header)."
            )
        if len(self.names) == 1 < count and place and place.separator == "," and place.start:
            raise InputError(
                f"The rows in {quoted(file)} may be one column of numbers with decimal commas. If "
                "so, set the separator to “;”. If not, put a name above each column."
            )
        names = self.by_position(count, file)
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
            notes += self._unused(sheet, self.names)
            return sparse_rows(sheet, self.names, file), notes
        given = sheet.columns
        if sheet.sparse is not None:
            limits.check_table_size(sheet.n_rows, len(self.names))
            dense = sparse_rows(sheet, self.names, file).toarray().T
            given = given | dict(zip(self.names, map(pd.Series, dense), strict=True))
        found = self.find(list(given))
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
        reader = self.reader(replace(sheet, columns=columns), options)
        read = {name: self.read_column(reader, name) for name in self.features if name in columns}
        rows = pd.DataFrame(read, pd.RangeIndex(sheet.n_rows))
        self.check_sizes(rows, reader.forms)
        for name in self.categories:
            if is_text(columns[name]):
                self._check_padding(name)
            if unseen := self.encoder.unseen(name, rows[name]):
                notes.append(
                    f"In {quoted(name)}, new categories count as missing: {listing(unseen)}."
                )
        notes += [*self._unused(sheet, found.values()), *reader.notes, *gap_notes(rows)]
        if self.groups and self.groups in given and self.groups not in read:
            rows[self.groups] = identifiers(given[self.groups])
        return with_forms(rows, reader.forms), notes

    def _unused(self, sheet: Sheet, features: Iterable[str]) -> list[str]:
        """A note on the columns that training did not have. LIBSVM's indexes have their own."""
        known = (*features, *self.file_columns, self.target, self.groups)
        used = {name_key(name) for name in known if name}
        names = [n for n in (*sheet.sparse_names, *sheet.columns) if name_key(n) not in used]
        if sheet.absent_is_zero or not names:
            return []
        return [f"Ignored {listing(names)}, which the model does not use."]

    def check_sizes(self, rows: Any, forms: dict[str, str]) -> None:
        """Refuse percentages or times in one table, where the other's numbers are too large."""
        for name, largest in self.largest.items():
            ours, theirs = self.written_as.get(name), forms.get(name)
            if ours in ("durations", theirs):
                continue
            if theirs in _FORMS and largest > _FORMS[theirs][1]:
                raise InputError(
                    f"These rows write {quoted(name)} as {theirs}, and {_FORMS[theirs][0]}, but "
                    f"training had numbers up to {largest:g}. Write the column as in training."
                )
            if ours in _FORMS and types.is_numeric_dtype(rows[name]):
                sizes = rows[name].dropna().astype(float).abs()
                if (sizes > 2 * max(largest, _FORMS[ours][1])).mean() > 0.5:
                    raise InputError(
                        f"Training wrote {quoted(name)} as {ours}, and {_FORMS[ours][0]}, but "
                        f"these rows hold {sizes.max():g}. Write the column as in training."
                    )

    def _check_padding(self, name: str) -> None:
        """A file's cells lose the spaces around them, which a DataFrame's had kept."""
        counts = Counter(category.strip() for category in self.categories[name])
        if merged := [category for category, count in counts.items() if count > 1]:
            raise InputError(
                f"In training, {quoted(name)} had {listing(merged)} with different spaces around, "
                "which this file cannot keep apart. Strip the spaces, and train again."
            )

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.names, self.categories)

    def find(self, given: list[str]) -> dict[str, str]:
        """For each feature that is there, its name among the given ones."""
        exact, ours = set(given), set(self.features)
        loose = {name_key(name): name for name in given if name not in ours}
        found = {n: n if n in exact else loose.get(name_key(n)) for n in self.features}
        return {name: theirs for name, theirs in found.items() if theirs is not None}

    def reader(self, sheet: Sheet, options: ReadOptions) -> ColumnReader:
        """What the user sets, now or for training, comes before what either file shows."""
        # A file with another separator may come from a place with another decimal mark.
        has_separator = sheet.placement is not None and sheet.placement.width > 1
        is_alike = sheet.separator == self.separator or not has_separator
        is_alike |= sheet.may_group_with_points == (self.decimal == ",")
        if self.decimal == ",":
            sheet = replace(sheet, may_group_with_points=True)
        usual = ReadOptions(decimal=self.decimal if is_alike else None, day_first=self.day_first)
        kept = {name: getattr(usual, name) for name in self.given if getattr(options, name) is None}
        return ColumnReader(sheet, replace(options, **kept), usual)

    @cached_property
    def _dates(self) -> set[str]:
        return {name for name, kind in zip(self.names, self.kinds, strict=True) if kind == "date"}

    def read_column(self, reader: ColumnReader, name: str) -> pd.Series:
        if name in self.texts:
            return unguarded(reader.categories(name, self.texts[name]), self.texts[name])
        if name in self.categories:
            known = {category.strip() for category in self.categories[name]}
            if name in self.with_gaps:  # so an empty cell is one of them
                known.discard("")
            return as_trained(reader.categories(name, known), self.categories[name])
        if self.largest.get(name) == 1 and (truths := reader.truths(name)) is not None:
            return truths
        column = self.in_hours(name, reader.quantities(name, self.words.get(name, {})))
        if self.written_as.get(name) == "durations" and reader.forms.get(name) == "times":
            column = column / 24
        if _holds_dates(column) != (name in self._dates) and column.notna().any():
            raise InputError(
                f"The column {quoted(name)} holds dates in one table and numbers in the other. "
                "Write both the same way."
            )
        return column

    def in_hours(self, name: str, column: pd.Series) -> pd.Series:
        """Voters take a typed duration in days, but training's times were read as hours."""
        if self.written_as.get(name) == "times" and types.is_timedelta64_dtype(column):
            return column / pd.Timedelta(hours=1)
        return column


def with_forms(rows: pd.DataFrame, forms: dict[str, str]) -> pd.DataFrame:
    """Mark a file's rows with how it wrote them, since 4.5 no longer shows that it was 450%."""
    rows.attrs[OUR_READING] = json.dumps(forms)  # pandas would copy a dict with every column
    return rows


def as_trained(values: pd.Series, known: tuple[str, ...]) -> pd.Series:
    """Categories in training's spelling. Stata and databases write True and False as 1 and 0."""
    if sorted(category.lower() for category in known) != ["false", "true"]:
        return unguarded(values, known)
    words = dict(zip("01", sorted(known, key=str.lower), strict=True))
    return values.astype("category").map(lambda value: words.get(cell_text(value), value))


def name_key(name: str) -> str:
    """What a name keeps in any file. Our “size (2)” is pandas' “size.1”."""
    name = " ".join(unguard(name).split()).casefold()
    return re.sub(r" \(([0-9]{1,6})\)$", lambda copy: f".{int(copy[1]) - 1}", name)


def identifiers(column: pd.Series) -> pd.Series:
    """A column of identifiers as they are written, since a long one is no exact float."""
    cells = Cells(as_text(column))
    return cells.spread(cells.values.mask(cells.among(MISSING))).rename(column.name)


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype == object:
        return any(isinstance(value, date) for value in column.dropna().head(1))
    return types.is_datetime64_any_dtype(column) or isinstance(column.dtype, pd.PeriodDtype)
