"""The votes table: a label column, and one column of predicted classes per voter.

An empty prediction means that the voter trained on that row. An empty label makes the row an
unlabelled one, which only the DIS bound uses.
"""

import bz2
import gzip
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mvbounds import limits
from mvbounds.data.columns import Cells
from mvbounds.data.files.formats import read_sheet
from mvbounds.data.files.sheet import ReadOptions, Sheet
from mvbounds.data.files.source import Source
from mvbounds.data.files.tokens import LABEL_NAMES, MISSING, is_quantity
from mvbounds.data.identifiers import is_row_index
from mvbounds.data.labels import as_text, typed_classes
from mvbounds.data.spreadsheet import to_csv, unguard, write_atomically
from mvbounds.data.table import find_column
from mvbounds.exceptions import InputError
from mvbounds.text import counted, listing, loose_spelling, quoted
from mvbounds.theory import coding
from mvbounds.theory.votes import Votes

_LABEL = "label"


def read_votes(path: Source, target: str | None = None, **options: Any) -> Votes:
    """Read a votes table in any format that `read_table` reads, with the same `options`."""
    return to_votes(read_sheet(path, votes_options(ReadOptions(**options))), target)


def votes_options(options: ReadOptions) -> ReadOptions:
    """A votes table has a header unless the user says otherwise."""
    return options if options.header is not None else replace(options, header=True)


def to_votes(sheet: Sheet, target: str | None) -> Votes:
    notes = list(sheet.notes)
    _refuse_transposed(sheet)
    limits.check_voters(len(sheet.columns) - 2)  # a row index may be among them
    cells = {name: _cells(column) for name, column in sheet.columns.items()}
    target = find_column(sheet, target) if target is not None else _find_labels(cells, notes)
    labels = cells.pop(target)
    known = set(labels.values) - {""}
    if not known:
        raise InputError(f"The label column {quoted(target)} is empty.")
    voters = _voter_columns(cells, known, notes)
    predicted = {value for column in voters.values() for value in column.values} - known - {""}
    blanks = {value for value in predicted if value.lower() in MISSING}
    if blanks:
        notes.append(f"Read {listing(sorted(blanks))} as empty: the voter trained on that row.")
    aliases = _aliases(predicted - blanks, known, notes)
    spellings = sorted(known | (predicted - blanks - set(aliases)))
    typed = typed_classes(spellings)
    classes = coding.sorted_classes(typed)
    position = dict(
        zip(spellings, coding.recode(np.arange(len(typed)), typed, classes), strict=True)
    )
    position |= {alias: position[label] for alias, label in aliases.items()}

    def coded(column: Cells) -> coding.Codes:
        table = [position.get(value, coding.NOT_SCORED) for value in column.values]
        return np.array(table, coding.code_type(len(classes)))[column.codes]

    codes, label_codes = np.array([coded(column) for column in voters.values()]).T, coded(labels)
    labelled = label_codes >= 0
    if not labelled.all():
        notes.append(
            f"Only DIS uses the {counted(int((~labelled).sum()), 'row')} without a label. It "
            "assumes that they come from the same distribution as the rest."
        )
    coding.check_spelling(codes[labelled], label_codes[labelled], classes)
    if strangers := sorted(set(spellings) - known):
        notes.append(f"No row is labelled {listing(strangers)}, so predicting it counts as wrong.")
    names = [unguard(name) for name in voters]
    spare = codes[~labelled]
    return Votes.from_codes(codes[labelled], label_codes[labelled], classes, names, spare, notes)


def write_votes(votes: Votes, path: str | os.PathLike[str]) -> None:
    """Write votes as CSV, compressed if the name ends in .gz or .bz2."""
    suffix = Path(path).suffix.lower()
    if suffix in (".xlsx", ".xls", ".parquet", ".arff"):
        raise InputError(f"Votes are written as CSV: name the file .csv or .csv.gz, not {suffix}.")
    content = votes_csv(votes).encode()
    if suffix == ".gz":
        content = gzip.compress(content, mtime=0)
    write_atomically(path, bz2.compress(content) if suffix == ".bz2" else content)


def votes_csv(votes: Votes) -> str:
    spellings = [str(label) for label in votes.classes.tolist()]
    if unreadable := [s for s in spellings if not s or s != s.strip()]:
        raise InputError(
            f"A votes table cannot hold the classes {listing(unreadable)}, since its cells are "
            "trimmed and an empty one has a meaning of its own. Rename them."
        )
    codes = np.vstack([votes.codes, votes.unlabelled_codes])
    labels = np.pad(votes.label_codes, (0, len(votes.unlabelled_codes)), constant_values=-1)
    columns = [pd.Categorical.from_codes(column, spellings) for column in [labels, *codes.T]]
    frame = pd.DataFrame(dict(enumerate(columns)))
    return to_csv(frame.set_axis([_LABEL, *votes.names], axis=1))


def _cells(column: pd.Series) -> Cells:
    cells = Cells(as_text(column))
    if cells.values.str.startswith("'").any():
        cells.values = cells.values.map(unguard)
    return cells


def _refuse_transposed(sheet: Sheet) -> None:
    first_name, first = next(iter(sheet.columns.items()))
    if len(sheet.columns) <= max(3, sheet.n_rows):
        return
    names = {str(cell).strip().lower() for cell in first}
    # Labels across the top repeat, and `Sheet` has numbered the repeats.
    header = Counter(name.rsplit(" (", 1)[0] for name in sheet.columns)
    label_row = bool(LABEL_NAMES & names - {"y"}) or len(header) <= len(sheet.columns) / 2
    if len(names) == sheet.n_rows and label_row:
        raise InputError(
            f"The table looks transposed: the column {quoted(first_name)} seems to name voters. "
            "Give one row per example, with a label column and one column per voter."
        )


def _find_labels(cells: dict[str, Cells], notes: list[str]) -> str:
    """Never a guess by position: taking a voter for the truth would certify nonsense."""
    if next(iter(cells)) == _LABEL:
        return _LABEL
    found = [name for name in cells if name.lower() in LABEL_NAMES | {"true", "actual", "gold"}]
    if not found:
        complete = [name for name, column in cells.items() if "" not in set(column.values)]
        found = complete if len(cells) > 2 else []
    if len(found) != 1:
        raise InputError(
            "Cannot tell which column holds the true labels. Call it “label”, or name it as the "
            f"target: the columns are {listing(cells, 10)}. If each row is a voter, the table is "
            "transposed."
        )
    notes.append(f"Took {quoted(found[0])} as the label column.")
    return found[0]


def _voter_columns(cells: dict[str, Cells], known: set[str], notes: list[str]) -> dict[str, Cells]:
    def is_extra(name: str, column: Cells) -> bool:
        values = set(column.values)
        if name.startswith("Unnamed: ") and values == {""}:
            return True
        return not values <= known and is_row_index(name, column.spread(column.values))

    if extra := [name for name, column in cells.items() if is_extra(name, column)]:
        notes.append(f"Left out columns that are empty or a row index: {listing(extra)}.")
    voters = {name: column for name, column in cells.items() if name not in extra}
    if not voters:
        raise InputError("A votes table needs a label column and at least one voter's column.")
    for name, column in voters.items():
        strangers = [value for value in column.values if value and value not in known]
        scores = [v for v in strangers[:100] if is_quantity(v) and loose_spelling(v)[-2:] != ".0"]
        if scores:
            raise InputError(
                f"The column {quoted(name)} looks like probabilities or scores, such as "
                f"{quoted(scores[0])}. A vote needs classes: give each voter's most likely class."
            )
        words = [value for value in strangers if value.lower() not in MISSING]
        unrelated = not {*map(loose_spelling, column.values)} & {*map(loose_spelling, known)}
        if len(words) > 1 and unrelated:
            raise InputError(
                f"The column {quoted(name)} is spelled unlike the labels: it holds "
                f"{listing(words, 3)}, but the labels are {listing(sorted(known))}. Write "
                "both the same way, or remove the column if it is not a voter."
            )
    return voters


def _aliases(strangers: set[str], known: set[str], notes: list[str]) -> dict[str, str]:
    """pandas writes 1 as 1.0 in a column with gaps, so equal numbers are the same class."""
    by_number = Counter(loose_spelling(label) for label in known if is_quantity(label))
    label_of = {loose_spelling(label): label for label in known}
    aliases = {
        value: label_of[key]
        for value in sorted(strangers)
        if is_quantity(value) and by_number[key := loose_spelling(value)] == 1
    }
    if aliases:
        value, label = next(iter(aliases.items()))
        notes.append(
            f"Matched predictions to labels as numbers: {quoted(value)} is {quoted(label)}."
        )
    return aliases
