"""A certificate class by class."""

import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots.canvas import (
    HEAT,
    WRONG,
    axis,
    escape_html,
    faded,
    figure,
    rate_axis,
    with_room_for_labels,
)
from mvbounds.text import bound_words
from mvbounds.theory.bounds.tandem import TND

_MOST_WRITTEN = 12  # with more classes, the counts would not fit their cells
_MOST_CLASSES = 60


def class_limits(frame: pd.DataFrame) -> go.Figure:
    """Each class's limit as a pale bar, and its missed share inside it, from `per_class`."""
    title = "Class"
    if len(frame) > _MOST_CLASSES:
        title = f"The {_MOST_CLASSES} of {len(frame):,} classes missed most"
        frame = frame.nlargest(_MOST_CLASSES, "missed").sort_index()
    names, across = escape_html(frame["class"]), {"type": "bar", "orientation": "h"}
    limits = {"x": frame["bound"], "name": "Limit", "text": frame["bound"].map(bound_words)}
    limits |= {
        "marker": {"color": faded(TND.colour, 0.45)},
        "textposition": "outside",
        "cliponaxis": False,
    }
    missed = {"x": frame["missed"], "name": "Missed", "marker": {"color": WRONG}, "width": 0.4}
    traces = [across | {"y": names} | trace for trace in (limits, missed)]
    x = rate_axis("Share of the class", range=[0, frame[["bound", "missed"]].max(axis=None) * 1.18])
    y = axis(title, type="category", autorange="reversed", dtick=1)
    height = 130 + len(frame) * (40 if len(frame) < 8 else 24)
    return with_room_for_labels(figure(traces, x, y, height, barmode="overlay"))


def confusion_heatmap(counts: pd.DataFrame) -> go.Figure:
    """Cells are coloured by their share of the true class, so that a rare class shows too."""
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    trace = {
        "type": "heatmap",
        "z": shares.to_numpy(),
        "x": escape_html(counts.columns),
        "y": escape_html(counts.index),
        "text": counts.to_numpy(),
        "texttemplate": "%{text:,}" if len(counts) <= _MOST_WRITTEN else "",
        "hovertemplate": "%{y} taken for %{x}: %{text:,} (%{z:.1%})<extra></extra>",
        "colorscale": HEAT,
        "zmin": 0,
        "zmax": 1,
        "xgap": 1,
        "ygap": 1,
        "colorbar": {"tickformat": ".0%", "thickness": 10},
    }
    classes = {"type": "category", "showgrid": False}
    down = axis("True class", **classes, autorange="reversed")
    return figure(
        [trace], axis("Predicted class", **classes), down, min(640, 200 + 32 * len(counts))
    )
