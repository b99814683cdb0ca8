"""Which of a study's bounds and weightings are shown, and what its own are called."""

import json
from collections.abc import Iterable
from typing import Any

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.reporting.names import name_in, named_ids
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.stored.results_file import is_ready_made
from mvbounds.studies.table import bound_failures
from mvbounds.theory.bounds.catalog import BOUNDS, MAIN_BOUNDS, WHOLE_ROW_BOUNDS
from mvbounds.theory.weights.weightings import WEIGHTINGS


def stored_labels(table: pd.DataFrame) -> dict[str, list[str]]:
    """By id, every label that the runs gave a bound."""
    pairs = (
        pair for cell in table["bound_labels"].unique() for pair in json.loads(cell or "{}").items()
    )
    labels: dict[str, list[str]] = {}
    for i, name in dict.fromkeys(pairs):
        labels.setdefault(i, []).append(name)
    return labels


def own_labels(table: pd.DataFrame) -> dict[str, str]:
    """By id, the latest label of each of the study's bounds that is not built in."""
    built_in = WEIGHTINGS | BOUNDS | METHODS
    return {i: names[-1] for i, names in stored_labels(table).items() if i not in built_in}


def labels_in(table: pd.DataFrame, ids: Iterable[str]) -> dict[str, str]:
    """By id, what these bounds or methods are called in the study."""
    own = own_labels(table)
    return {i: own.get(i, name_in(None, i)) for i in ids}


def with_stored_names(frame: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The frame, which now has the labels of the study's bounds that are not built in."""
    frame.attrs["own"] = {i: {"label": label} for i, label in own_labels(table).items()}
    return frame


def study_bounds(table: pd.DataFrame, every: bool = False) -> list[str]:
    """The bounds to show of a study."""
    has_whole_rows = (table["validation_share"] > 0) | (
        is_ready_made(table) & table["margin"].notna()
    )
    whole = WHOLE_ROW_BOUNDS if has_whole_rows.any() else ()
    beyond = ("mtnd",) if many_class_sets(table) else ()
    built_in = BOUNDS if every else (*MAIN_BOUNDS, *beyond, *whole)
    return [*built_in, *(i for i in own_labels(table) if i in table and table[i].dtype == float)]


def many_class_sets(table: pd.DataFrame) -> list[str]:
    """The data sets that have more than two classes, and runs with MTND."""
    table = table.reindex(columns=["dataset", "data_classes", "mtnd", "tnd"])  # older ones lack two
    has_many = table["data_classes"].fillna(0) > 2
    is_lower = table["mtnd"] < table["tnd"] - 1e-6  # for runs that did not count their classes
    return list(table["dataset"][(has_many & table["mtnd"].notna()) | is_lower].unique())


def without_idle_votes(table: pd.DataFrame) -> pd.DataFrame:
    """With two classes, MTND's weights are TND's."""
    return table[(table["weighting"] != "mtnd") | table["dataset"].isin(many_class_sets(table))]


def held_bounds(table: pd.DataFrame) -> list[str]:
    """The bounds that at least one run has a value of."""
    return [i for i in study_bounds(table, every=True) if table[i].notna().any()]


def chosen_study_bounds(table: pd.DataFrame, given: Any) -> list[str]:
    """The ids of the bounds that a user named, or else the default ones."""
    ids, held = named_ids(given, study_bounds(table, every=True), "bound"), held_bounds(table)
    if absent := [i for i in dict.fromkeys(ids) if i not in held]:
        cause = bound_failures(table).get(absent[0]) or (
            f"No run has a value of {', '.join(absent)}, which did not apply or was not yet "
            "computed."
        )
        raise InputError(f"{cause} Choose from {', '.join(held)}.")
    return list(dict.fromkeys(ids)) or study_bounds(table)


def chosen_votes(table: pd.DataFrame, given: Any) -> list[str]:
    """The ids of the methods that a user named, or else all that the table holds."""
    held = list(table["weighting"].unique())
    return list(dict.fromkeys(named_ids(given, held, "weighting"))) or held
