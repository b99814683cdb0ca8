"""Bounds and test error against one setting, with bands over repeats."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from mvbounds.plots import palette
from mvbounds.plots.canvas import Spec, axis, dotted_line, faded, figure, log_axis, rate_axis
from mvbounds.plots.palette import series


@palette.knows_own_bounds
def bounds_along(
    frame: pd.DataFrame,
    column: str,
    title: str,
    bounds: Sequence[str],
    *,
    log: bool = True,
    mark: float | None = None,
) -> go.Figure:
    """A line through the means at each value of `column`, in a band from least to most."""
    ideas = [i for i in (*bounds, "test_error") if i in frame and frame[i].notna().any()]
    groups = frame.groupby(column)[ideas]
    means, least, most = groups.mean(), groups.min(), groups.max()
    x = means.index.tolist()
    traces: list[Spec] = []
    for idea in ideas:
        if len(frame) > len(means):
            outline = [*most[idea], *least[idea][::-1]]
            look: Spec = {"fill": "toself", "fillcolor": faded(palette.colour(idea), 0.2)}
            look |= {"hoverinfo": "skip", "showlegend": False, "legendgroup": idea}
            traces.append(series(idea, x + x[::-1], outline, "none", **look))
        traces.append(series(idea, x, means[idea], legendgroup=idea))
    shapes = [] if mark is None else [dotted_line(x=mark)]
    if most.max(axis=None) >= 1:
        shapes.append(
            dotted_line(y=1, label={"text": "vacuous", "textposition": "end", "yanchor": "bottom"})
        )
    horizontal = log_axis(title, x) if log else axis(title)
    return figure(
        traces, horizontal, rate_axis("Error rate"), 400, shapes=shapes, hovermode="x unified"
    )
