"""Sweeps: bounds and test error as the ensemble size, or another setting, moves."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.state import results
from mvbounds.dashboard.views import advice, previews, safe_text
from mvbounds.dashboard.views.widgets import chart, pick_weighting
from mvbounds.plots.curves import bounds_along
from mvbounds.reporting import captions
from mvbounds.reporting.tables import unit_of
from mvbounds.runs.sweeps import SWEEPS
from mvbounds.text import counted

shell.enter()
st.title("What moves the bounds")
view = shell.current_view(preview=previews.bounds)
result = view.result
if view.is_withheld():
    shell.say_withheld("No setting moves the bounds")
    advice.better_guarantee(view, result.certified())
    st.stop()

name = controls.pick("Vary", {name: sweep.label for name, sweep in SWEEPS.items()}, "vary")
sweep = SWEEPS[name]
with st.container(horizontal=True, gap="medium"):
    weighting = pick_weighting(view.weightings)
    repeats = controls.slider(
        "Repeats",
        "repeats",
        1,
        10,
        1,
        help="Each repeat trains on another split, with the next seed.",
        disabled=result.data is None,
        width=260,
    )
advice.without_headline(view, result.certified(weighting))
if sweep.retrains and not result.data:
    st.info("Vary Ensemble size or δ. This needs a table to train on, and votes have none.")
    st.stop()
if name == "depth" and result.settings:
    kind = result.settings.voter_kind
    if not kind.has_depth:
        st.info(kind.depth_note)
        st.stop()
    if kind.depth_note:
        st.caption(kind.depth_note)

bounds = view.bounds
if name == "labelled" and "dis" in result.weightings:
    bounds = tuple(dict.fromkeys([*bounds, "dis"]))
elif name == "labelled":
    st.caption("Try MAGIC to see DIS. With more than two classes no bound can use unlabelled rows.")


setting = sweep.label.lower().replace("rows", f"{unit_of(result)}s")


def curves(frame: pd.DataFrame) -> go.Figure:
    axis = sweep.axis.replace("rows", f"{unit_of(result)}s")
    return bounds_along(frame, "value", axis, bounds, log=sweep.log_axis)


def so_far(frame: pd.DataFrame) -> None:
    previews.show(f"{counted(len(frame), 'point')} so far.", [curves(frame)])


repeats = repeats if result.data else 1
frame, findings = results.sweep_of(view, name, weighting, bounds, repeats, so_far)
safe_text.findings(findings, "In a run of this sweep: ")
chart(
    f"Against {setting}",
    curves(frame),
    captions.sweep(frame, bounds, setting),
    frame.rename(columns={"value": name}),
    terms=(*bounds, "Test error"),
)
st.caption(
    (
        "Each point trains its own ensemble. "
        if sweep.retrains
        else "Every point reuses the same voters. "
    )
    + ("" if weighting in ("uniform", "prior") else "The weights are chosen anew at each point. ")
    + ("The line is the repeats' mean, and the band their range. " if repeats > 1 else "")
    + (f"{captions.FAILED_AS_VACUOUS} " if result.own else "")
    + ("Each built-in bound" if result.own else "Each bound")
    + " holds on its own: picking the best point costs confidence."
)
advice.better_guarantee(view, result.certified(weighting))
