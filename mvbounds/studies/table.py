"""A study's table: reading it, its warnings, and which of its runs may be averaged together."""

import json
import re
import warnings
from collections.abc import Iterable

import pandas as pd

from mvbounds.exceptions import GuaranteeWarning, InputError, own_errors
from mvbounds.io.formats.content import PathOrFile
from mvbounds.stored.results_file import KEY, NOT_A_STUDY, SETTINGS, failures_in, listed, results_in
from mvbounds.text import counted, listing, quoted
from mvbounds.theory.bounds.own import failure_note

ROUNDING = 1e-6  # by which a spreadsheet may have moved a figure


class OwnBoundWarning(UserWarning):
    """The code of a user's bound failed. The runs and their other bounds are as good as ever."""


@own_errors
def read_study(path: PathOrFile) -> pd.DataFrame:
    """Read a results file that `study` wrote, even after a spreadsheet has saved it again.

    Parameters
    ----------
    path : str, path or binary file
        The results file, of format 1 or 2. It may be compressed.

    Returns
    -------
    DataFrame
        One row per data set, repeat and weighting. docs/studies.md lists the columns.

    Warns
    -----
    GuaranteeWarning
        For each doubt that its runs recorded.

    Examples
    --------
    >>> table = mvbounds.study("moons", 1, "saved.csv", n_voters=5, n_jobs=1)
    >>> mvbounds.read_study("saved.csv").equals(table)
    True
    """
    table = read_results(path)
    for warning in study_warnings(table):
        warnings.warn(warning, GuaranteeWarning, stacklevel=3)
    return table


def read_results(path: PathOrFile, several: bool = False) -> pd.DataFrame:
    """`read_study`, for callers that show the warnings themselves, or take `several` studies."""
    table = results_in(path)
    for part in by_settings(table) if several else [table]:
        _check_consistent(part)
    return table


def study_warnings(table: pd.DataFrame) -> list[str]:
    """Every warning of every run, once, after its data set's name."""
    found = {
        name: listed(cells, "warnings") for name, cells in table.groupby("dataset")["warnings"]
    }
    every = (f"{quoted(name)}: {warning}" for name in found for warning in found[name])
    return list(dict.fromkeys(every))


def bound_failures(table: pd.DataFrame) -> dict[str, str]:
    """By id, a note on each user's bound whose code failed. It casts no doubt on the runs."""
    runs: dict[str, set[tuple[str, int]]] = {}
    firsts: dict[str, tuple[str, str]] = {}
    for row in table[table["bound_failures"] != ""].to_dict("records"):
        for i, cause in failures_in(row["bound_failures"]).items():
            runs.setdefault(i, set()).add((row["dataset"], row["repeat"]))
            firsts.setdefault(i, (json.loads(row["bound_labels"] or "{}").get(i, i), cause))
    total = counted(len(table.groupby(["dataset", "repeat"])), "run")
    notes = {}
    for i, (label, cause) in firsts.items():
        rows = table[pd.MultiIndex.from_frame(table[["dataset", "repeat"]]).isin(runs[i])]
        where = " at some weights" if i in rows and (rows[i] < 1).any() else ""
        notes[i] = failure_note(label, f"{where} in {len(runs[i]):,} of {total}", cause)
    return notes


def differing_settings(table: pd.DataFrame) -> list[str]:
    """The settings in which a table's rows differ."""
    return [name for name in SETTINGS if name in table and table[name].nunique(dropna=False) > 1]


def by_settings(table: pd.DataFrame) -> list[pd.DataFrame]:
    """The table's rows, split wherever a setting differs."""
    if settings := differing_settings(table):
        return [rows for _, rows in table.groupby(settings, sort=False, dropna=False)]
    return [table]


def one_study(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each run once. Rows that must not be averaged together are refused."""
    if settings := differing_settings(table):
        raise InputError(
            f"The table mixes runs that differ in {', '.join(settings)}. Split it, and show each "
            f"study on its own.{advice_on_kinds(table['kind'])}"
        )
    varies = table.groupby("dataset").nunique() > 1
    if names := _varying(varies.filter(["declared_independent"])):
        raise InputError(
            f"The table mixes runs on {listing(names)} whose rows were declared independent "
            "(groups=False) with runs whose rows were not. Keep one of the two."
        )
    if names := _varying(varies.filter(["data_sha256"])):
        raise InputError(
            f"The table mixes runs on different data under one name: {listing(names)}. Split it, "
            "or give each data set a name of its own."
        )
    copies = table.groupby(list(KEY))[["test_error", "guarantee"]]
    if names := _varying(copies.max() - copies.min() > ROUNDING):
        raise InputError(
            f"The table holds a run on {listing(names)} twice, with different figures. Keep one."
        )
    if table.duplicated(list(KEY)).any():  # the copy that is dropped may hold a warning
        merged = table.groupby(list(KEY))["warnings"].transform(_merged_warnings)
        table = table.assign(warnings=merged.array)
    return table.drop_duplicates(list(KEY), ignore_index=True)


def _merged_warnings(cells: pd.Series) -> str:
    return json.dumps(listed(cells, "warnings"), ensure_ascii=False)


def has_address(kind: str) -> bool:
    """Whether a learner's repr names a part only by its place in memory, which is reused."""
    return bool(re.search(r" at 0x[0-9a-fA-F]+", kind))


def advice_on_kinds(kinds: Iterable[str]) -> str:
    """A sentence to add to a refusal, if it may be due to such a learner."""
    if not any(map(has_address, set(kinds))):
        return ""
    return (
        " A learner that is known only by a memory address, such as one with a lambda, counts as "
        "the same only within one process, and while the values that it uses stay the same. Use "
        "a function with a name, defined at the top of a module."
    )


def _varying(varies: pd.DataFrame) -> list[str]:
    """The data sets of the rows that hold a True."""
    return list(varies.index[varies.any(axis=1)].unique("dataset"))


def _check_consistent(table: pd.DataFrame) -> None:
    if len(one_study(table)) < len(table):
        raise InputError("The file holds a run twice. Remove the repeated rows.")
    rates = table[["test_error", "guarantee"]]
    is_whole = (table["weighting"] == "uniform").sum() == len(table.groupby(["dataset", "repeat"]))
    if not is_whole or not ((rates >= 0) & (rates <= 1)).all(axis=None):
        raise InputError(f"{NOT_A_STUDY}: some of its runs are incomplete.")
