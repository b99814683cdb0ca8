"""A study's results file: one tidy CSV, with one row per data set, repeat and weighting.

Bounds and weightings come and go without a new format: each row names those that it holds.
A new setting needs one, since an older release would otherwise resume without heeding it.
"""

import io
import json
import re
import warnings
from collections.abc import Iterable

import pandas as pd

from mvbounds.exceptions import GuaranteeWarning, InputError, own_errors
from mvbounds.io.formats.content import PathOrFile, read_bytes
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import as_text
from mvbounds.io.writing import unguard
from mvbounds.text import listing, quoted
from mvbounds.theory.bounds.catalog import BOUNDS, QUOTED_BOUNDS
from mvbounds.theory.weights.weightings import WEIGHTINGS

FORMAT_VERSION = 2

SETTINGS = {
    "n_voters": "int64",
    "kind": "str",
    "bag_fraction": "float64",
    "replace": "bool",
    "max_depth": "Int64",
    "max_features": "str",
    "test_share": "float64",
    "labelled_share": "float64",
    "seed": "int64",
    "delta": "float64",
    "cross_fit": "bool",
    "validation_share": "float64",
    "prior": "str",
    "own_bounds": "str",
}
_KEY = {"dataset": "str", "repeat": "int64", "weighting": "str"}
_FIGURES = ["test_error", "holdout_bound", "guarantee", *BOUNDS, "g", "t", "s", "kl"]
_LATER_SETTINGS = {"validation_share": 0.0, "prior": "", "own_bounds": ""}  # as older runs had them
_TEXTS = ["target", "groups", "warnings", "weighting_label", "bound_labels", "versions"]
_SINCE_2 = {"data_rows": "Int64", "noise": "float64", "baseline_error": "float64"}
# These are empty in runs that did not record them.
_LATER_FACTS = {"declared_independent": "boolean", "data_classes": "Int64", "train_rows": "Int64"}
_SINCE_2 |= _LATER_FACTS
_SINCE_2 |= dict.fromkeys(_TEXTS, "str")
COLUMNS = _KEY | dict.fromkeys(_FIGURES, "float64")
COLUMNS |= {"n": "Int64", "m": "Int64", "effective_voters": "float64", **SETTINGS}
COLUMNS |= {"data_sha256": "str", "format_version": "int64", **_SINCE_2}
_FIRST_WEIGHTINGS = ("uniform", "fo", "tnd", "cctnd", "dis", "best")
_ROUNDING = 1e-6  # by which a spreadsheet may have moved a figure
_HEADER = rb'"?dataset"?,"?repeat"?,"?weighting"?,'
_NOT_A_STUDY = "The file is not a results file of `mvbounds study`"


def combine(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One typed table, in an order that does not depend on which run ended first."""
    table = pd.concat([pd.DataFrame(columns=list(COLUMNS)), *parts]).astype(COLUMNS)
    table = table.fillna(dict.fromkeys(table.select_dtypes("str"), "") | _LATER_SETTINGS)
    return table.sort_values(["dataset", "repeat"], kind="stable", ignore_index=True)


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
    content = _without_cut_line(read_bytes(path))
    if not content.strip() or re.fullmatch(_HEADER + rb'[\w,"]*\s*', content):
        return combine([])  # stopped before its first run ended
    sheet = read_sheet(io.BytesIO(content), ReadOptions(header=True))
    cells = {name.lower(): Cells(as_text(column)) for name, column in sheet.columns.items()}
    text = {name: column.spread(column.values).rename(name) for name, column in cells.items()}
    stated = {version.removesuffix(".0") for version in text.get("format_version", ())}
    if later := stated - {"1", "2", ""}:
        raise InputError(
            f"The file has the format version {listing(sorted(later))}, but this release reads "
            f"up to {FORMAT_VERSION}. Upgrade mvbounds, or use the file as it was written."
        )
    optional = {*BOUNDS, *_LATER_SETTINGS, *_LATER_FACTS}
    optional.update(() if "2" in stated else _SINCE_2)
    if absent := [name for name in COLUMNS if name not in text and name not in optional]:
        raise InputError(f"{_NOT_A_STUDY}: it lacks the columns {listing(absent)}.")
    _listed(text.get("warnings", ()), "warnings")
    bounds = _listed(text.get("bound_labels", ()), "bound_labels")
    text = {next((i for i in bounds if i.lower() == name), name): text[name] for name in text}
    kinds = dict.fromkeys(bounds, "float64") | COLUMNS
    table = pd.DataFrame({name: _parsed(text[name], kinds.get(name, "str")) for name in text})
    table = combine([table])
    for part in by_settings(table) if several else [table]:
        _check_consistent(part)
    return table


def study_warnings(table: pd.DataFrame) -> list[str]:
    """Every warning of every run, once, after its data set's name."""
    found = {
        name: _listed(cells, "warnings") for name, cells in table.groupby("dataset")["warnings"]
    }
    every = (f"{quoted(name)}: {warning}" for name in found for warning in found[name])
    return list(dict.fromkeys(every))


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
            f"study on its own.{advice_on_kinds(table.get('kind', ()))}"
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
    copies = table.groupby(list(_KEY))[["test_error", "guarantee"]]
    if names := _varying(copies.max() - copies.min() > _ROUNDING):
        raise InputError(
            f"The table holds a run on {listing(names)} twice, with different figures. Keep one."
        )
    if table.duplicated(list(_KEY)).any():  # the copy that is dropped may hold a warning
        merged = table.groupby(list(_KEY))["warnings"].transform(_merged_warnings)
        table = table.assign(warnings=merged.array)
    return table.drop_duplicates(list(_KEY), ignore_index=True)


def _merged_warnings(cells: pd.Series) -> str:
    return json.dumps(_listed(cells, "warnings"), ensure_ascii=False)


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


def whole_runs(table: pd.DataFrame) -> set[tuple[str, int]]:
    """The data set and repeat of each run that has all of its rows.

    A run has a row for each weighting whose bound applied to it, which its first row tells. A
    run that lacks some of release 1.1's bounds is older still, and had fewer weightings too.
    """
    held = table.groupby(["dataset", "repeat"])["weighting"].agg(set).to_dict()
    whole = set()
    for row in table[table["weighting"] == "uniform"].to_dict("records"):
        is_recent = set(QUOTED_BOUNDS) <= set(_listed([row["bound_labels"]], "bound_labels"))
        known = WEIGHTINGS if is_recent else _FIRST_WEIGHTINGS
        bounds = {i: WEIGHTINGS[i].bound for i in known if i != "prior" or row["prior"]}
        bounds |= {i: i for i in row["own_bounds"].split()}
        due = {i for i, bound in bounds.items() if pd.notna(row.get(bound))}
        due |= {"cross_fit"} if row["cross_fit"] else set()
        if due <= held[run := (row["dataset"], row["repeat"])]:
            whole.add(run)
    return whole


def _without_cut_line(content: bytes) -> bytes:
    """Leave out a last line that was cut short: half a number would read as another number.

    One that lacks only its line break has all of its cells, and ends as the line before it does.
    """
    if content.endswith(b"\n") or b"\n" not in content or not re.match(_HEADER, content):
        return content
    lines = content.rsplit(b"\n", 2)[-2:]
    counts = {re.sub(rb'"[^"]*"', b"", line).count(b",") for line in lines}
    endings = {line.rstrip().rpartition(b",")[2] for line in lines}
    return content if len(counts) == len(endings) == 1 else content.removesuffix(lines[-1])


def _listed(cells: Iterable[str], column: str) -> list[str]:
    """The distinct items of the JSON lists, or keys of the JSON objects, in a column."""
    try:
        items = (item for cell in dict.fromkeys(cells) for item in json.loads(cell or "[]"))
        return list(dict.fromkeys(map(str, items)))
    except (ValueError, TypeError) as error:
        raise InputError(f"{_NOT_A_STUDY}: its column {quoted(column)} is damaged.") from error


def _parsed(cells: pd.Series, kind: str) -> pd.Series:
    try:
        if kind == "bool":
            return cells.map(lambda cell: bool(("false", "true").index(cell.lower()))).astype(kind)
        if kind == "boolean":
            return _parsed(cells[cells != ""], "bool").astype(kind).reindex(cells.index)
        if kind == "str":
            return cells.map(unguard).astype(kind)
        numbers = cells.str.replace(",", ".").str.replace(r"\.0$", "", regex=True)
        return numbers.mask(cells == "").astype(kind)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{_NOT_A_STUDY}: its column {quoted(cells.name)} is damaged.") from error


def _check_consistent(table: pd.DataFrame) -> None:
    if len(one_study(table)) < len(table):
        raise InputError("The file holds a run twice. Remove the repeated rows.")
    rates = table[["test_error", "guarantee"]]
    is_whole = (table["weighting"] == "uniform").sum() == len(table.groupby(["dataset", "repeat"]))
    if not is_whole or not ((rates >= 0) & (rates <= 1)).all(axis=None):
        raise InputError(f"{_NOT_A_STUDY}: some of its runs are incomplete.")
