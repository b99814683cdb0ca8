"""Summaries of a study's table: the paper's figures as tidy frames."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from mvbounds.reporting.study_names import with_stored_names
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.studies.published import PUBLISHED_RUNS, QUANTITIES, match_published, published_frame
from mvbounds.studies.several import Studies

_RUN = ["dataset", "repeat"]


def side_by_side(studies: Studies, view: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
    """Each study's own frame, joined by data set under a column `study`."""
    whole = pd.concat(studies.values())
    parts = [view(t.reindex(columns=whole.columns)).assign(study=n) for n, t in studies.items()]
    frame = pd.concat(parts).sort_values("dataset", kind="stable", ignore_index=True)
    return with_stored_names(frame, whole)


def ratios_frame(table: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    """Each run's test error as a ratio to that of uniform weights.

    Two errors of zero are a ratio of 1. If only one is zero, no log axis can hold the ratio, so it
    is NaN, and `off_axis` says whether the method did "better" or "worse".
    """
    uniform = table[table["weighting"] == "uniform"][[*_RUN, "test_error"]]
    chosen = table[table["weighting"].isin(set(methods) - {"uniform"})]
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
    """Each method's mean test error and mean guarantee, per data set."""
    long = _melt(table, ["test_error", "guarantee"])
    return _summarise(long, ["dataset", "weighting", "quantity"])


def comparison_frame(table: pd.DataFrame) -> pd.DataFrame:
    """Our means beside the published ones: empty unless data and settings are the paper's.

    `z` is the difference in standard errors of the difference between the two means.
    """
    names, _ = match_published(table)
    published, rows = published_frame(names), table[table["dataset"].isin(names)]
    long = _melt(rows, QUANTITIES).dropna()
    published = published.astype({"published": float, "published_sd": float})
    frame = published.merge(_summarise(long, ["dataset", "weighting", "quantity"]))
    ours = frame["sd"].where(frame["runs"] >= 5, frame["published_sd"])  # too few for their own
    error = np.sqrt(ours**2 / frame["runs"] + frame["published_sd"] ** 2 / PUBLISHED_RUNS)
    difference = frame["mean"] - frame["published"]
    return frame.assign(z=(difference / error).mask(difference == 0, 0.0))


def _values(table: pd.DataFrame, weighting: str, columns: Sequence[str]) -> pd.DataFrame:
    """One row per run and column at these weights, and the cross-fit vote's guarantees."""
    rows = table[table["weighting"] == weighting]
    others = [(i, table[table["weighting"] == i], "guarantee") for i in METHODS]
    parts = [(i, rows, i) for i in columns if pd.api.types.is_float_dtype(table[i])]
    long = pd.concat(
        runs[[*_RUN, "test_error"]].assign(bound=bound, value=runs[column])
        for bound, runs, column in [*parts, *others]
    )
    return long.dropna().reset_index(drop=True)


def _melt(table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    keys = ["dataset", "weighting"]
    return table[[*keys, *columns]].melt(keys, var_name="quantity")


def _summarise(long: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    figures = long.groupby(by, sort=False)["value"].agg(mean="mean", sd="std", runs="count")
    return figures.fillna({"sd": 0.0}).reset_index()
