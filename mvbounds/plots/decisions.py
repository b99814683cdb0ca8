"""A decision rule's trade-off, and what it does to 1,000 cases."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mvbounds import text
from mvbounds.plots.canvas import Spec, escape_html, figure, guide, rate_axis, rule
from mvbounds.plots.palette import COLOURS, NEUTRAL, WRONG, faded
from mvbounds.reporting.decisions import distinct_points, outcomes, share_title
from mvbounds.theory.certificates.decision import DecisionCertificate

_OUTCOME_COLOURS = {
    "Answered rightly": COLOURS["defer"],
    "Answered wrongly": WRONG,
    "Left to a person": faded(NEUTRAL, 0.35),
    "Caught": COLOURS["defer"],
    "False alarms": "#E6B450",
    "Missed": WRONG,
    "Rightly not flagged": faded(NEUTRAL, 0.35),
}
_SQUARES_DOWN = 25
_LONGEST_TITLE = 32  # characters that fit along the report's low axis


def trade_off(certificate: DecisionCertificate) -> go.Figure:
    """The limit and the measured rate at each threshold. A point's `customdata` is its limit."""
    points = distinct_points(certificate).sort_values("share", kind="stable")
    defers = certificate.rule.may_defer
    colour = COLOURS["defer" if defers else "flag"]
    chosen = points[points["chosen"]]
    along = {"type": "scatter", "mode": "lines+markers", **_at(points, certificate)}
    measured = {
        "y": points["measured"],
        "name": "Measured",
        "line": {"color": NEUTRAL, "width": 1.5},
        "marker": {"symbol": "x", "size": 6},
        "legendrank": 2,
    }
    limit = {
        "name": "Limit",
        "line": {"color": colour, "width": 3},
        "marker": {"size": 9},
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
    traces = [along | measured, along | limit, ring | _at(chosen, certificate)]
    if not defers:
        traces.append(guide([0, 1], [1, 0], "Flagging at random"))

    # Limits on a handful of answers near 100% would flatten the part that one chooses from.
    of_note = [certificate.target, *chosen["limit"], certificate.limits[0]]
    highest = min(1.03, 1.3 * max(of_note)) if defers else 1.03
    widest = 1 if defers else max(points["share"].max(), 0.01)
    # The ring is next to the target's line, and may be anywhere along it, so the legend names it.
    named: Spec = {"name": f"Target {text.percent(certificate.target)}", "showlegend": True}
    fits = len(certificate.quantity) <= _LONGEST_TITLE
    quantity = certificate.quantity if fits else "Share of the class missed"
    return figure(
        traces,
        rate_axis(f"{share_title(certificate)} (estimate)", range=[0, 1.03 * widest]),
        rate_axis(escape_html([quantity])[0], range=[0, highest]),
        400,
        shapes=[rule(y=certificate.target, layer="below", **named)],
        hovermode="closest",
        hoverdistance=40,
    )


def thousand_cases(certificate: DecisionCertificate) -> go.Figure:
    """One square for each of 1,000 new cases, coloured by its estimated outcome."""
    counts = outcomes(certificate)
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
    legend = [
        {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
        | {
            "name": f"{name}: {count:,}",
            "marker": {"color": colour, "symbol": "square", "size": 12},
        }
        for (name, count), colour in zip(counts.items(), colours, strict=True)
    ]
    across = {"visible": False, "constrain": "domain", "constraintoward": "left"}
    down = {"visible": False, "scaleanchor": "x", "constrain": "domain", "autorange": "reversed"}
    drawn = figure([squares, *legend], across, down, 330)
    return drawn.update_layout(legend_itemclick=False, legend_itemdoubleclick=False)


def _at(points: pd.DataFrame, certificate: DecisionCertificate) -> Spec:
    """The points' limits, with all their numbers on hover. Every trace is as good to click."""
    hover = [
        f"<b>Limit {text.bound_words(point['limit'])}</b><br>"
        f"{point['mistakes']:,} of {point['rows']:,} measured<br>"
        f"{share_title(certificate)} {text.percent(point['share'])}<br>"
        f"Threshold {text.percent(point['threshold'])}"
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
