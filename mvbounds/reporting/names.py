"""What bounds and weightings are called, and which are shown. A frame carries a user's own."""

import json

import pandas as pd

from mvbounds.runs import Result
from mvbounds.theory import BOUNDS, MAIN_BOUNDS, MAIN_WEIGHTINGS, WEIGHTINGS, WHOLE_ROW_BOUNDS

_LABELS = {
    **{i: idea.label for i, idea in (WEIGHTINGS | BOUNDS).items()},
    "cross_fit": "Cross-fit",
    "holdout": "Hold-out bound",
    "test_error": "Test error",
}


def name_in(frame: pd.DataFrame | None, idea: str) -> str:
    """The label of a bound or a weighting in this frame."""
    own = {} if frame is None else frame.attrs.get("own", {})
    return str(own[idea]["label"] if idea in own else _LABELS.get(idea, idea))


def with_own_names(frame: pd.DataFrame, result: Result) -> pd.DataFrame:
    """The frame, which now says how the result's own bounds are shown."""
    frame.attrs["own"] = result.own_looks
    return frame


def with_stored_names(frame: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """The same for a study, whose table has the labels of the bounds that it holds."""
    stored = {
        i: name
        for cell in table["bound_labels"].unique()
        for i, name in json.loads(cell or "{}").items()
    }
    frame.attrs["own"] = {i: {"label": name} for i, name in stored.items() if i not in _LABELS}
    return frame


def default_bounds(result: Result) -> tuple[str, ...]:
    """The paper's bounds, then those that whole rows allow, and then the user's own."""
    whole = WHOLE_ROW_BOUNDS if result.has_whole_rows else ()
    return (*MAIN_BOUNDS, *whole, *(rule.id for rule in result.own))


def default_weightings(result: Result) -> tuple[str, ...]:
    return MAIN_WEIGHTINGS if result.prior is None else ("prior", *MAIN_WEIGHTINGS)


def study_bounds(table: pd.DataFrame, every: bool = False) -> list[str]:
    """The bounds to show of a study."""
    whole = WHOLE_ROW_BOUNDS if table["validation_share"].any() else ()
    own = with_stored_names(pd.DataFrame(), table).attrs["own"]
    return [*(BOUNDS if every else (*MAIN_BOUNDS, *whole)), *(i for i in own if i in table)]
