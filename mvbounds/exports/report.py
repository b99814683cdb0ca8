"""A report in one HTML file, which loads nothing from anywhere."""

from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from mvbounds import text
from mvbounds.plots import (
    bounds_against_error,
    class_limits,
    confusion_heatmap,
    heatmap,
    parts_of_bounds,
    weight_bars,
)
from mvbounds.reporting import (
    PairView,
    bounds_table,
    captions,
    describe,
    frames,
    pair_captions,
    per_class_caption,
    per_class_table,
    unit_of,
    vacuous_reasons,
    voter_order,
)
from mvbounds.runs import Method, Result
from mvbounds.theory import MAIN_BOUNDS, MAIN_WEIGHTINGS
from mvbounds.version import versions

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #22262e; background: white;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin: 2.2rem 0 0.3rem; font-size: 1.25rem }
.statement { font-size: 1.35rem; border-left: 4px solid #2b83c6; padding-left: 1rem }
.warning { background: #fff4d6; padding: 0.6rem 1rem }
table { border-collapse: collapse; margin-top: 1rem }
th, td { padding: 0.25rem 1.2rem 0.25rem 0; text-align: left }
tr { border-bottom: 1px solid #dde1e7 }
"""
_ASSUMPTIONS = (
    "The {unit}s are independent draws from the distribution that the vote will meet.",
    "No voter is scored on a {unit} that had any part in its training.",
    "Predictions come from exactly this vote, as its model makes them.",
    "Each built-in bound holds on its own. Picking the best of several bounds or settings costs "
    "confidence, unless δ was split among them.",
)


def report_html(
    result: Result,
    method: Method,
    weightings: Sequence[str] = MAIN_WEIGHTINGS,
    bounds: Sequence[str] = MAIN_BOUNDS,
    quote: Iterable[str] | None = None,
) -> str:
    """The chosen vote first, and then the run's weighted votes beside it."""
    vote, context = result.vote(method, quote), result.context_dict()
    certificate, compared = vote.certificate, frames.bounds_frame(result, weightings, bounds)
    doubts = dict.fromkeys([*result.warnings, *certificate.warnings])
    tested = "" if vote.test_error is None else f" Test error: {text.percent(vote.test_error)}."
    weighting = vote.method if vote.method in result.weightings else "tnd"
    parts, view = frames.parts_frame(result, weighting, bounds), PairView.of(result.votes)
    drawn = view.drawn(voter_order(result, view, "Clustering", weighting))
    facts = context["settings"] | {"data SHA-256": context["data"]["sha256"]} | versions()
    body = [
        "<h1>A guarantee on a majority vote</h1>",
        _tag("p", describe(result)),
        *(_tag("p", warning, "warning") for warning in doubts),
        _tag("p", certificate.statement, "statement"),
        _tag("p", f"{vote.label}. Bound: {certificate.guarantee.label}.{tested}"),
        _chart(
            "Class by class", per_class_caption(certificate), class_limits(certificate.per_class())
        ),
        _table(per_class_table(certificate)),
        _chart(
            "Confusion matrix",
            f"Counted on {certificate.measured_on}.",
            confusion_heatmap(certificate.confusion()),
        ),
        _chart(
            "The weighted votes: bounds against test error",
            captions.bounds(result, compared),
            bounds_against_error(compared),
        ),
        _table(bounds_table(result, weightings, bounds)),
        _list(vacuous_reasons(result, weightings, bounds)),
        _chart(
            "What their bounds are made of",
            captions.parts(parts, weighting),
            parts_of_bounds(parts),
        ),
        _chart(
            "Their weights",
            captions.spread(result, [weighting]),
            weight_bars(frames.weights_frame(result, [weighting]), weighting),
        ),
        _chart(
            "Their voters' error correlation",
            pair_captions.heatmap(view, "correlation"),
            heatmap(drawn, "correlation"),
        ),
        "<h2>What the guarantee assumes</h2>",
        _list(line.format(unit=unit_of(result)) for line in _ASSUMPTIONS),
        "<h2>Data and settings</h2>",
        _list(note for note in context["data"]["notes"] if note not in doubts),
        _tag("p", "Classes: " + ", ".join(map(str, context["data"]["classes"]))),
        _table(pd.DataFrame({"Setting": list(facts), "Value": map(str, facts.values())})),
    ]
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>mvbounds report</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script>"
    )
    return (
        f'<!doctype html>\n<html lang="en"><head>{head}</head><body>{"".join(body)}</body></html>'
    )


def _tag(name: str, text: str, style: str = "") -> str:
    return f'<{name} class="{style}">{escape(text)}</{name}>'


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _table(table: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        return table.to_html(index=False, border=0, escape=True)


def _chart(title: str, finding: str, figure: go.Figure) -> str:
    figure.update_layout(template="plotly_white")
    chart = figure.to_html(
        full_html=False, include_plotlyjs=False, config={"displayModeBar": False}
    )
    return _tag("h2", title) + _tag("p", finding) + chart
