"""The paper's figures, from repeated runs."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds.datasets import label_of
from mvbounds.plots import palette
from mvbounds.plots.canvas import (
    axis,
    bars,
    escape_html,
    figure,
    guide,
    rate_axis,
    rule,
    series,
    whiskers,
)
from mvbounds.plots.palette import label

_RATIOS = (0.01, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)
_NEAR_RATIOS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2, 1.3, 1.5, 1.75, 2)


@palette.knows_own_bounds
def ratio_boxes(frame: pd.DataFrame) -> go.Figure:
    """A box per data set and weighting, on a log axis. A few runs are all drawn."""
    points = {"boxpoints": "all", "pointpos": 0} if frame["repeat"].nunique() <= 10 else {}
    traces = [
        {
            "type": "box",
            "x": _names(runs),
            "y": runs["ratio"],
            "name": f"{label(weighting)} {'vote' if weighting == 'cross_fit' else 'weights'}",
        }
        | {"marker": {"color": palette.colour(weighting), "size": 5}, **points}
        for weighting, runs in frame.groupby("weighting", sort=False)
    ]
    is_near = frame["ratio"].dropna().between(0.5, 2).all()
    marks = _NEAR_RATIOS if is_near else _RATIOS
    ticks = {"tickvals": marks, "ticktext": [f"{ratio:g}×" for ratio in marks]}
    y = axis("Test error ÷ that of uniform weights", type="log", hoverformat=".2f", **ticks)
    x = axis("Data set", type="category")
    return figure(traces, x, y, 400, boxmode="group", shapes=[rule(y=1)], showlegend=True)


@palette.knows_own_bounds
def bound_points(frame: pd.DataFrame, error: str, title: str) -> go.Figure:
    """A point per run and bound, against the column `error`, with the diagonal."""
    traces = []
    for bound, runs in frame.groupby("bound", sort=False):
        names = {"hovertext": _names(runs)} if "dataset" in runs else {}
        traces.append(series(bound, runs[error], runs["value"], "markers", opacity=0.7, **names))
    top = max(frame[error].max(), 1e-3) * 1.1
    start = frame[error].min() * 0.9
    traces.append(guide([start, top], [start, top], f"Bound = {title.lower()}"))
    return figure(traces, rate_axis(title, rangemode="normal"), rate_axis("Bound"), 400)


@palette.knows_own_bounds
def mean_bars(frame: pd.DataFrame) -> go.Figure:
    traces = [
        bars(
            quantity,
            _names(rows),
            rows["mean"],
            error_y=whiskers(rows["sd"].where(rows["runs"] > 1)),
        )
        for quantity, rows in frame.groupby("quantity", sort=False)
    ]
    x = axis("Data set", type="category")
    y = rate_axis("Mean error rate" if frame["runs"].max() > 1 else "Error rate")
    return figure(traces, x, y, 400, barmode="group")


def ours_against_published(frame: pd.DataFrame) -> go.Figure:
    traces = []
    for quantity, rows in frame.groupby("quantity", sort=False):
        where = [
            f"{name}, {label(w)} weights"
            for name, w in zip(_names(rows), rows["weighting"], strict=True)
        ]
        traces.append(series(quantity, rows["published"], rows["mean"], "markers", hovertext=where))
    span = np.array([frame["published"].min() / 1.5, 1])
    traces.append(guide(span, span, "Equal"))
    scale = {"type": "log", "dtick": 1}
    return figure(traces, rate_axis("Published mean", **scale), rate_axis("Our mean", **scale), 400)


def _names(rows: pd.DataFrame) -> list[str]:
    return escape_html(map(label_of, rows["dataset"]))
