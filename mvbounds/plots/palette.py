"""One colour per idea, everywhere. A weighting has the colour of the bound that it minimises.

The hues are Okabe and Ito's colour-blind-safe set, in mid tones that read on white and on black.
Lines and points also differ in their markers, so colour is never the only cue.
"""

import html
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import pandas as pd
from numpy.typing import ArrayLike

from mvbounds.plots.canvas import ANSWERED, FLAGGED, NEUTRAL, Spec
from mvbounds.reporting.names import name_in
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import Defer, Flag
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.weights.weightings import WEIGHTINGS

P = ParamSpec("P")
T = TypeVar("T")

COLOURS = {
    **{i: idea.colour for i, idea in (WEIGHTINGS | BOUNDS | METHODS).items()},
    Defer.id: ANSWERED,
    Flag.id: FLAGGED,
    "holdout_bound": HOLDOUT.colour,
    "test_error": NEUTRAL,
}
MARKERS = {i: bound.marker for i, bound in BOUNDS.items()}
MARKERS |= {HOLDOUT.id: "cross", "test_error": "x"}
PARTS = {"empirical": "#5F6B7D", "finite_data": "#AEB8C7", "moved_weights": "#B5446E"}

_FRAME: ContextVar[pd.DataFrame | None] = ContextVar("the frame being drawn", default=None)
_OWN_COLOURS = ("#7A5C3E", "#5B8C2A", "#B05FC0", "#4F6D8F")


def knows_own_bounds(
    draw: Callable[Concatenate[pd.DataFrame, P], T],
) -> Callable[Concatenate[pd.DataFrame, P], T]:
    """While `draw` runs, `label`, `colour` and `marker` also know its frame's own bounds."""

    @wraps(draw)
    def drawn(frame: pd.DataFrame, /, *args: P.args, **keywords: P.kwargs) -> T:
        mark = _FRAME.set(frame)
        try:
            return draw(frame, *args, **keywords)
        finally:
            _FRAME.reset(mark)

    return drawn


def label(idea: str) -> str:
    return html.escape(name_in(_FRAME.get(), idea), quote=False).replace("%{", "% {")


def colour(idea: str) -> str:
    """Users' bounds that name no colour of their own take one each."""
    if idea not in (own := _own()):
        return COLOURS.get(idea, NEUTRAL)
    if (given := own[idea].get("colour", _OWN_COLOURS[0])) != _OWN_COLOURS[0]:
        return str(given)
    return _OWN_COLOURS[list(own).index(idea) % len(_OWN_COLOURS)]


def marker(idea: str) -> str:
    return str(_own().get(idea, {}).get("marker") or MARKERS.get(idea, "circle"))


def _own() -> dict[str, Any]:
    return {} if (frame := _FRAME.get()) is None else frame.attrs.get("own", {})


def series(idea: str, x: ArrayLike, y: ArrayLike, mode: str = "lines+markers", **more: Any) -> Spec:
    """Lines or points in an idea's colour, with its marker and its name."""
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": mode,
        "name": label(idea),
        "line": {"color": colour(idea), "width": 2.5},
        "marker": {"color": colour(idea), "symbol": marker(idea), "size": 8},
        **more,
    }


def bars(idea: str, x: ArrayLike, y: ArrayLike, **more: Any) -> Spec:
    return {
        "type": "bar",
        "x": x,
        "y": y,
        "name": label(idea),
        "marker": {"color": colour(idea)},
        **more,
    }
