"""A decision rule's trade-off, and what it does to 1,000 cases."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds import text
from mvbounds.plots.canvas import (
    ANSWERED,
    FLAGGED,
    NEUTRAL,
    WRONG,
    Spec,
    dotted_line,
    escape_html,
    faded,
    figure,
    guide,
    legend_key,
    rate_axis,
)
from mvbounds.reporting.decisions import distinct_points, outcomes, share_title
from mvbounds.reporting.statements.guarantees import quantity
from mvbounds.reporting.statements.rules import threshold_words
from mvbounds.theory.proofs.decision import DecisionProof

_OUTCOME_COLOURS = {
    "Answered rightly": ANSWERED,
    "Answered wrongly": WRONG,
    "Left to a person": faded(NEUTRAL, 0.35),
    "Caught": ANSWERED,
    "False alarms": "#E6B450",
    "Missed": WRONG,
    "Rightly not flagged": faded(NEUTRAL, 0.35),
}
_SQUARES_DOWN = 25
_MANY_POINTS = 30  # beyond which large markers would run together
_LONGEST_TITLE = 36  # characters that fit along the axis


def trade_off(proof: DecisionProof) -> go.Figure:
    """The limit and the measured rate at each threshold. A point's `customdata` is its limit."""
    points = distinct_points(proof).sort_values("share", kind="stable")
    defers = proof.rule.may_defer
    colour = ANSWERED if defers else FLAGGED
    chosen = points[points["chosen"]]
    is_dense = len(points) > _MANY_POINTS
    along = {"type": "scatter", "mode": "lines+markers", **_at(points, proof)}
    measured = {
        "y": points["measured"],
        "name": "Measured",
        "line": {"color": NEUTRAL, "width": 1.5},
        "marker": {"symbol": "x", "size": 1 if is_dense else 6},
        "legendrank": 2,
    }
    limit = {
        "name": "Limit",
        "line": {"color": colour, "width": 2 if is_dense else 3},
        "marker": {"size": 4 if is_dense else 9},
        "fill": "tonexty",
        "fillcolor": faded(colour, 0.13),
        "legendrank": 1,
    }
    ring = {
        "type": "scatter",
        "mode": "markers",
        "name": "Chosen",
        "marker": {"symbol": "circle-open", "size": 21, "color": colour, "line": {"width": 3}},
        "cliponaxis": False,
        "legendrank": 3,
    }
    traces = [along | measured, along | limit, ring | _at(chosen, proof)]
    if not defers:
        traces.append(guide([0, 1], [1, 0], "Flagging at random"))

    # Limits on a handful of answers near 100% would flatten the part that one chooses from.
    of_note = [proof.target, *chosen["limit"], proof.limits[0]]
    highest = min(1.03, 1.3 * max(of_note)) if defers else 1.03
    widest = 1 if defers else max(points["share"].max(), 0.01)
    # The ring is next to the target's line, and may be anywhere along it, so the legend names it.
    named: Spec = {"name": f"Target {text.percent(proof.target)}", "showlegend": True}
    fits = len(quantity(proof)) <= _LONGEST_TITLE
    title = quantity(proof) if fits else "Share of the class missed"
    return figure(
        traces,
        rate_axis(f"{share_title(proof)} (estimate)", range=[0, 1.03 * widest]),
        rate_axis(escape_html([title])[0], range=[0, highest]),
        400,
        shapes=[dotted_line(y=proof.target, layer="below", **named)],
        hovermode="closest",
        hoverdistance=40,
    )


def thousand_cases(proof: DecisionProof) -> go.Figure:
    """One square for each of 1,000 new cases, coloured by its estimated outcome."""
    counts = outcomes(proof)
    colours, kinds = [_OUTCOME_COLOURS[name] for name in counts], len(counts)
    squares = {
        "type": "heatmap",
        "z": np.repeat(range(kinds), list(counts.values())).reshape(-1, _SQUARES_DOWN).T,
        "colorscale": [[i / (kinds - 1), colour] for i, colour in enumerate(colours)],
        "zmin": 0,
        "zmax": kinds - 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
        "hoverinfo": "skip",
    }
    legend = [legend_key(f"{name}: {n:,}", _OUTCOME_COLOURS[name]) for name, n in counts.items()]
    across = {"visible": False, "constrain": "domain", "constraintoward": "left"}
    down = {"visible": False, "scaleanchor": "x", "constrain": "domain", "autorange": "reversed"}
    drawn = figure([squares, *legend], across, down, 330)
    return drawn.update_layout(legend_itemclick=False, legend_itemdoubleclick=False)


def _at(points: pd.DataFrame, proof: DecisionProof) -> Spec:
    """The points' limits, with all their numbers on hover. Every trace is as good to click."""
    hover = [
        f"<b>Limit {text.bound_words(point['limit'])}</b><br>"
        f"{point['mistakes']:,} of {point['rows']:,} measured<br>"
        f"{share_title(proof)} {text.percent(point['share'])}<br>"
        f"Threshold {threshold_words(point['threshold'])}"
        for point in points.to_dict("records")
    ]
    return {
        "x": points["share"],
        "y": points["limit"],
        "customdata": points["limit"].tolist(),
        "hovertext": hover,
        "hoverinfo": "text",
        "unselected": {"marker": {"opacity": 1}},
    }
