"""A pinned result beside the current one. The pin is its settings, so a link can carry it."""

import pandas as pd
import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.state import address
from mvbounds.dashboard.state.choices import CONTROLS, Choices
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import safe_text
from mvbounds.dashboard.views.widgets import chart
from mvbounds.exceptions import InputError, choose
from mvbounds.plots.bounds import bounds_of_one_vote
from mvbounds.reporting import captions, frames
from mvbounds.reporting.statements.guarantees import promise
from mvbounds.reporting.tables import describe
from mvbounds.runs.certified_vote import CertifiedVote

_LONGEST = 1000  # characters of a pin


def button(now: Choices) -> None:
    """Pin the result on show, or let the pinned one go."""
    is_pinned = bool(address.word("pin"))
    st.button(
        "Unpin" if is_pinned else "Pin to compare",
        on_click=address.change,
        kwargs={"pin": None if is_pinned else now.to_text()},
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        help=None if is_pinned else "Keeps this result on the page while you change the settings.",
    )


def compare(now: Choices, view: View) -> None:
    """Draw both results, if there is a pin that differs. A bad pin spoils nothing else."""
    if not (text := address.word("pin")[:_LONGEST]):
        return
    try:
        then = Choices.from_text(text)
        pinned = shell.view_of(then)
        votes = [_vote(then, pinned), _vote(now, view)]
    except InputError as error:
        safe_text.warning(f"The pinned result cannot be shown. {error}")
        return
    if then.is_own:
        st.caption(
            "A pin keeps the settings and not your file: it follows the file, the label and the "
            "columns that the Data page has now."
        )
    if not (changes := _changes(then, now, pinned, view)):
        st.info("Pinned. Now change a setting, and the two results stand side by side.")
        return
    only_then = (f for f in pinned.result.findings if f not in view.result.findings)
    safe_text.findings(only_then, "About the pinned result: ")
    st.markdown(
        "**What changed.** " + safe_text.escape_markdown(f"{changes}. {captions.change(*votes)}")
    )
    if pinned.is_withheld() or view.is_withheld():  # one side has no bounds to draw
        return
    both = [
        frames.bounds_frame(side.result, [choices["weighting"]], side.bounds)
        for choices, side in ((then, pinned), (now, view))
    ]
    top = 1.1 * pd.concat(both)[["value", "test_error", "holdout_bound"]].max(axis=None)
    with st.grid(2, min_column_width=380):
        sides = zip(("Pinned", "Now"), (pinned, view), votes, both, strict=True)
        for title, side, vote, frame in sides:
            finding = f"{describe(side.result)}. {vote.label}: {promise(vote.certificate)}"
            figure = bounds_of_one_vote(frame).update_xaxes(range=[0, top])
            chart(title, figure, finding, frame)
    cases = ", but a random split's does not cover new patients"
    cases = cases if then.splits_patients or now.splits_patients else ""
    st.caption(
        f"Each guarantee holds on its own{cases}. Keeping the better of the two costs confidence."
    )


def with_vote(choices: Choices, weighting: str, quotes: bool) -> Choices:
    return Choices({**choices.values, "weighting": weighting, "tightest": quotes})


def _vote(choices: Choices, view: View) -> CertifiedVote:
    choose(view.result.all_weightings, choices["weighting"], "weighting")
    return view.result.certified(
        choices["weighting"], view.quotable if choices["tightest"] else None
    )


def _changes(then: Choices, now: Choices, pinned: View, view: View) -> str:
    """The settings that differ, of those that apply to both."""

    def shown(choices: Choices, side: View, key: str) -> str:
        if key == "weighting":
            return side.result.all_weightings[choices[key]].label
        return choices.shown(key)

    return "; ".join(
        f"{CONTROLS[key][0]}: {shown(then, pinned, key)} → {shown(now, view, key)}"
        for key in CONTROLS
        if then.applies(key) and now.applies(key) and then[key] != now[key]
    )
