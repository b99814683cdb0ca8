"""Bounds against test error, and what they are made of."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots.canvas import Spec, axis, bars, figure, rate_axis, series, whiskers
from mvbounds.plots.palette import COLOURS, PARTS, faded, label
from mvbounds.text import bound_words, percent

_OUTSIDE = {"textposition": "outside", "cliponaxis": False, "constraintext": "none"}
_PART_NAMES = {
    "empirical": "Empirical term",
    "finite_data": "Price of finite data",
    "moved_weights": "Price of moving from uniform",
}


def bounds_against_error(frame: pd.DataFrame) -> go.Figure:
    """A group of bars per weighting, from `bounds_frame`."""
    tested = frame.drop_duplicates("weighting").dropna(subset="test_error")
    crowded = len(frame) > 15
    traces = _test_error(tested, crowded) if len(tested) else []
    for bound, rows in frame.groupby("bound", sort=False):
        x = rows["weighting"].map(label)
        trace = bars(bound, x, rows["value"], offsetgroup=bound) | _values(
            [bound] * len(rows), rows
        )
        traces += _with_plain_legend(bound, trace | ({"textangle": -90} if crowded else {}))
    y = rate_axis("Error rate", range=[0, frame["value"].max() * (1.25 if crowded else 1.12)])
    layout = {"barmode": "group", "scattermode": "group", "bargap": 0.2, "scattergap": 0.2}
    return figure(traces, axis("Weights", type="category"), y, 380, **layout)


def guarantees_against_error(frame: pd.DataFrame, names: Sequence[str], title: str) -> go.Figure:
    """A row per vote: its own bound in that bound's colour, and its test error."""
    names = list(names)
    lying = {"orientation": "h", "showlegend": False}
    bounds = {"type": "bar", "x": frame["value"], "y": names, "name": "Bound", **lying}
    traces = [bounds | _values(frame["bound"], frame)]
    if frame["test_error"].notna().any():
        texts = [percent(error) for error in frame["test_error"]]
        traces.append(
            bars("test_error", frame["test_error"], names, orientation="h", text=texts, **_OUTSIDE)
        )
    x = rate_axis("Error rate", range=[0, frame[["value", "test_error"]].max(axis=None) * 1.2])
    y = axis(title, type="category", autorange="reversed")
    return figure(traces, x, y, 110 + 56 * len(frame), barmode="group", showlegend=True)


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
    return figure(traces, x, y, 130 + 42 * len(frame), barmode="stack", annotations=totals)


def _values(ideas: Sequence[str], rows: pd.DataFrame) -> Spec:
    """A vacuous bar is hollow and hatched, and says so."""
    colours = [COLOURS[idea] for idea in ideas]
    vacuous = (rows["value"] >= 1).tolist()
    marker = {
        "color": [
            faded(c, 0.12) if empty else c for c, empty in zip(colours, vacuous, strict=True)
        ],
        "pattern": {
            "shape": ["/" if empty else "" for empty in vacuous],
            "fillmode": "overlay",
            "fgcolor": colours,
            "solidity": 0.15,
        },
    }
    return {"marker": marker, "text": [bound_words(value) for value in rows["value"]], **_OUTSIDE}


def _with_plain_legend(idea: str, trace: Spec) -> list[Spec]:
    """The legend would otherwise copy the first bar, which may be hatched."""
    key = bars(idea, [None], [None], offsetgroup=idea, legendgroup=idea)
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
