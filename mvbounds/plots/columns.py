"""The columns that a model leans on most."""

import plotly.graph_objects as go

from mvbounds.plots.canvas import ANSWERED, axis, escape_html, figure, with_room_for_labels
from mvbounds.reporting.statements.columns import foremost
from mvbounds.theory.votes.column_use import ColumnUse

_LONGEST_NAME = 24


def column_losses(use: ColumnUse) -> go.Figure:
    """A bar for each. Its place is a number, since two long names may start alike."""
    losses = foremost(use)
    points, places = [100 * loss for loss in losses.values()], list(range(len(losses)))
    names = (n if len(n) <= _LONGEST_NAME else f"{n[: _LONGEST_NAME - 1]}…" for n in losses)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": points,
        "y": places,
        "text": [f"{value:.2g}" for value in points],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": escape_html(losses),
        "hoverinfo": "text",
        "marker": {"color": ANSWERED},
    }
    down = axis("Column", tickvals=places, ticktext=escape_html(names), autorange="reversed")
    across = axis("Points lost when it is shuffled", range=[0, 1.1 * max(points)])
    return with_room_for_labels(figure([bars], across, down, 110 + 34 * len(losses)))
