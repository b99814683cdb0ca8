"""Where the weight goes, and how it got there."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots import palette
from mvbounds.plots.canvas import axis, escape_html, figure, guide, rate_axis
from mvbounds.plots.palette import COLOURS, bars, label, series
from mvbounds.text import percent

_MOST_NAMED = 30
_MOST_BARS = 200


@palette.knows_own_bounds
def weight_bars(frame: pd.DataFrame, weighting: str, beside: Sequence[str] = ()) -> go.Figure:
    """One bar per voter, least loss first. Its axis has room for the weightings `beside` it too."""
    frame = frame.sort_values("loss", kind="stable")
    names, voters = escape_html(frame["voter"]), len(frame)
    ranks = list(range(1, voters + 1))
    hover = "%{customdata}<br>Weight: %{y:.3~p}<extra></extra>"
    trace = bars(weighting, ranks, frame[weighting], customdata=names, hovertemplate=hover)
    trace["name"] = f"{label(weighting)} weights"
    if voters > _MOST_BARS:  # one outline is quick to draw, and no lone bar vanishes in it
        hue = palette.colour(weighting)
        line = {"color": hue, "width": 1, "shape": "hvh"}
        trace |= {"type": "scatter", "mode": "lines", "line": line}
        trace |= {"fill": "tozeroy", "fillcolor": hue}
    uniform = guide([0.5, voters + 0.5], [1 / voters] * 2, "Uniform", COLOURS["uniform"])
    small = {"tickfont": {"size": 10}} if voters > 12 else {}  # or they would touch on a phone
    ticks = {"tickvals": ranks, "ticktext": names, **small} if voters <= _MOST_NAMED else {}
    x = axis("Voters, from least to most loss", range=[0.5 - voters / 100, voters + 0.5], **ticks)
    y = rate_axis("Weight ρ*", range=[0, 1.05 * frame[[weighting, *beside]].max(axis=None)])
    return figure([trace, uniform], x, y, 380 if ticks else 300, bargap=0.1)


@palette.knows_own_bounds
def weight_against_loss(frame: pd.DataFrame, weightings: Sequence[str]) -> go.Figure:
    """On a log axis, with the weights too small for it drawn at its foot."""
    names, foot = escape_html(frame["voter"]), 0.01 / len(frame)
    traces = [
        series(weighting, frame["loss"], frame[weighting].clip(lower=foot), "markers")
        | {"text": names, "customdata": frame[weighting], "opacity": 0.8}
        | {"hovertemplate": "%{text}<br>Loss: %{x:.4~p}<br>Weight: %{customdata:.3%}"}
        for weighting in weightings
    ]
    ticks = [foot, *(10.0**power for power in range(-6, 1) if 10.0**power > 3 * foot)]
    labels = [f"≤{percent(foot)}", *map(percent, ticks[1:])]
    y = axis("Weight ρ*", type="log", tickvals=ticks, ticktext=labels)
    return figure(
        traces, rate_axis("The voter's loss", rangemode="normal"), y, 320, showlegend=True
    )


@palette.knows_own_bounds
def search_traces(frame: pd.DataFrame) -> go.Figure:
    traces = [
        series(
            weighting,
            steps["step"],
            steps["value"],
            "lines+markers" if len(steps) < 20 else "lines",
        )
        for weighting, steps in frame.groupby("weighting", sort=False)
    ]
    title = "Its bound, in the λ form" if frame["lambda_form"].all() else "What it minimises"
    y = rate_axis(title, rangemode="normal")
    return figure(traces, axis("Step of the search"), y, 320, showlegend=True)
