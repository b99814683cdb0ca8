"""What bounds and weightings are called, and which are shown. A frame carries a user's own."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from mvbounds.exceptions import as_list, choose
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import Defer, Flag
from mvbounds.runs.methods.method import Method
from mvbounds.runs.result import Result
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS, WEIGHTINGS

BEYOND_THE_PAPER = "MTND goes beyond the paper of Masegosa et al. (2020)."
_LABELS = {
    **{i: idea.label for i, idea in (WEIGHTINGS | BOUNDS | METHODS).items()},
    Defer.id: "Limit among answers",
    Flag.id: "Limit on misses",
    "holdout_bound": "Hold-out bound",
    "test_error": "Test error",
}


def name_in(frame: pd.DataFrame | None, idea: str) -> str:
    """The label of a bound, a weighting or a method in this frame."""
    own = {} if frame is None else frame.attrs.get("own", {})
    return str(own[idea]["label"] if idea in own else _LABELS.get(idea, idea))


def vote_name(frame: pd.DataFrame | None, method: str) -> str:
    """Such as "TND weights" or "Cross-fit vote"."""
    return f"{name_in(frame, method)} {'vote' if method in METHODS else 'weights'}"


def with_own_names(frame: pd.DataFrame, result: Result) -> pd.DataFrame:
    """The frame, which now says how the result's own bounds are shown."""
    frame.attrs["own"] = result.own_looks
    return frame


def default_weightings(result: Result) -> tuple[str, ...]:
    return MAIN_WEIGHTINGS if result.prior is None else ("prior", *MAIN_WEIGHTINGS)


def named_ids(given: Any, known: Collection[str], what: str) -> list[str]:
    """The ids that a user gave, or those of their bounds. One that is not known is refused."""
    named = [] if given is None else as_list(given)
    ids = [one.id if isinstance(one, BoundRule) else one for one in named]
    for one in ids:
        choose(dict.fromkeys(known), one, what)
    return ids


def chosen_bounds(result: Result, given: Any) -> Sequence[str]:
    """The ids of the bounds that a user named, or else the default ones."""
    return named_ids(given, result.formulas, "bound") or result.usual_bounds


def chosen_methods(result: Result, given: Any) -> list[Method]:
    """The methods that a user named, or else the default weightings."""
    return result.methods(given) or result.methods(default_weightings(result))
