"""Heatmaps of pairs of voters."""

import numpy as np
import plotly.graph_objects as go

from mvbounds.plots.canvas import HEAT, axis, escape_html, figure
from mvbounds.reporting.pair_frames import PairView

_HOVER = (
    "%{y} and %{x}<br>Error correlation: %{customdata[0]:.3f}<br>Both err: %{customdata[1]:.2%}"
    "<br>Exactly one errs: %{customdata[2]:.2%}<br>Same wrong class: %{customdata[3]:.2%}"
    "<br>Shared rows: %{customdata[4]:,.0f}<extra></extra>"
)
_MOST_NAMES_ACROSS = 15


def heatmap(view: PairView, measure: str) -> go.Figure:
    """The diagonal is left blank, and the scale spans the other cells, so it is not washed out."""
    values = view.measures[measure].astype(np.float32)
    np.fill_diagonal(values, np.nan)
    others = view.off_diagonal(measure)
    clip = 0.005 if len(others) > 200 else 0  # a few outliers must not flatten the rest
    low, high = np.quantile(others, [clip, 1 - clip]) if len(others) else (0, 1)
    if view.is_mostly_chance(measure):  # a scale that is stretched over noise would show patterns
        low, high = min(low, 0), max(high, 2 * np.median(others))
    names = escape_html(view.names)
    trace = {
        "type": "heatmap",
        "z": values,
        "x": names,
        "y": names,
        "zmin": low,
        "zmax": max(high, low + 1e-6),
        "colorscale": HEAT,
        "customdata": np.dstack([*view.measures.values(), view.shared]).astype(np.float32),
        "hovertemplate": _HOVER,
        "hoverongaps": False,
        "colorbar": {
            "orientation": "h",
            "y": 1,
            "yanchor": "bottom",
            "ypad": 4,
            "tickformat": ".2f" if measure == "correlation" else ".3~p",
            "thickness": 10,
        },
    }
    voters = {"type": "category", "showgrid": False}
    down = axis("Voter", **voters, nticks=30, autorange="reversed")
    across = axis("The same voters, in the same order", **voters)
    if len(names) > _MOST_NAMES_ACROSS:  # upright names would take the room of the cells
        across |= {"showticklabels": False, "title": across["title"] | {"standoff": 28}}
    return figure([trace], across, down, 620)


def small_heatmap(view: PairView, n_voters: int) -> go.Figure:
    """The error correlations without names, and with a light hover. `view` may hold a sample."""
    drawn = len(view.names)
    title = "Voters" if drawn == n_voters else f"{drawn:,} of the {n_voters:,} voters"
    hover = "%{y} and %{x}<br>Error correlation: %{z:.3f}<extra></extra>"
    small = heatmap(view, "correlation").update_traces(customdata=None, hovertemplate=hover)
    small.update_traces(colorbar={"ypad": 0, "thickness": 8, "tickfont": {"size": 12}})
    small.update_xaxes(showticklabels=False, title_text=f"{title}, sorted by similarity")
    return small.update_yaxes(showticklabels=False, title_text="")
