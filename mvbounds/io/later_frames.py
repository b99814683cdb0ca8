"""A DataFrame of new rows, read as training was, with doubts about what pandas has changed."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from mvbounds.checks.finding import Finding
from mvbounds.datasets.features import without_arrow
from mvbounds.exceptions import InputError
from mvbounds.io.column_layout import OUR_READING, ColumnLayout, as_trained, name_key
from mvbounds.io.formats.sheet import ReadOptions, Sheet, numbered_names
from mvbounds.io.formats.tokens import MISSING
from mvbounds.io.frames import as_cells, holds_text
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import known_labels
from mvbounds.text import column_name, listing, quoted

_GAPS_TO_PANDAS = {"NA", "N/A", "n/a", "NaN", "nan", "None", "NULL", "null"}


def typed_rows(layout: ColumnLayout, frame: Any) -> tuple[Any, list[Finding]]:
    """A DataFrame with its features typed as in training, and doubts about their meaning.

    Other columns, features that already have their type, and arrays are left alone.
    """
    if not isinstance(frame, pd.DataFrame) or layout.is_sparse:
        return frame, []
    labels = _labels(layout, frame)
    found = layout.find(labels)
    if absent := [name for name in layout.names if name not in found]:
        raise InputError(f"These rows lack the feature columns {listing(absent)}.")
    counts = Counter(labels)
    if twice := [name for name in found.values() if counts[name] > 1]:
        raise InputError(f"These rows have the columns {listing(twice)} twice. Keep one.")
    rows = frame.set_axis(labels, axis=1).rename(columns={v: k for k, v in found.items()})
    given = {name: without_arrow(rows[name]) for name in layout.names}
    texts = {
        name: as_cells(column)
        for name, column in given.items()
        if name not in layout.categories and holds_text(column)
    }
    reader = layout.reader(Sheet(texts, is_frame=True), ReadOptions())
    changed = {name: layout.read_column(reader, name).set_axis(rows.index) for name in texts}
    doubts = [Finding("unread cells", "repaired", detail=said) for said in reader.remarks]
    doubts += [Finding("unclear value", "repaired", detail=said) for said in reader.guesses]
    is_ours = OUR_READING in frame.attrs
    for name, column in given.items():
        if (layout.from_file or name in layout.written_as) and name not in texts:
            if not is_ours:
                doubts += _thousands_doubts(layout, name, column)
            if (restored := _restored(layout, name, column, doubts)) is not None:
                changed[name] = restored
        if name in layout.categories and not isinstance(column.dtype, pd.CategoricalDtype):
            values = changed.get(name, column)
            if word := _lost_word(layout, name, values, column.hasnans, doubts):
                changed[name] = values.astype(object).mask(column.isna().to_numpy(), word)
    forms = json.loads(frame.attrs[OUR_READING]) if is_ours and layout.from_file else {}
    layout.check_sizes(given | changed, forms | reader.forms)
    if not changed and list(rows.columns) == list(map(column_name, frame.columns)):
        return frame, doubts
    for name, column in changed.items():
        rows[name] = column.array
    return rows, doubts


def typed_labels(layout: ColumnLayout, y: Any, classes: Iterable[Any]) -> Any:
    """A Series without what a file would have as no label."""
    if not layout.from_file or not isinstance(y, pd.Series):
        return y
    names, cells = list(map(str, classes)), as_cells(y)
    lost = [n for n in names if n in _GAPS_TO_PANDAS and not (cells == n).any()]
    if lost and y.hasnans:
        raise InputError(
            f"{quoted(lost[0])} is a class, which pandas reads as missing, so its rows would "
            "be left out. Read the file with keep_default_na=False, or drop the rows "
            "without a label."
        )
    if holds_text(y):
        y = y.mask(known_labels(cells, names, layout.missing_labels).isna().to_numpy())
    return y


def _labels(layout: ColumnLayout, frame: pd.DataFrame) -> list[str]:
    """A frame's names, with training's in the place of repeated ones or of 0, 1, 2."""
    labels, count = list(map(column_name, frame.columns)), frame.shape[1]
    is_unnamed = labels in (numbered_names(count), list(map(str, range(count))))
    are_ours = set(labels) >= set(layout.names or layout.texts)
    if is_unnamed and not are_ours and (layout.from_file or count == len(layout.names)):
        return layout.by_position(count, "X")
    known = {name_key(name) for name in (*layout.names, *layout.file_columns)}
    met: Counter[str] = Counter()
    for position, label in enumerate(labels):
        met[label] += 1
        if met[label] > 1 and name_key(numbered := f"{label} ({met[label]})") in known:
            labels[position] = numbered
    return labels


def _thousands_doubts(layout: ColumnLayout, name: str, column: pd.Series) -> list[Finding]:
    """pandas reads 2.000 as 2.0, and a column that is written so never reaches 1,000."""
    is_grouped = name in layout.point_grouped or layout.written_as.get(name) == "thousands"
    if not is_grouped or not types.is_float_dtype(column):
        return []
    remedy = "Read the file with dtype=str, or with thousands='.' and decimal=','."
    start = f"In training the point in {quoted(name)} marked thousands, but these rows hold"
    sizes = column.dropna().abs()
    if name in layout.point_grouped and (fractions := sizes[sizes % 1 > 0]).size:
        raise InputError(f"{start} {fractions.iloc[0]}. {remedy}")
    largest = layout.largest.get(name, np.inf)
    small = sizes[sizes.between(1, 2 * largest / 1000)]
    if small.empty or sizes.max() >= 1000:
        return []
    detail = f"{start} {small.iloc[0]:g}, which may have been {small.iloc[0]:.3f}. {remedy}"
    return [Finding("unclear value", "withheld", name, detail=detail)]


def _restored(
    layout: ColumnLayout, name: str, column: pd.Series, doubts: list[Finding]
) -> pd.Series | None:
    """Undo what pandas reads otherwise than `read_table`. None if there is nothing to undo."""
    if name in layout.categories:
        if isinstance(column.dtype, pd.CategoricalDtype) and all(
            str(value) == str(value).strip() for value in column.cat.categories
        ):
            return None
        return _restored_categories(layout, name, column, doubts)
    if types.is_timedelta64_dtype(column):
        return layout.in_hours(name, column)
    if not types.is_float_dtype(column):
        return None
    infinite = column.isin([np.inf, -np.inf])
    return column.mask(infinite) if infinite.any() else None


def _restored_categories(
    layout: ColumnLayout, name: str, column: pd.Series, doubts: list[Finding]
) -> pd.Series:
    """The encoder itself matches 7 with 007, and True with TRUE."""
    if not holds_text(column):
        doubts += layout.encoder.unclear_spellings(name, column)
    known, cells = layout.categories[name], Cells(as_cells(column))
    values = cells.spread(cells.values.mask(cells.among(MISSING) & ~cells.values.isin(known)))
    if padded := [category for category in known if category != category.strip()]:
        written = column.astype("str").reset_index(drop=True)  # a typed file keeps its spaces
        values = values.mask(written.isin(padded), written)
    return as_trained(values, known).astype("category")


def _lost_word(
    layout: ColumnLayout, name: str, values: pd.Series, has_gaps: bool, doubts: list[Finding]
) -> str | None:
    """The category that a frame's gaps must have been, before pandas read it as missing."""
    known = layout.categories[name] if has_gaps else ()
    lost = [word for word in known if word in _GAPS_TO_PANDAS and not (values == word).any()]
    if len(lost) == 1 and name not in layout.with_gaps:
        return lost[0]
    if lost:
        detail = (
            f"{quoted(lost[0])} is a category of {quoted(name)}, which pandas reads as "
            "missing. Read the file with keep_default_na=False. Give a file from R to "
            "`mvbounds predict`, since only its quotation marks tell a word from a gap."
        )
        doubts.append(Finding("unclear value", "withheld", name, detail=detail))
    return None
