"""A DataFrame's columns of text get the types that they would get in a file."""

from dataclasses import replace
from datetime import time

import numpy as np
import pandas as pd

from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import without_arrow
from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import ReadOptions, Sheet, is_text
from mvbounds.io.formats.workbook import cell_text
from mvbounds.io.inference.columns import ColumnReader, has_long_numbers
from mvbounds.io.inference.labels import lookalike_notes
from mvbounds.text import listing, quoted


def with_types(data: Dataset) -> Dataset:
    """A data set from a DataFrame, with a file's types and notes. Any other is left alone."""
    if data.notation is not None or data.sparse_names:
        return data
    X, reader = typed_columns(data.X)
    notes = [*data.notes, *lookalike_notes(map(str, data.classes)), *reader.notes]
    if retyped := X.columns[(X.dtypes != data.X.dtypes) & (X.dtypes == "float64")].tolist():
        notes.append(f"Read text as numbers in: {listing(retyped)}.")
    if X is data.X and notes == data.notes:
        return data
    return replace(
        data,
        X=X,
        notes=notes,
        has_decimal_commas=reader.met_decimal_comma,
        notation=reader.notation,
    )


def typed_columns(X: pd.DataFrame) -> tuple[pd.DataFrame, ColumnReader]:
    """X with numbers and dates for the text that spells them, and the reader that says how.

    Words stay as they are, and so does a column of the type "category", which is the user's choice.
    """
    plain = X.select_dtypes(exclude=["floating", "bool", "category"])
    given = {name: without_arrow(column) for name, column in plain.items()}
    long = {name: c for name, c in given.items() if c.dtype.kind != "f" and has_long_numbers(c)}
    texts = {name: as_cells(column) for name, column in given.items() if holds_text(column)}
    reader = ColumnReader(Sheet(texts | long, is_frame=True), ReadOptions())
    read = {name: reader.column(name) for name in texts}
    typed = {name: c.array for name, c in read.items() if _is_quantity(c, texts[name])}
    reader.forget(name for name in texts if name not in typed)
    typed |= {name: reader.column(name).array for name in long}
    if typed:
        X = X.copy(deep=False)
    for name, values in typed.items():
        X[name] = values
    return X, reader


def _is_quantity(values: pd.Series, cells: pd.Series) -> bool:
    """Dates, or numbers unless those take two repeating codes for one, as with 7 and 007."""
    if values.dtype.kind != "f":
        return bool(values.dtype.kind == "M")
    spellings = cells[values.notna()].nunique()
    return bool(spellings > 0 and (spellings == values.nunique() or spellings > values.count() / 2))


def holds_text(column: pd.Series) -> bool:
    if column.dtype == object or isinstance(column.dtype, pd.CategoricalDtype):
        return any(isinstance(value, str | time) for value in column)
    return is_text(column)


def as_cells(column: pd.Series) -> pd.Series:
    """The column as a file would spell it."""
    try:
        codes, values = pd.factorize(column)
    except TypeError as error:
        raise InputError(
            f"The column {quoted(column.name)} holds lists or records. Give each cell one value."
        ) from error
    spelled = np.array([*map(cell_text, values.tolist()), ""], dtype=object)
    return pd.Series(spelled[codes], dtype="str")
