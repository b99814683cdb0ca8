"""Summaries of a study's table: the paper's figures as tidy frames."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.datasets import load_dataset
from mvbounds.exceptions import InputError
from mvbounds.reporting.names import with_stored_names
from mvbounds.runs import Settings
from mvbounds.studies import PUBLISHED_RUNS, QUANTITIES, Plan, published_frame

_RUN = ["dataset", "repeat"]


def check_study(table: Any) -> None:
    if not isinstance(table, pd.DataFrame) or "bound_labels" not in table or table.empty:
        raise InputError("Give a table from mvbounds.study or read_study, with at least one run.")


def ratios_frame(table: pd.DataFrame, weightings: Sequence[str]) -> pd.DataFrame:
    """Each run's test error as a ratio to that of uniform weights.

    Two errors of zero are a ratio of 1. If only one is zero, no log axis can hold the ratio, so it
    is NaN, and `off_axis` says whether the weighting did "better" or "worse".
    """
    uniform = table[table["weighting"] == "uniform"][[*_RUN, "test_error"]]
    chosen = table[table["weighting"].isin(set(weightings) - {"uniform"})]
    frame = chosen[[*_RUN, "weighting", "test_error"]].merge(
        uniform.rename(columns={"test_error": "uniform_test_error"}), on=_RUN
    )
    ours, base = frame["test_error"], frame["uniform_test_error"]
    frame["ratio"] = (ours.where(ours > 0) / base.where(base > 0)).mask(ours == base, 1.0)
    frame["off_axis"] = np.where(frame["ratio"].notna(), "", np.where(ours > 0, "worse", "better"))
    return with_stored_names(frame, table)


def points_frame(table: pd.DataFrame, weighting: str, bounds: Sequence[str]) -> pd.DataFrame:
    """One row per run and bound, beside its vote's test error. The cross-fit vote is among them."""
    points = _values(table, weighting, bounds)
    return with_stored_names(
        points.assign(below_test_error=points["value"] < points["test_error"]), table
    )


def means_frame(table: pd.DataFrame, weighting: str, bounds: Sequence[str]) -> pd.DataFrame:
    """The mean and spread of the test error and of each bound, and its vacuous runs."""
    long = _values(table, weighting, ["test_error", *bounds]).rename(columns={"bound": "quantity"})
    long["vacuous"] = (long["value"] >= 1) & (long["quantity"] != "test_error")
    by = ["dataset", "quantity"]
    vacuous = long.groupby(by, as_index=False)["vacuous"].sum()
    return with_stored_names(_summarise(long, by).merge(vacuous), table)


def guarantees_frame(table: pd.DataFrame) -> pd.DataFrame:
    """Each weighting's mean test error and mean guarantee, per data set."""
    long = _melt(table, ["test_error", "guarantee"])
    return _summarise(long, ["dataset", "weighting", "quantity"])


def comparison_frame(table: pd.DataFrame) -> pd.DataFrame:
    """Our means beside the published ones: empty unless data and settings are the paper's.

    `z` is the difference in standard errors of the difference between the two means.
    """
    paper = Plan(Settings()).columns()
    del paper["seed"], paper["cross_fit"], paper["own_bounds"]
    published = published_frame()
    rows = table[table["dataset"].isin(published["dataset"])]
    stored = rows.iloc[:1].replace({"max_features": {"sqrt": ""}}).to_dict("records")
    if any(row[name] != value for row in stored for name, value in paper.items()):
        rows = rows.iloc[:0]
    rows = rows[rows["data_sha256"] == rows["dataset"].map(_bundled_digest).astype("str")]
    long = _melt(rows, QUANTITIES).dropna()
    frame = published.merge(_summarise(long, ["dataset", "weighting", "quantity"]))
    ours = frame["sd"].where(frame["runs"] >= 5, frame["published_sd"])  # too few for their own
    error = np.sqrt(ours**2 / frame["runs"] + frame["published_sd"] ** 2 / PUBLISHED_RUNS)
    return frame.assign(z=(frame["mean"] - frame["published"]) / error)


def _values(table: pd.DataFrame, weighting: str, columns: Sequence[str]) -> pd.DataFrame:
    """One row per run and column at these weights, and the cross-fit vote's guarantees."""
    rows, crossed = (table[table["weighting"] == vote] for vote in (weighting, "cross_fit"))
    parts = [(i, rows, i) for i in columns if pd.api.types.is_float_dtype(table[i])]
    long = pd.concat(
        runs[[*_RUN, "test_error"]].assign(bound=bound, value=runs[column])
        for bound, runs, column in [*parts, ("cross_fit", crossed, "guarantee")]
    )
    return long.dropna().reset_index(drop=True)


def _melt(table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    keys = ["dataset", "weighting"]
    return table[[*keys, *columns]].melt(keys, var_name="quantity")


def _summarise(long: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    figures = long.groupby(by, sort=False)["value"].agg(mean="mean", sd="std", runs="count")
    return figures.fillna({"sd": 0.0}).reset_index()


@cache
def _bundled_digest(name: str) -> str:
    return load_dataset(name).digest
