"""A study's results file: one tidy CSV, with one row per data set, repeat and weighting.

Bounds and weightings come and go without a new format: each row names those that it holds.
A new setting needs one, since an older release would otherwise resume without heeding it.
"""

import io
import json
import re
from collections.abc import Iterable

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io.formats.content import PathOrFile, read_bytes
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import as_text
from mvbounds.io.writing import unguard
from mvbounds.text import listing, quoted
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.weights.weightings import WEIGHTINGS

FORMAT_VERSION = 2

SETTINGS = {
    "n_voters": "int64",
    "kind": "str",
    "bag_fraction": "float64",
    "replace": "boolean",
    "max_depth": "Int64",
    "max_features": "str",
    "test_share": "float64",
    "labelled_share": "float64",
    "seed": "Int64",
    "delta": "float64",
    "cross_fit": "bool",
    "validation_share": "float64",
    "prior": "str",
    "own_bounds": "str",
}
# The kind of ready-made votes starts so. Their runs leave the settings of a training empty.
READY_MADE = "ready-made votes"
TRAINING_SETTINGS = (
    *("kind", "bag_fraction", "replace", "max_depth", "max_features"),
    *("test_share", "labelled_share", "seed", "validation_share"),
)
KEY = {"dataset": "str", "repeat": "int64", "weighting": "str"}
_FIGURES = ["test_error", "holdout_bound", "guarantee", *BOUNDS, "g", "t", "s", "kl"]
_LATER_SETTINGS = {"validation_share": 0.0, "prior": "", "own_bounds": ""}  # as older runs had them
_TEXTS = ["target", "groups", "warnings", "weighting_label", "bound_labels"]
_TEXTS += ["bound_failures", "versions"]
_SINCE_2 = {"data_rows": "Int64", "noise": "float64", "baseline_error": "float64"}
# These are empty in runs that did not record them.
_LATER_FACTS = {"declared_independent": "boolean", "data_classes": "Int64", "train_rows": "Int64"}
_SINCE_2 |= _LATER_FACTS
_SINCE_2 |= dict.fromkeys(_TEXTS, "str")
COLUMNS = KEY | dict.fromkeys(_FIGURES, "float64")
COLUMNS |= {"n": "Int64", "m": "Int64", "effective_voters": "float64", **SETTINGS}
COLUMNS |= {"data_sha256": "str", "format_version": "int64", **_SINCE_2}
_FIRST_WEIGHTINGS = ("uniform", "fo", "tnd", "cctnd", "dis", "best")
_OLD_FAILURE = " counts as vacuous. Its formula"
_HEADER = rb'"?dataset"?,"?repeat"?,"?weighting"?,'
EARLIER_MIXED = "mixed before 1.3"
NOT_A_STUDY = "The file is not a results file of `mvbounds study`"


def combine(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One typed table, in an order that does not depend on which run ended first."""
    table = pd.concat([pd.DataFrame(columns=list(COLUMNS)), *parts]).astype(COLUMNS)
    table = table.fillna(dict.fromkeys(table.select_dtypes("str"), "") | _LATER_SETTINGS)
    table["validation_share"] = table["validation_share"].mask(is_ready_made(table))
    return table.sort_values(["dataset", "repeat"], kind="stable", ignore_index=True)


def is_ready_made(table: pd.DataFrame) -> pd.Series:
    """For each row, whether it comes from votes alone, with no record of their training."""
    return table["kind"].str.startswith(READY_MADE)


def results_in(path: PathOrFile) -> pd.DataFrame:
    """The rows of a file of either format, with today's columns."""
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
    optional = {*BOUNDS, *_LATER_SETTINGS, *_LATER_FACTS, "bound_failures"}
    optional.update(() if "2" in stated else _SINCE_2)
    if absent := [name for name in COLUMNS if name not in text and name not in optional]:
        raise InputError(f"{NOT_A_STUDY}: it lacks the columns {listing(absent)}.")
    listed(text.get("warnings", ()), "warnings")
    bounds = listed(text.get("bound_labels", ()), "bound_labels")
    text = {next((i for i in bounds if i.lower() == name), name): text[name] for name in text}
    kinds = dict.fromkeys(bounds, "float64") | COLUMNS
    table = pd.DataFrame({name: _parsed(text[name], kinds.get(name, "str")) for name in text})
    table = _with_failures_apart(_with_kinds_told_apart(combine([table])))
    for cell in table["bound_failures"].unique():
        failures_in(cell)
    if (table[["replace", "seed"]].isna().any(axis=1) & ~is_ready_made(table)).any():
        raise InputError(f"{NOT_A_STUDY}: its column “replace” or “seed” is damaged.")
    return table


def failures_in(cell: str) -> dict[str, str]:
    """By id, why users' bounds have no value in a row."""
    try:
        return {i: str(cause) for i, cause in json.loads(cell or "{}").items()}
    except (ValueError, AttributeError) as error:
        raise InputError(f"{NOT_A_STUDY}: its column “bound_failures” is damaged.") from error


def _with_kinds_told_apart(table: pd.DataFrame) -> pd.DataFrame:
    """Nearest neighbours once kept their whole bag, so those runs are of another kind of voter."""
    is_earlier = table["versions"].str.match(r"$|mvbounds==(0|1\.[012])\.")
    table.loc[is_earlier & (table["kind"] == "mixed"), "kind"] = EARLIER_MIXED
    return table


def _with_failures_apart(table: pd.DataFrame) -> pd.DataFrame:
    """Up to release 1.2, the failure of a user's bound stood among the warnings about the run."""
    for row in table.index[table["warnings"].str.contains(_OLD_FAILURE, regex=False)]:
        said, failures = listed([str(table.at[row, "warnings"])], "warnings"), {}
        labels = json.loads(str(table.at[row, "bound_labels"]) or "{}")
        ids = {str(label): i for i, label in labels.items()} if isinstance(labels, dict) else {}
        for warning in said:
            label, found, cause = warning.partition(_OLD_FAILURE)
            if found and label in ids:
                failures[ids[label]] = f"Its formula{cause}"
        kept = [warning for warning in said if _OLD_FAILURE not in warning]
        table.at[row, "warnings"] = json.dumps(kept, ensure_ascii=False)
        table.at[row, "bound_failures"] = json.dumps(failures, ensure_ascii=False)
    return table


def whole_runs(table: pd.DataFrame) -> set[tuple[str, int]]:
    """The data set and repeat of each run that has all of its rows.

    A run has a row for each weighting whose bound applied to it, which its first row tells. A
    run that lacks the margin bound is from release 1.0, and had fewer weightings too.
    """
    held = table.groupby(["dataset", "repeat"])["weighting"].agg(set).to_dict()
    whole = set()
    for row in table[table["weighting"] == "uniform"].to_dict("records"):
        is_recent = "margin" in listed([row["bound_labels"]], "bound_labels")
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


def listed(cells: Iterable[str], column: str) -> list[str]:
    """The distinct items of the JSON lists, or keys of the JSON objects, in a column."""
    try:
        items = (item for cell in dict.fromkeys(cells) for item in json.loads(cell or "[]"))
        return list(dict.fromkeys(map(str, items)))
    except (ValueError, TypeError) as error:
        raise InputError(f"{NOT_A_STUDY}: its column {quoted(column)} is damaged.") from error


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
        raise InputError(f"{NOT_A_STUDY}: its column {quoted(cells.name)} is damaged.") from error
