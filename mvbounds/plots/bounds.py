"""Bounds against test error, and what they are made of."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots import palette
from mvbounds.plots.canvas import (
    COMPACT_HEIGHT,
    Spec,
    axis,
    escape_html,
    faded,
    figure,
    rate_axis,
    whiskers,
    with_room_for_labels,
)
from mvbounds.plots.palette import COLOURS, PARTS, bars, label, series
from mvbounds.text import bound_words, percent
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.multi_class_tandem import MTND

_OUTSIDE = {"textposition": "outside", "cliponaxis": False, "constraintext": "none"}
# A figure then shrinks to its bar's width, or is hidden. So figures never run together.
_AS_WIDE_AS_THE_BAR = {"constraintext": "both", "textangle": 0}
_OVER_THE_BAR = {"x": 0, "xanchor": "left", "yanchor": "bottom", "borderpad": 0, "showarrow": False}
_GISTS = {i: bound.gist for i, bound in BOUNDS.items()}
_GISTS |= {"holdout_bound": "counts test mistakes", "test_error": "is measured, not proved"}
_PART_NAMES = {
    "empirical": "Empirical term",
    "finite_data": "Price of finite data",
    "moved_weights": "Price of moving the weights",
}


@palette.knows_own_bounds
def bounds_against_error(frame: pd.DataFrame) -> go.Figure:
    """A group of bars per weighting, from `bounds_frame`."""
    tested = frame.drop_duplicates("weighting").dropna(subset="test_error")
    traces = _test_error(tested, len(frame)) if len(tested) else []
    for bound, rows in frame.groupby("bound", sort=False):
        x = rows["weighting"].map(label)
        trace = bars(bound, x, rows["value"], offsetgroup=bound) | _values(bound, rows["value"])
        traces += _with_plain_legend(bound, trace | _AS_WIDE_AS_THE_BAR)
    highest = frame[["value", "test_high", "holdout_bound"]].max(axis=None)
    y = rate_axis("Error rate", range=[0, highest * 1.12])
    layout: Spec = {"barmode": "group", "scattermode": "group", "bargap": 0.2, "scattergap": 0.2}
    layout["uniformtext"] = {"minsize": 11, "mode": "hide"}
    height = 340 + 25 * max(0, frame["bound"].nunique() - 3)  # for the legend
    return figure(traces, axis("Weights", type="category"), y, height, **layout)


@palette.knows_own_bounds
def bounds_of_one_vote(frame: pd.DataFrame, quoted: str = "") -> go.Figure:
    """A bar for each bound and for the test error, under a few words on what it counts.

    `frame` is one weighting's `bounds_frame`. The bound `quoted` is marked as the headline's.
    """
    values = dict(zip(frame["bound"], frame["value"], strict=True))
    if pd.notna((first := frame.iloc[0])["test_error"]):
        values |= {"holdout_bound": first["holdout_bound"], "test_error": first["test_error"]}
    traces, names = [], []
    for row, (idea, value) in enumerate(values.items()):
        look = _values(idea, pd.Series([value]))
        if idea == "test_error":
            look = {"text": [percent(value)], **_OUTSIDE}
        if idea == quoted:
            look["text"] = [f"{look['text'][0]}  <i>← headline</i>"]
        bar = bars(idea, [value], [row], orientation="h", width=0.42, offset=0, hoverinfo="skip")
        traces.append(bar | look | {"textfont": {"size": 13}})
        name = f"<b>{label(idea)}</b> {_GISTS.get(idea, '')}"
        names.append({"text": name, "y": row, "font": {"size": 13}, **_OVER_THE_BAR})
    x = {"range": [0, 2.1 * np.nanmax(list(values.values()))], "visible": False}
    y = {"range": [len(values) - 0.5, -0.55], "visible": False}
    margin = dict.fromkeys("lrtb", 0)
    layout = {"barmode": "overlay", "showlegend": False, "annotations": names, "margin": margin}
    return figure(traces, x, y, max(COMPACT_HEIGHT, 38 * len(values)), **layout)


@palette.knows_own_bounds
def guarantees_against_error(frame: pd.DataFrame, title: str) -> go.Figure:
    """A row per method: its own bound in that bound's colour, and its test error."""
    frame, traces = frame.assign(name=escape_html(frame["method"])), []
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
        "line": {"color": hue, "width": [1.5 if shape else 0 for shape in shapes]},
    }
    return {"marker": marker, "text": [bound_words(value) for value in values], **_OUTSIDE}


def _with_plain_legend(idea: str, trace: Spec) -> list[Spec]:
    """The legend would otherwise copy the first bar, which may be hatched."""
    placed = {key: trace[key] for key in ("offsetgroup", "orientation") if key in trace}
    key = bars(idea, [np.nan], [np.nan], legendgroup=idea, **placed)
    if idea == MTND.id:
        key["name"] += " (beyond the paper)"
    return [key, trace | {"showlegend": False, "legendgroup": idea}]


def _test_error(rows: pd.DataFrame, n_bars: int) -> list[Spec]:
    x, error = rows["weighting"].map(label), rows["test_error"]
    interval = whiskers(rows["test_high"] - error, error - rows["test_low"])
    beside = {"offsetgroup": "test_error"}
    holdout = series("holdout_bound", x, rows["holdout_bound"], "markers", **beside)
    holdout["marker"] |= {"symbol": "line-ew", "size": 10 if n_bars > 15 else 24}
    holdout["marker"]["line"] = {"color": COLOURS["holdout_bound"], "width": 3}
    # The figure sits on an unseen bar as high as the whisker, which a bar's own text would cross.
    unseen: Spec = {"marker": {"color": "rgba(0,0,0,0)"}, "showlegend": False, "hoverinfo": "skip"}
    unseen["name"] = ""
    figures = bars("test_error", x, rows["test_high"], text=error.map(percent), **beside)
    return [
        bars("test_error", x, error, error_y=interval, **beside),
        holdout,
        figures | _OUTSIDE | _AS_WIDE_AS_THE_BAR | unseen,
    ]
