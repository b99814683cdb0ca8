"""What every figure shares: its frame, its axes, and text that stays text."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go
from numpy.typing import ArrayLike

from mvbounds.text import shortened

Spec = dict[str, Any]

NEUTRAL, WRONG, HEAT = "#8A919C", "#B5446E", "Viridis"
ANSWERED, FLAGGED = "#2F9E8F", "#D0679D"
COMPACT_HEIGHT = 230
_FONT = 14


def escape_html(names: Iterable[object]) -> list[str]:
    """Users' names, short and escaped, for ticks and hover data. Never for a hover template."""
    return [html.escape(shortened(name), quote=False) for name in names]


def axis(title: str, **more: Any) -> Spec:
    heading = {"text": title, "font": {"size": _FONT}, "standoff": 14}
    return {"title": heading, "tickfont": {"size": _FONT - 1}, "automargin": True, **more}


def rate_axis(title: str, **more: Any) -> Spec:
    return axis(
        title, **{"tickformat": ".3~p", "hoverformat": ".4~p", "rangemode": "tozero"} | more
    )


def log_axis(title: str, ticks: Sequence[float], **more: Any) -> Spec:
    labels = [f"{tick:,.0f}" if tick >= 1 else f"{tick:g}" for tick in ticks]
    return axis(title, type="log", tickvals=list(ticks), ticktext=labels, **more)


def figure(traces: Sequence[Spec], x: Spec, y: Spec, height: int = 360, **layout: Any) -> go.Figure:
    """The template is nearly empty, so that the page's light or dark theme shows through."""
    # From the figure's own corner, a phone has room for two columns of names.
    corner = {"xref": "container", "yref": "container", "x": 0, "y": 1, "yanchor": "top"}
    legend = {"orientation": "h", "traceorder": "normal", "font": {"size": _FONT - 1}, **corner}
    has_legend = layout.get("showlegend", len(traces) > 1)
    frame = {
        "template": {"layout": {"colorway": [NEUTRAL]}},
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 10, "r": 15, "t": 10 if has_legend else 25, "b": 10},
        "font": {"size": _FONT},
        "legend": legend,
        "hoverlabel": {"namelength": -1},
    }
    return go.Figure({"data": list(traces), "layout": frame | layout})


def compact(full: go.Figure) -> go.Figure:
    """The figure at the size of a third of a laptop's screen."""
    small = {"title": {"font": {"size": _FONT - 1}, "standoff": 14}, "ticks": ""}
    return full.update_layout(
        height=COMPACT_HEIGHT, margin={"l": 0, "t": 0, "b": 28}, xaxis=small, yaxis=small
    )


def with_room_for_labels(bars_across: go.Figure) -> go.Figure:
    """On a phone, the axis alone leaves too little room for "vacuous" after the longest bar."""
    return bars_across.update_layout(margin_r=40)


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def guide(x: ArrayLike, y: ArrayLike, name: str, colour: str = NEUTRAL, **more: Any) -> Spec:
    """A dashed line to compare with. Without a name it stays out of the legend."""
    line = {"color": colour, "dash": "dash", "width": 1.5}
    look = {"mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": bool(name)}
    return {"type": "scatter", "x": x, "y": y, "name": name, **look, **more}


def legend_key(name: str, colour: str) -> Spec:
    """A legend entry for a heatmap's colour."""
    marker = {"color": colour, "symbol": "square", "size": 12}
    nowhere = {"x": [None], "y": [None]}
    return {"type": "scatter", "mode": "markers", "name": name, "marker": marker, **nowhere}


def dotted_line(*, x: float | None = None, y: float | None = None, **more: Any) -> Spec:
    """A dotted line right across the figure, for `shapes`."""
    across = {"x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    if x is None:
        across = {"y0": y, "y1": y, "xref": "paper", "x0": 0, "x1": 1}
    return {"type": "line", "line": {"color": NEUTRAL, "dash": "dot", "width": 2}, **across, **more}


def whiskers(above: ArrayLike, below: ArrayLike | None = None) -> Spec:
    spread = {"array": above, "arrayminus": above if below is None else below}
    return {"type": "data", **spread, "color": "#6B7280", "thickness": 1.5, "width": 5}
