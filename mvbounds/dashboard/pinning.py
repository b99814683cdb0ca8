"""A pinned result beside the current one. The pin is its settings, so a link can carry it."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from mvbounds.dashboard import safe_text, shell, sources
from mvbounds.dashboard.choices import CONTROLS, Choices
from mvbounds.dashboard.results import View
from mvbounds.dashboard.widgets import chart
from mvbounds.exceptions import InputError, choose
from mvbounds.plots import bounds_against_error
from mvbounds.reporting import captions, describe, frames
from mvbounds.runs import CertifiedVote


def button(now: Choices) -> None:
    """Pin the result on show, or let the pinned one go."""
    is_pinned = bool(st.session_state["pin"])
    st.button(
        "Unpin" if is_pinned else "Pin to compare",
        on_click=st.session_state.update,
        args=({"pin": "" if is_pinned else now.to_text()},),
        icon=":material/keep_off:" if is_pinned else ":material/keep:",
        help=None if is_pinned else "Keeps this result on the page while you change the settings.",
    )


def compare(now: Choices, view: View) -> None:
    """Draw both results, if there is a pin that differs. A bad pin spoils nothing else."""
    if not (text := st.session_state["pin"]):
        return
    try:
        then = Choices.from_text(text)
        pinned = shell.view_of(then)
        votes = [_vote(then, pinned), _vote(now, view)]
    except InputError as error:
        safe_text.warning(f"The pinned result cannot be shown. {error}")
        return
    if then.data in (sources.TABLE, sources.VOTES):
        st.caption(
            "A pin keeps the settings and not your file: it follows the file, the label and the "
            "columns that the Data page has now."
        )
    if not (changes := _changes(then, now, pinned, view)):
        st.info("Pinned. Now change a setting, and the two results stand side by side.")
        return
    for warning in pinned.result.warnings:
        if warning not in view.result.warnings:
            safe_text.warning(f"About the pinned result: {warning}")
    st.markdown(
        "**What changed.** " + safe_text.escape_markdown(f"{changes}. {captions.change(*votes)}")
    )
    both = [frames.bounds_frame(v.result, v.weightings, v.bounds) for v in (pinned, view)]
    top = 1.12 * pd.concat(both)[["value", "test_high", "holdout_bound"]].max(axis=None)
    with st.grid(2, min_column_width=380):
        sides = zip(("Pinned", "Now"), (pinned, view), votes, both, strict=True)
        for title, side, vote, frame in sides:
            finding = f"{describe(side.result)}. {vote.label}: {vote.certificate.promise}"
            figure = bounds_against_error(frame).update_yaxes(range=[0, top])
            chart(title, figure.update_traces(text=None), finding, frame)
    doubt = ", unless a warning about it applies" * any(v.result.warnings for v in (pinned, view))
    st.caption(
        f"Each guarantee holds on its own{doubt}. Keeping the better of the two costs confidence."
    )


def with_vote(choices: Choices, weighting: str, quotes: bool) -> Choices:
    return replace(choices, values={**choices.values, "weighting": weighting, "tightest": quotes})


def _vote(choices: Choices, view: View) -> CertifiedVote:
    choose(view.result.all_weightings, choices["weighting"], "weighting")
    return view.result.vote(choices["weighting"], view.quotable if choices["tightest"] else None)


def _changes(then: Choices, now: Choices, pinned: View, view: View) -> str:
    """The settings that differ, of those that apply to both."""

    def shown(choices: Choices, side: View, key: str) -> str:
        return (
            side.result.all_weightings[choices[key]].label
            if key == "weighting"
            else choices.shown(key)
        )

    return "; ".join(
        f"{CONTROLS[key][0]}: {shown(then, pinned, key)} → {shown(now, view, key)}"
        for key in CONTROLS
        if then.applies(key) and now.applies(key) and then[key] != now[key]
    )
