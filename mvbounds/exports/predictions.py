"""The user's own rows, with the predicted class and its share of the vote beside each.

A row that the rule defers has an empty prediction, and is marked in the column `review`.
"""

import io
from collections.abc import Callable, Container
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.extending import with_columns
from mvbounds.io.formats.archives import table_bytes
from mvbounds.io.formats.content import PathOrFile, name_of
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.text import counted, quoted
from mvbounds.theory.votes.decision_rule import Answers, DecisionRule


@dataclass(frozen=True)
class PredictionsFile:
    """A file to hand over. `preview` has the rows that got a prediction, the new columns first."""

    content: bytes
    suffix: str
    preview: pd.DataFrame
    deferred: int
    notes: list[str]


def predictions_file(
    source: PathOrFile,
    layout: ColumnLayout,
    classes: ArrayLike,
    rule: DecisionRule,
    decide: Callable[[pd.DataFrame], Answers],
    options: ReadOptions | None = None,
) -> PredictionsFile:
    """Predict a file's rows. `decide` gives the model's answers on typed rows."""
    unpacking: list[str] = []
    options, content = options or ReadOptions(), table_bytes(source, unpacking)
    sheet = layout.read(io.BytesIO(content), options, strict=False)
    sheet.notes[:0] = unpacking
    rows, notes = layout.rows_of(sheet, options, name_of(source))
    notes += sheet.total_notes
    answers = decide(rows)
    added = pd.DataFrame()
    columns = {
        "prediction": rule.labels(answers, np.asarray(classes).astype(object)),
        "vote_share": answers.support.round(4),
    }
    if rule.may_defer:
        columns["review"] = answers.is_deferred
    for wanted, values in columns.items():
        added[name := _unused(wanted, sheet.columns)] = pd.Series(values, dtype=values.dtype)
        if name != wanted:
            notes.append(
                f"The file has a column {quoted(wanted)}, so the new one is {quoted(name)}."
            )
    if not layout.is_sparse and (
        empty := int(rows.filter(layout.features).isna().all(axis=1).sum())
    ):
        notes.append(f"Predicted {counted(empty, 'row')} in which every feature is missing.")
    if sheet.sheet_names:
        notes.append("The new workbook holds this sheet's values, without formulas or colours.")
    notes = [note for note in notes if not note.endswith(("empty row.", "empty rows."))]
    extended, suffix = with_columns(content, sheet, options, added, layout.encoding)
    return PredictionsFile(
        extended,
        suffix,
        pd.DataFrame(sheet.columns).join(added)[[*added, *sheet.columns]],
        int(answers.is_deferred.sum()),
        notes,
    )


def _unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name} ({copy})" for copy in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name
