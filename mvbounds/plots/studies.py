"""The paper's figures, from repeated runs."""

import html
import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds.datasets.catalog import label_of
from mvbounds.plots import palette
from mvbounds.plots.canvas import (
    NEUTRAL,
    Spec,
    axis,
    dotted_line,
    escape_html,
    figure,
    guide,
    legend_key,
    rate_axis,
    whiskers,
)
from mvbounds.plots.palette import bars, label, series
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.text import shortened

_LOG_FROM = 20  # a figure this many times smaller than another would vanish on a linear axis
_MOST_UPRIGHT = 4  # more names than this go down the side
_NAME_SIGNS, _UPRIGHT_SIGNS = 20, 40  # in a line of one name, and across a phone
_NAME_LINE = 18  # in pixels
_STUDY_MARKERS = ("circle", "x-thin-open", "square-open", "triangle-up", "diamond-open", "star")
_RATIOS = (0.01, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)
_NEAR_RATIOS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.2, 1.3, 1.5, 1.75, 2, 2.5, 3)


@palette.knows_own_bounds
def ratio_boxes(frame: pd.DataFrame, most_upright: int = _MOST_UPRIGHT) -> go.Figure:
    """A box per data set and method, on a log axis. A few runs are all drawn."""
    points = {"boxpoints": "all", "pointpos": 0} if frame["repeat"].nunique() <= 10 else {}
    traces = [
        {
            "type": "box",
            "x": _names(runs),
            "y": runs["ratio"],
            "name": f"{label(method)} {'vote' if method in METHODS else 'weights'}",
        }
        | {"marker": {"color": palette.colour(method), "size": 5}, **points}
        for method, runs in frame.groupby("weighting", sort=False)
    ]
    is_near = frame["ratio"].dropna().between(0.5, 3).all()
    marks = _spaced(_NEAR_RATIOS if is_near else _RATIOS, frame["ratio"])
    ticks = {"tickvals": marks, "ticktext": [f"{ratio:g}×" for ratio in marks]}
    y = axis("Test error ÷<br>that of uniform weights", type="log", hoverformat=".2f", **ticks)
    return _by_data_set(
        frame, traces, y, most_upright, boxmode="group", shapes=[dotted_line(y=1)], showlegend=True
    )


@palette.knows_own_bounds
def bound_points(frame: pd.DataFrame) -> go.Figure:
    """A point per run and bound, against its test error, with the diagonal."""
    traces, studies = [], _studies(frame)
    order = list(studies.unique())
    for (bound, study), runs in frame.groupby([frame["bound"], studies], sort=False):
        place = (bound, runs["test_error"], runs["value"])
        trace = series(*place, "markers", opacity=0.7, hovertext=_names(runs))
        if len(order) > 1:
            trace["name"] += f", {escape_html([study])[0]}"
            trace["marker"]["symbol"] = _STUDY_MARKERS[order.index(study) % len(_STUDY_MARKERS)]
            trace |= {"showlegend": False, "legendgroup": bound}
        traces.append(trace)
    if len(order) > 1:
        traces += _keys(list(frame["bound"].unique()), order)
    errors, is_log = frame["test_error"], _needs_log(frame["value"], frame["dataset"])
    least = errors[errors > 0].min() if is_log else errors.min()
    span = [least * 0.9, max(errors.max(), 1e-3) * 1.1]
    traces.append(guide(span, span, "Bound = test error"))
    if is_log:
        x, y = _log_rates("Test error", errors), _log_rates("Bound", frame["value"])
    else:
        x, y = rate_axis("Test error", rangemode="normal"), rate_axis("Bound")
    return figure(traces, x, y, 400)


@palette.knows_own_bounds
def mean_bars(frame: pd.DataFrame, most_upright: int = _MOST_UPRIGHT) -> go.Figure:
    """Bars, or points on a log axis, where a bar would have no foot to stand on."""
    is_log = _needs_log(frame["mean"], frame["dataset"])
    traces = []
    for quantity, rows in frame.groupby("quantity", sort=False):
        spread = whiskers(rows["sd"].where(rows["runs"] > 1))
        place = (quantity, _names(rows), rows["mean"])
        if is_log:
            traces.append(series(*place, "markers", error_y=spread | {"width": 0}))
        else:
            traces.append(bars(*place, error_y=spread))
    title = "Mean error rate" if frame["runs"].max() > 1 else "Error rate"
    y = _log_rates(title, frame["mean"]) if is_log else rate_axis(title)
    return _by_data_set(
        frame, traces, y, most_upright, barmode="group", scattermode="group", scattergap=0.3
    )


def ours_against_published(frame: pd.DataFrame) -> go.Figure:
    traces = []
    for quantity, rows in frame.groupby("quantity", sort=False):
        where = [
            f"{name}, {label(w)} weights"
            for name, w in zip(_names(rows), rows["weighting"], strict=True)
        ]
        traces.append(series(quantity, rows["published"], rows["mean"], "markers", hovertext=where))
    span = np.array([frame["published"][frame["published"] > 0].min() / 1.5, 1])
    traces.append(guide(span, span, "Equal"))
    scale = {"type": "log", "dtick": "D2" if span[0] > 0.01 else 1}  # D2 marks 2 and 5 too
    return figure(traces, rate_axis("Published mean", **scale), rate_axis("Our mean", **scale), 400)


def _by_data_set(
    frame: pd.DataFrame, traces: list[Spec], values: Spec, most_upright: int, **layout: Any
) -> go.Figure:
    """A group of marks for each data set and study. They lie down if their names would touch."""
    groups = list(dict.fromkeys(_names(frame)))
    names = axis("", type="category", categoryorder="array", categoryarray=groups)
    lines = [html.unescape(group).split("<br>") for group in groups]
    longest = max((len(line) for name in lines for line in name), default=0)
    if len(groups) <= most_upright and len(groups) * longest <= _UPRIGHT_SIGNS:
        return figure(traces, names, values, 400, **layout)
    turned = {"x": "y", "y": "x", "error_y": "error_x"}
    lying = [{turned.get(k, k): v for k, v in t.items()} | {"orientation": "h"} for t in traces]
    if "shapes" in layout:
        layout["shapes"] = [dotted_line(x=shape["y0"]) for shape in layout["shapes"]]
    names |= {"autorange": "reversed", "tickson": "boundaries", "showgrid": True}
    height = 130 + len(groups) * max(36, 9 * len(traces), _NAME_LINE * (max(map(len, lines)) + 1))
    return figure(lying, values | {"showgrid": True}, names, height, **layout)


def _keys(bounds: list[str], studies: list[str]) -> list[Spec]:
    """A legend of a colour for each bound and a marker for each study, not of every pair."""
    keys = []
    for bound in bounds:
        key = legend_key(label(bound), palette.colour(bound))
        keys.append(key | {"legendgroup": bound})
    for study, symbol in zip(studies, cycle(_STUDY_MARKERS)):
        key = legend_key(_in_lines(study), NEUTRAL)
        keys.append(key | {"marker": {"color": NEUTRAL, "symbol": symbol, "size": 8}})
    return keys


def _spaced(marks: Sequence[float], ratios: pd.Series) -> list[float]:
    """The ratio 1, and outwards from it those that leave room for their neighbour's label."""
    logs = np.log([1, *ratios.dropna()])
    least, kept = (logs.max() - logs.min()) / 7, [1.0]
    for mark in sorted(marks, key=lambda mark: abs(np.log(mark)))[1:]:
        if all(abs(np.log(mark / other)) >= least for other in kept):
            kept.append(mark)
    return sorted(kept)


def _in_lines(*names: str) -> str:
    lines = (line for name in names for line in textwrap.wrap(shortened(name), _NAME_SIGNS))
    return "<br>".join(escape_html(lines))


def _needs_log(values: pd.Series, datasets: pd.Series) -> bool:
    """Whether all of one data set's figures would vanish beside another's."""
    tops = values.groupby(datasets).max()
    return bool(tops.max() > _LOG_FROM * tops[tops > 0].min())


def _log_rates(title: str, values: pd.Series) -> Spec:
    note = "<br>(log scale, without zeros)" if (values == 0).any() else " (log scale)"
    return rate_axis(title + note, type="log", dtick=1)


def _studies(rows: pd.DataFrame) -> pd.Series:
    return rows["study"] if "study" in rows else pd.Series("", rows.index)


def _names(rows: pd.DataFrame) -> list[str]:
    """Each row's data set, above its study's name."""
    return [
        _in_lines(label_of(name), study)
        for name, study in zip(rows["dataset"], _studies(rows), strict=True)
    ]
