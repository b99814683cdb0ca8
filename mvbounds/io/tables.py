"""`read_table`: from a user's file to a data set, with a note for everything assumed."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from mvbounds.checks.finding import Finding, notes_of
from mvbounds.checks.free_text import is_free_text
from mvbounds.checks.identifiers import identifiers_among
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.equal_rows import kept_note
from mvbounds.datasets.features import gap_notes
from mvbounds.exceptions import InputError, as_list, own_errors
from mvbounds.io.column_layout import ColumnLayout, identifiers, with_forms
from mvbounds.io.formats.content import PathOrFile, name_of
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.tokens import TOTAL, is_total
from mvbounds.io.frames import with_types
from mvbounds.io.inference.columns import ColumnReader
from mvbounds.io.inference.labels import known_labels, read_labels
from mvbounds.io.label_choice import certain_target, is_empty
from mvbounds.io.positions import sparse_rows
from mvbounds.io.writing import unguard
from mvbounds.text import listing, quoted


@own_errors
def read_table(
    path: PathOrFile,
    target: str | None = None,
    *,
    features: Sequence[str] | None = None,
    leave_out: Collection[str] | None = None,
    missing_labels: Collection[str] | None = None,
    drop_equal_rows: bool = False,
    groups: str | Literal[False] | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Dataset:
    """Read a labelled table from CSV, TSV, Excel, Parquet, Stata, ARFF or LIBSVM.

    Parameters
    ----------
    path : str, path or open file
        The table, plain or in a zip, gzip or bzip2 file.
    target : str, optional
        The label column. It may be left out if the format names one, or if exactly one column is
        clearly named like a label.
    features : list of str, optional
        The columns to learn from. By default the rest, less empty and identifier-like ones.
    leave_out : list of str, optional
        Columns not to learn from, such as those that are only known once the outcome is.
    missing_labels : list of str, optional
        The spellings that mean "no label". Such rows are left out.
    drop_equal_rows : bool, default False
        Whether to keep only the first of equal rows.
    groups : str or False, optional
        A column, such as a patient's id, whose rows belong together. False says that you have
        checked that the rows are independent.
    sheet : str, optional
        A workbook's sheet. By default the first that holds a table.
    separator : str, optional
        The character between cells. This and the next four are worked out unless given.
    encoding : str, optional
        The text encoding, such as "cp1250". By default Unicode, or else cp1252 with a note.
    header : bool, optional
        Whether the first row names the columns.
    decimal : {".", ","}, optional
        The decimal mark.
    day_first : bool, optional
        Whether 01/02/2024 is in February.

    Returns
    -------
    Dataset
        The features and labels, with a note for everything assumed.

    Examples
    --------
    >>> pd.DataFrame({"size": [1.5, 0.2], "kind": ["a", "b"]}).to_csv("pets.csv", index=False)
    >>> mvbounds.read_table("pets.csv", target="kind").classes.tolist()
    ['a', 'b']
    """
    options = ReadOptions(sheet, separator, encoding, header, decimal, day_first)
    table = read_sheet(path, options.knowing(target), strict=True)
    chosen = (target, features, leave_out, missing_labels)
    data = to_dataset(table, name_of(path), options, *chosen, groups=groups)
    data = settle_equal_rows(data, drop_equal_rows)
    if data.notation and (forms := data.notation.get("written_as")):
        with_forms(data.X, forms)
    return data


def to_dataset(
    sheet: Sheet,
    name: str,
    options: ReadOptions,
    target: str | None = None,
    features: Sequence[str] | None = None,
    leave_out: Collection[str] | None = None,
    missing_labels: Collection[str] | None = None,
    groups: str | Literal[False] | None = None,
) -> Dataset:
    if groups is False:
        data = to_dataset(sheet, name, options, target, features, leave_out, missing_labels)
        return data.with_groups(False)
    if len(sheet.columns) + len(sheet.sparse_names) < 2:
        raise InputError(
            f"Found only the column {listing(sheet.columns)}, but a table needs features and a "
            "label. Check the separator."
        )
    lists = {"features": features, "leave_out": leave_out, "missing_labels": missing_labels}
    for what, given in lists.items():
        if not isinstance(given, Iterable | None):
            raise InputError(f"“{what}” must be a list of names, not {given!r}.")
    if isinstance(features, str):
        features = [features]
    if missing_labels is not None:
        spelled = [missing_labels] if isinstance(missing_labels, str) else missing_labels
        missing_labels = tuple(str(label).strip() for label in spelled)
    notes = list(sheet.notes)
    # Where LIBSVM's label stands says nothing about a table without a header.
    in_file = list(dict.fromkeys((*sheet.sparse_names, *sheet.columns)))
    if sheet.absent_is_zero:
        in_file.remove(str(sheet.label))
    notation = {"columns": in_file, "missing_labels": missing_labels, "encoding": options.encoding}
    sheet = _with_dense(sheet, [target, groups])
    groups = groups and find_column(sheet, groups)
    if target is None:
        target = certain_target(sheet, but=groups)
        notes.append(f"Took {quoted(target)} as the target.")
    target = find_column(sheet, target)
    sheet.check_saved(target)
    if target == groups:
        raise InputError(f"The target {quoted(target)} cannot be the groups too.")
    if sheet.absent_is_zero and target == sheet.label and is_empty(sheet.columns[target]):
        raise InputError(
            "The lines have no labels. If they start label:weight, remove the weights."
        )
    labels = read_labels(_label_column(sheet, target, missing_labels, notes), missing_labels, notes)
    row_groups = identifiers(sheet.columns[groups]).loc[labels.index] if groups else None
    unwanted = [
        n if n in sheet.sparse_names else find_column(sheet, n)
        for n in ([] if leave_out is None else as_list(leave_out))
    ]
    if unwanted:
        notes.append(f"Left out by your choice: {listing(unwanted, 20)}.")
    if sheet.sparse is not None:
        names = _sparse_features(sheet, features, target, groups, notes)
        names = [n for n in names if n not in unwanted]
        matrix = sparse_rows(replace(sheet, absent_is_zero=False), names, name)[labels.index]
        return Dataset(
            matrix,
            labels,
            name,
            notes,
            groups=row_groups,
            has_named_features=features is not None,
            notation=notation,
            sparse_names=tuple(names),
        )
    reader = ColumnReader(sheet, options)
    if features is None:
        others = reader.read(n for n in sheet.columns if n not in (target, groups, *unwanted))
        table, findings = _useful(others, labels.index, notes, is_all=not unwanted)
    else:
        findings = ()
        chosen = (find_column(sheet, feature) for feature in features)
        table = reader.read(n for n in chosen if n not in (groups, *unwanted))
    columns = set(table.columns.tolist())
    if target in columns:
        raise InputError(f"The target {quoted(target)} cannot be a feature too.")
    if not columns:
        raise InputError("No feature column is left. Choose at least one besides the target.")
    if len(labels) < sheet.n_rows:
        table = table.loc[labels.index]
    unused = {
        n: identifiers(sheet.columns[n])
        for n in sheet.columns
        if n not in columns and n not in (target, groups)
    }
    data = Dataset(
        table,
        labels,
        name,
        [*notes, *reader.notes],
        reader.met_decimal_comma,
        unused_columns={name: column.loc[labels.index] for name, column in unused.items()},
        groups=row_groups,
        findings=findings,
        has_named_features=features is not None,
        notation=reader.notation | notation,
    )
    data.notes.extend(_describe(data))
    return data


def labelled_rows(
    sheet: Sheet,
    options: ReadOptions,
    file: str,
    layout: ColumnLayout,
    classes: Iterable[Any],
) -> tuple[Any, pd.Series, pd.Series | None, list[str]]:
    """A second file's features, labels and any groups, read like training's, and the notes."""
    sheet = layout.named(sheet, file)
    rows, notes = layout.rows_of(sheet, options, file)
    sheet = _with_dense(sheet, [layout.target, layout.groups])
    try:
        target = find_column(sheet, layout.target or "")
    except InputError as error:
        raise InputError(f"The rows lack their labels. {error}") from None
    if target in layout.features:
        raise InputError(f"{quoted(target)} is a feature, and cannot hold the labels.")
    sheet.check_saved(target)
    column = _label_column(sheet, target, layout.missing_labels, notes)
    groups = None
    with suppress(InputError):
        groups = identifiers(sheet.columns[find_column(sheet, layout.groups or "")])
    return rows, known_labels(column, classes, layout.missing_labels), groups, notes


def _label_column(
    sheet: Sheet, target: str, missing_labels: Collection[str] | None, notes: list[str]
) -> pd.Series:
    """The labels as written, but none for a total at the end, whose sum is no class."""
    column = sheet.words(target) if missing_labels is None else sheet.columns[target]
    stop = total_start(sheet, notes)
    return column if stop == sheet.n_rows else column.mask(column.index >= stop, "")


def total_start(sheet: Sheet, notes: list[str]) -> int:
    """How many rows come before any totals. A workbook's reader has taken its own out."""
    if not sheet.separator:
        return sheet.n_rows
    first, stop = next(iter(sheet.columns.values())), sheet.n_rows
    while stop > 1 and TOTAL.fullmatch(word := first.iloc[stop - 1].strip()):
        rest = [cells.iloc[stop - 1].strip() for cells in list(sheet.columns.values())[1:]]
        if not is_total([word, *rest]) or (first == first.iloc[stop - 1]).sum() > 1:
            break
        stop -= 1
    if stop < sheet.n_rows:
        word = quoted(first.iloc[stop])
        notes.append(f"Took {word} on {sheet.place(stop)} for a total, not a case.")
    return stop


def _sparse_features(
    sheet: Sheet, features: Iterable[str] | None, target: str, groups: str | None, notes: list[str]
) -> list[str]:
    if features is not None:
        if target in (features := list(dict.fromkeys(features))):
            raise InputError(f"The target {quoted(target)} cannot be a feature too.")
        return [name for name in features if name != groups]
    used = {target, groups, *sheet.sparse_names}
    if others := [name for name in sheet.columns if name not in used]:
        notes.append(f"Left out columns that a sparse table cannot hold: {listing(others)}.")
    return [name for name in sheet.sparse_names if name not in (target, groups)]


def _with_dense(sheet: Sheet, names: list[str | None]) -> Sheet:
    """The sheet, with these of its sparse columns spelled out too."""
    places = {
        name: sheet.sparse_names.index(name)
        for name in names
        if name and name in sheet.sparse_names
    }
    dense = {n: pd.Series(sheet.sparse[:, i].toarray().ravel(), name=n) for n, i in places.items()}
    return replace(sheet, columns=dense | sheet.columns)


def settle_equal_rows(data: Dataset, drop: bool) -> Dataset:
    """Drop the rows that repeat, or keep them and say how many there are."""
    if drop:
        return data.without_equal_rows()
    if data.equal_rows:
        data.notes.append(kept_note(data.equal_rows, len(data.y)))
    return data


@own_errors
def read_rows(
    path: PathOrFile,
    like: Dataset,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Read unlabelled rows that have the features of a data set.

    Parameters
    ----------
    path : str, path or open file
        The rows, in any format that `read_table` reads.
    like : Dataset
        The data set whose columns and types the rows must have.
    sheet, separator, encoding, header, decimal, day_first : optional
        How to read the file, as in `read_table`.

    Returns
    -------
    rows : pandas.DataFrame
        The features, in the order of `like`.
    notes : list of str
        Everything assumed.

    Examples
    --------
    >>> import io
    >>> pets = mvbounds.read_table(io.BytesIO(b"size,kind\\n1.5,a\\n0.2,b"), "kind")
    >>> rows, notes = mvbounds.read_rows(io.BytesIO(b"size,age\\n0.7,3\\n0.9,4"), like=pets)
    >>> rows["size"].tolist()
    [0.7, 0.9]
    """
    if not isinstance(like, Dataset):
        raise InputError(f"“like” must be a data set, not a {type(like).__name__}.")
    options = ReadOptions(sheet, separator, encoding, header, decimal, day_first)
    layout = ColumnLayout.of(with_types(like))
    rows, notes = layout.rows_of(table := layout.read(path, options), options, name_of(path))
    return rows, notes + table.total_notes


def find_column(sheet: Sheet, wanted: str) -> str:
    """The column with this name, in any case if that is not ambiguous."""
    wanted = " ".join(str(wanted).split())
    if wanted in sheet.columns:
        return wanted
    alike = [name for name in sheet.columns if unguard(name).casefold() == wanted.casefold()]
    if len(alike) != 1:
        raise InputError(
            f"There is no column {quoted(wanted)}. The columns are {listing(sheet.columns, 30)}."
        )
    return alike[0]


def _useful(
    table: pd.DataFrame, labelled: pd.Index, notes: list[str], is_all: bool
) -> tuple[pd.DataFrame, tuple[Finding, ...]]:
    """A row without a label, such as a total, must not hide that a column is an identifier."""
    empty = [name for name, column in table.items() if is_empty(column)]
    parts = [table, table.take(labelled)] if len(labelled) < len(table) else [table]
    found = {name for part in parts for name in identifiers_among(part)}
    ids = [name for name in table if name in found and not is_free_text(name, parts[-1][name])]
    if is_all and len({*empty, *ids}) == table.shape[1]:
        ids = []  # a running number is all that the file has to learn from
    if empty:
        notes.append(f"Left out empty columns: {listing(empty)}.")
    findings = (Finding("identifier", "note", names=tuple(ids)),) if ids else ()
    notes += notes_of(findings)
    return table.drop(columns=[*empty, *ids]) if empty or ids else table, findings


def _describe(data: Dataset) -> list[str]:
    words = [name for name in data.X.select_dtypes("category") if name not in data.text_names]
    return ([f"Read as categories: {listing(words)}."] if words else []) + gap_notes(data.X)
