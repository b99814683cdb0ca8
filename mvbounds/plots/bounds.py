"""Bounds against test error, and what they are made of."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots import palette
from mvbounds.plots.canvas import (
    Spec,
    axis,
    bars,
    escape_html,
    figure,
    rate_axis,
    series,
    whiskers,
    with_room_for_labels,
)
from mvbounds.plots.palette import COLOURS, PARTS, faded, label
from mvbounds.text import bound_words, percent

_OUTSIDE = {"textposition": "outside", "cliponaxis": False, "constraintext": "none"}
_PART_NAMES = {
    "empirical": "Empirical term",
    "finite_data": "Price of finite data",
    "moved_weights": "Price of moving the weights",
}


@palette.knows_own_bounds
def bounds_against_error(frame: pd.DataFrame) -> go.Figure:
    """A group of bars per weighting, from `bounds_frame`."""
    tested = frame.drop_duplicates("weighting").dropna(subset="test_error")
    crowded = len(frame) > 15  # the figures would collide, so a table gives them
    traces = _test_error(tested, crowded) if len(tested) else []
    for bound, rows in frame.groupby("bound", sort=False):
        x = rows["weighting"].map(label)
        trace = bars(bound, x, rows["value"], offsetgroup=bound) | _values(bound, rows["value"])
        traces += _with_plain_legend(bound, trace | ({"textposition": "none"} if crowded else {}))
    highest = frame[["value", "test_high", "holdout_bound"]].max(axis=None)
    y = rate_axis("Error rate", range=[0, highest * 1.12])
    layout = {"barmode": "group", "scattermode": "group", "bargap": 0.2, "scattergap": 0.2}
    height = 340 + 25 * max(0, frame["bound"].nunique() - 3)  # for the legend
    return figure(traces, axis("Weights", type="category"), y, height, **layout)


@palette.knows_own_bounds
def guarantees_against_error(frame: pd.DataFrame, names: Sequence[str], title: str) -> go.Figure:
    """A row per vote: its own bound in that bound's colour, and its test error."""
    frame, traces = frame.assign(name=escape_html(names)), []
    for bound, rows in frame.groupby("bound", sort=False):
        trace = bars(bound, rows["value"], rows["name"], orientation="h", offsetgroup="bound")
        traces += _with_plain_legend(bound, trace | _values(bound, rows["value"]))
    if (errors := frame["test_error"]).notna().any():
        look = {"orientation": "h", "offsetgroup": "test_error", **_OUTSIDE}
        traces.append(bars("test_error", errors, frame["name"], text=errors.map(percent), **look))
    x = rate_axis("Error rate", range=[0, frame[["value", "test_error"]].max(axis=None) * 1.2])
    y = axis(title, type="category", autorange="reversed", categoryarray=list(frame["name"]))
    return with_room_for_labels(
        figure(traces, x, y, 110 + 56 * len(frame), barmode="group", showlegend=True)
    )


@palette.knows_own_bounds
def parts_of_bounds(frame: pd.DataFrame) -> go.Figure:
    """A stacked bar per bound, from `parts_frame`."""
    names = frame["bound"].map(label)
    traces: list[Spec] = [
        {"type": "bar", "orientation": "h", "x": frame[part], "y": names, "name": name}
        | {"marker": {"color": PARTS[part]}}
        for part, name in _PART_NAMES.items()
    ]
    totals = [
        {
            "x": value,
            "y": name,
            "text": bound_words(value),
            "showarrow": False,
            "xanchor": "left",
            "xshift": 4,
        }
        for name, value in zip(names, frame["value"], strict=True)
    ]
    x = rate_axis("Error rate", range=[0, frame["value"].max() * 1.18])
    y = axis("Bound", type="category", autorange="reversed")
    return with_room_for_labels(
        figure(traces, x, y, 130 + 42 * len(frame), barmode="stack", annotations=totals)
    )


def _values(idea: str, values: pd.Series) -> Spec:
    """A vacuous bar is pale, outlined and hatched, and says so."""
    hue = palette.colour(idea)
    shapes = ["/" if value >= 1 else "" for value in values]
    marker = {
        "color": [faded(hue, 0.3) if shape else hue for shape in shapes],
        "pattern": {"shape": shapes, "fillmode": "overlay", "fgcolor": hue, "fgopacity": 1},
        "line": {"color": hue, "width": [1.5 * bool(shape) for shape in shapes]},
    }
    return {"marker": marker, "text": [bound_words(value) for value in values], **_OUTSIDE}


def _with_plain_legend(idea: str, trace: Spec) -> list[Spec]:
    """The legend would otherwise copy the first bar, which may be hatched."""
    placed = {key: trace[key] for key in ("offsetgroup", "orientation") if key in trace}
    key = bars(idea, [np.nan], [np.nan], legendgroup=idea, **placed)
    return [key, trace | {"showlegend": False, "legendgroup": idea}]


def _test_error(rows: pd.DataFrame, crowded: bool) -> list[Spec]:
    x, error = rows["weighting"].map(label), rows["test_error"]
    interval = whiskers(rows["test_high"] - error, error - rows["test_low"])
    beside = {"offsetgroup": "test_error"}
    holdout = series("holdout", x, rows["holdout_bound"], "markers", **beside)
    holdout["marker"] |= {"symbol": "line-ew", "size": 10 if crowded else 24}
    holdout["marker"]["line"] = {"color": COLOURS["holdout"], "width": 3}
    traces = [bars("test_error", x, error, error_y=interval, **beside), holdout]
    if not crowded:  # the figure sits above the whisker, where a bar's own text would cross it
        figures = {"text": [percent(e) for e in error], "textposition": "top center"}
        unseen = {"marker": {"opacity": 0, "size": 6}, "showlegend": False, "hoverinfo": "skip"}
        traces.append(
            series("test_error", x, rows["test_high"], "markers+text", **beside) | figures | unseen
        )
    return traces
