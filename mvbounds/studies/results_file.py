"""A study's results file: one tidy CSV, with one row per data set, repeat and weighting."""

import io
from collections.abc import Iterable

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io import Cells, ReadOptions, Source, as_text, read_bytes, read_sheet, unguard
from mvbounds.text import listing, quoted
from mvbounds.theory import BOUNDS, WEIGHTINGS

FORMAT_VERSION = 1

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
}
_FIGURES = ["test_error", "holdout_bound", "guarantee", *BOUNDS, "g", "t", "s", "kl"]
COLUMNS = {
    "dataset": "str",
    "repeat": "int64",
    "weighting": "str",
    **dict.fromkeys(_FIGURES, "float64"),
    "n": "Int64",
    "m": "Int64",
    "effective_voters": "float64",
    **SETTINGS,
    "data_sha256": "str",
    "format_version": "int64",
}
_KEY = ["dataset", "repeat", "weighting"]
_NOT_A_STUDY = "The file is not a results file of `mvbounds study`"


def typed(frame: pd.DataFrame) -> pd.DataFrame:
    """The table's columns, in order and with their types."""
    return frame.reindex(columns=list(COLUMNS)).astype(COLUMNS)


def combine(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table, in an order that does not depend on which run ended first."""
    table = pd.concat([typed(pd.DataFrame()), *parts], ignore_index=True)
    return table.sort_values(["dataset", "repeat"], kind="stable", ignore_index=True)


def read_study(path: Source) -> pd.DataFrame:
    """Read a results file that `study` wrote, even after a spreadsheet has saved it again."""
    content = read_bytes(path)
    if content.strip() in (b"", ",".join(COLUMNS).encode()):  # stopped before its first run ended
        return combine([])
    sheet = read_sheet(io.BytesIO(content), ReadOptions(header=True))
    cells = {name.lower(): Cells(as_text(column)) for name, column in sheet.columns.items()}
    text = {name: column.spread(column.values).rename(name) for name, column in cells.items()}
    stated = {version.removesuffix(".0") for version in text.get("format_version", ())}
    versions = stated - {str(FORMAT_VERSION), ""}
    if versions:
        raise InputError(
            f"The file has the format version {listing(sorted(versions))}, but this release reads "
            f"version {FORMAT_VERSION}. Upgrade mvbounds, or use the file as it was written."
        )
    if absent := [name for name in COLUMNS if name not in text]:
        raise InputError(f"{_NOT_A_STUDY}: it lacks the columns {listing(absent)}.")
    table = pd.DataFrame({name: _parsed(text[name], kind) for name, kind in COLUMNS.items()})
    table["dataset"] = table["dataset"].map(unguard).astype("str")
    _check_consistent(table)
    return combine([table])


def _parsed(cells: pd.Series, kind: str) -> pd.Series:
    try:
        if kind == "bool":
            return cells.map(lambda cell: bool(("false", "true").index(cell.lower()))).astype(kind)
        if kind == "str":
            return cells
        numbers = cells.str.replace(",", ".").str.replace(r"\.0$", "", regex=True)
        return numbers.mask(cells == "").astype(kind)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{_NOT_A_STUDY}: its column {quoted(cells.name)} is damaged.") from error


def _check_consistent(table: pd.DataFrame) -> None:
    if unknown := sorted(set(table["weighting"]) - {*WEIGHTINGS, "cross_fit"}):
        raise InputError(f"{_NOT_A_STUDY}: it has the unknown weightings {listing(unknown)}.")
    if mixed := [name for name in SETTINGS if table[name].nunique(dropna=False) > 1]:
        raise InputError(f"The file mixes runs that differ in {listing(mixed)}. Split it.")
    if table.duplicated(_KEY).any():
        raise InputError("The file holds a run twice. Remove the repeated rows.")
    rates = table[["test_error", "guarantee"]]
    is_whole = (table["weighting"] == "uniform").sum() == len(table.groupby(_KEY[:2]))
    if not is_whole or not ((rates >= 0) & (rates <= 1)).all(axis=None):
        raise InputError(f"{_NOT_A_STUDY}: some of its runs are incomplete.")
