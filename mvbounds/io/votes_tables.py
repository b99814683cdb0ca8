"""The votes table: a label column, and one column of predicted classes per voter.

An empty prediction means that the voter trained on that row. An empty label makes the row an
unlabelled one, which only the DIS bound uses.
"""

import io
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mvbounds import limits
from mvbounds.checks.finding import refuse
from mvbounds.checks.identifiers import is_row_index
from mvbounds.exceptions import InputError, own_errors
from mvbounds.io import votes_slips as slips
from mvbounds.io.formats.content import PathOrFile, name_of, read_bytes
from mvbounds.io.formats.detection import ARRAYS, read_sheet, refuse_idle
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.tokens import GAPS, is_quantity
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import as_text, lookalike_notes, typed_classes
from mvbounds.io.network_outputs import is_arrays, outputs_sheet
from mvbounds.io.saving import write_atomically
from mvbounds.io.tables import find_column, total_start
from mvbounds.io.writing import to_csv, unguard
from mvbounds.text import counted, listing, loose_spelling, quoted
from mvbounds.theory.votes import codes as coding
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.table import Votes

_LABEL = "label"


@own_errors
def read_votes(
    path: PathOrFile,
    target: str | None = None,
    *,
    labels: Any = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Votes:
    """Read a votes table: a label column, and one column of predicted classes per voter.

    Parameters
    ----------
    path : str, path or open file
        The table, in any format that `read_table` reads. An empty prediction means that the
        voter trained on that row, and an empty label makes the row an unlabelled one. Or
        networks' outputs as .npy or .npz: classes, probabilities or logits. Each voter's top class
        is what votes.
    target : str, optional
        The label column, if its name does not show it.
    labels : array-like or path, optional
        The labels, or a .npy or CSV file of them, for outputs that were saved without.
    sheet, separator, encoding, header, decimal, day_first : optional
        How to read the file, as in `read_table`.

    Returns
    -------
    Votes
        Ready for `certify`.

    Examples
    --------
    >>> import io
    >>> votes = mvbounds.read_votes(io.BytesIO(b"label,net,tree\\ncat,cat,dog\\ndog,dog,dog"))
    >>> list(votes.names)
    ['net', 'tree']
    """
    options = ReadOptions(sheet, separator, encoding, header, decimal, day_first)
    table = votes_sheet(path, options, target, labels)
    refuse_idle(table.kind, options, name_of(path))
    return to_votes(table, target)


def votes_sheet(
    path: PathOrFile, options: ReadOptions, target: str | None = None, labels: Any = None
) -> Sheet:
    if is_arrays(content := read_bytes(path)):
        return replace(outputs_sheet(content, target, labels), kind=ARRAYS)
    if labels is not None:
        raise InputError("Only .npy and .npz files take labels apart. A table has a label column.")
    return read_sheet(io.BytesIO(content), votes_options(options).knowing(target))


def votes_options(options: ReadOptions) -> ReadOptions:
    """A votes table has a header unless the user says otherwise."""
    return options if options.header is not None else replace(options, header=True)


def to_votes(sheet: Sheet, target: str | None) -> Votes:
    notes = list(sheet.notes)
    if sheet.label is None:
        slips.refuse_transposed(sheet)
    elif sheet.label == next(iter(sheet.columns)):
        target = sheet.label
    limits.check_voters(len(sheet.columns) - 2)  # a row index may be among them
    stop = total_start(sheet, notes)
    cells = {name: _cells(sheet.words(name).iloc[:stop]) for name in sheet.columns}
    target = find_column(sheet, target) if target is not None else _find_labels(cells, notes)
    labels = cells.pop(target)
    known = set(labels.values) - {""}
    if not known:
        raise InputError(f"The label column {quoted(target)} is empty.")
    voters = _voter_columns(cells, known, notes)
    slips.refuse_shifted(voters, labels)
    slips.refuse_non_classes(voters, known)
    notes += [*slips.check_markers(labels, voters), *lookalike_notes(sorted(known))]
    predicted = {value for column in voters.values() for value in column.values} - known - {""}
    blanks = {value for value in predicted if value.lower() in GAPS}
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
        notes.append(unlabelled_note(int((~labelled).sum())))
    coding.check_spelling(codes[labelled], label_codes[labelled], classes)
    if strangers := sorted(set(spellings) - known):
        notes.append(f"No row is labelled {listing(strangers)}, so predicting it counts as wrong.")
    names = [unguard(name) for name in voters]
    spare = codes[~labelled]
    table = (codes[labelled], label_codes[labelled], classes, names, spare)
    votes = Votes.from_codes(*table, notes, Scope(unguard(target)), is_imported=True)
    slips.refuse_label_copies(votes, target)
    refuse(votes.miscodings())
    return votes


def unlabelled_note(rows: int) -> str:
    return (
        f"Only DIS uses the {counted(rows, 'row')} without a label. It assumes that they come "
        "from the same distribution as the rest."
    )


@own_errors
def write_votes(votes: Votes, path: str | os.PathLike[str]) -> None:
    """Write a votes table, which `read_votes` reads back.

    Parameters
    ----------
    votes : Votes
        The votes. Their label column is headed "label", whatever it was called.
    path : str or path
        The CSV file to write, compressed if the name ends in .gz or .bz2.

    Examples
    --------
    >>> votes = mvbounds.Votes([[0, 1], [1, 1], [0, 0]], [0, 1, 1])
    >>> mvbounds.write_votes(votes, "votes.csv")
    >>> mvbounds.read_votes("votes.csv").labels.tolist()
    [0, 1, 1]
    """
    if not isinstance(votes, Votes) or not isinstance(path, str | os.PathLike):
        given = f"a {type(votes).__name__} and a {type(path).__name__}"
        raise InputError(f"Give Votes and then a path, not {given}.")
    suffix = Path(path).suffix.lower()
    if suffix in (".xlsx", ".xls", ".parquet", ".arff"):
        raise InputError(f"Votes are written as CSV: name the file .csv or .csv.gz, not {suffix}.")
    if not can_be_written(votes):
        raise InputError(
            "A guarantee on these votes is withheld, which a votes table cannot record. Settle "
            f"that first. {votes.warnings[0]}"
        )
    write_atomically(path, votes_csv(votes).encode())


def can_be_written(votes: Votes) -> bool:
    """A votes table cannot record that the rows behind it get no guarantee."""
    return not any(finding.consequence == "withheld" for finding in votes.scope.findings)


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
    cells.values = cells.values.map(unguard)
    return cells


def _find_labels(cells: dict[str, Cells], notes: list[str]) -> str:
    """The label column's name. Doubt is refused, since a voter must not pass for the truth."""
    if next(iter(cells)) == _LABEL:
        return _LABEL
    found = [name for name in cells if name.lower() in slips.TRUTH_NAMES]
    if not found:
        complete = [name for name, column in cells.items() if "" not in set(column.values)]
        at_the_edge = set(complete) <= {next(iter(cells)), next(reversed(cells))}
        found = complete if len(cells) > 2 and at_the_edge else []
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
        cells = column.spread(column.values)
        if len(values - known) > max(len(known), 0.9 * len(cells)):  # nearly a name a row
            return not any(is_quantity(v) and not v.isdecimal() for v in column.values[:20])
        return not values <= known and is_row_index(name, cells)

    if extra := [name for name, column in cells.items() if is_extra(name, column)]:
        notes.append(f"Left out columns that are empty, a row index or an id: {listing(extra)}.")
    voters = {name: column for name, column in cells.items() if name not in extra}
    if not voters:
        raise InputError("A votes table needs a label column and at least one voter's column.")
    return voters


def _aliases(strangers: set[str], known: set[str], notes: list[str]) -> dict[str, str]:
    """Map predictions to the labels that equal them as numbers: pandas may write 1 as 1.0."""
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
