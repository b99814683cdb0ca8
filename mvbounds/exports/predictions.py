"""The user's own rows, with the predicted class and its share of the vote beside each."""

import io
from collections.abc import Callable, Container
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.io import (
    TOTAL,
    ColumnLayout,
    PathOrFile,
    ReadOptions,
    name_of,
    read_bytes,
    read_sheet,
    with_columns,
)
from mvbounds.text import counted, quoted


@dataclass(frozen=True)
class PredictionsFile:
    """A file to hand over. `preview` has the rows that got a prediction, the new columns last."""

    content: bytes
    suffix: str
    preview: pd.DataFrame
    notes: list[str]


def predictions_file(
    source: PathOrFile,
    layout: ColumnLayout,
    classes: ArrayLike,
    shares_of: Callable[[pd.DataFrame], NDArray[Any]],
    options: ReadOptions | None = None,
) -> PredictionsFile:
    """Predict a file's rows. `shares_of` gives each class's share of the vote on typed rows."""
    options, content = options or ReadOptions(), read_bytes(source)
    sheet = read_sheet(io.BytesIO(content), options)
    rows, notes = layout.rows_of(sheet, options, name_of(source))
    shares = np.asarray(shares_of(rows), dtype=float)
    added = pd.DataFrame()
    for wanted, values in (
        ("prediction", np.asarray(classes).astype(object)[shares.argmax(axis=1)]),
        ("vote_share", shares.max(axis=1).round(4)),
    ):
        added[name := _unused(wanted, sheet.columns)] = values
        if name != wanted:
            notes.append(
                f"The file has a column {quoted(wanted)}, so the new one is {quoted(name)}."
            )
    if not layout.is_sparse and (empty := int(rows[list(layout.names)].isna().all(axis=1).sum())):
        notes.append(f"Predicted {counted(empty, 'row')} in which every feature is missing.")
    if TOTAL.fullmatch(last := str(next(iter(sheet.columns.values())).iloc[-1]).strip()):
        notes.append(f"The last row, {quoted(last)}, may be a total. If so, ignore its prediction.")
    if sheet.sheet_names:
        notes.append("The new workbook holds this sheet's values, without formulas or colours.")
    notes = [note for note in notes if not note.endswith(("empty row.", "empty rows."))]
    extended, suffix = with_columns(content, sheet, options, added)
    return PredictionsFile(extended, suffix, pd.DataFrame(sheet.columns).join(added), notes)


def _unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name} ({copy})" for copy in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name
