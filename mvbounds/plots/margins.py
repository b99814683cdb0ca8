"""How far the right class leads."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots.canvas import WRONG, axis, dotted_line, figure, rate_axis
from mvbounds.plots.palette import COLOURS

_EDGES = np.linspace(-1, 1, 41)


def margins_chart(frame: pd.DataFrame) -> go.Figure:
    """A histogram from `margins_frame`, with the rows that the vote gets wrong in their colour."""
    traces = []
    for name, colour, wrong in (("Vote right", COLOURS["tnd"], False), ("Vote wrong", WRONG, True)):
        counts = np.histogram(
            frame["margin"][frame["wrong"] == wrong].round(9).clip(-1, 1), _EDGES
        )[0]
        bar = {"type": "bar", "x": _EDGES[:-1] + 0.025, "y": counts / len(frame), "name": name}
        traces.append(bar | {"marker": {"color": colour}})
    x = axis("The right class's lead over its best rival", tickformat=".0%", range=[-1, 1])
    return figure(
        traces,
        x,
        rate_axis("Share of rows"),
        barmode="stack",
        bargap=0.05,
        shapes=[dotted_line(x=0)],
    )
