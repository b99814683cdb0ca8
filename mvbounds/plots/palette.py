"""One colour per idea, everywhere. A weighting has the colour of the bound that it minimises.

The hues are Okabe and Ito's colour-blind-safe set, in mid tones that read on white and on black.
Lines and points also differ in their markers, so colour is never the only cue.
"""

from mvbounds.theory import BOUNDS, WEIGHTINGS

NEUTRAL = "#8A919C"

COLOURS = {
    **{i: idea.colour for i, idea in (WEIGHTINGS | BOUNDS).items()},
    "cross_fit": "#8868D8",
    "holdout": "#56B4E9",
    "test_error": NEUTRAL,
}
MARKERS = {**{i: rule.marker for i, rule in BOUNDS.items()}, "holdout": "cross", "test_error": "x"}
PARTS = {"empirical": "#5F6B7D", "finite_data": "#AEB8C7", "moved_weights": "#B5446E"}
WRONG = "#B5446E"
HEAT = "Viridis"

_LABELS = {
    **{i: weighting.label for i, weighting in WEIGHTINGS.items()},
    **{i: bound.label for i, bound in BOUNDS.items()},
    "cross_fit": "Cross-fit",
    "holdout": "Hold-out bound",
    "test_error": "Test error",
}


def label(idea: str) -> str:
    return _LABELS[idea]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
