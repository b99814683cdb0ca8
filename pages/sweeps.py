"""Sweeps: bounds and test error as the ensemble size, or another setting, moves."""

import streamlit as st

from mvbounds.dashboard import results, safe_text, shell
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart, pick, pick_weighting, trains
from mvbounds.plots import bounds_along
from mvbounds.reporting import captions, unit_of
from mvbounds.runs import SWEEPS

shell.enter()
st.title("What moves the bounds")
view = shell.current_view()
result = view.result

name = pick("Vary", {name: sweep.label for name, sweep in SWEEPS.items()}, "vary")
sweep = SWEEPS[name]
with st.container(horizontal=True, gap="medium"):
    weighting = pick_weighting(view.weightings)
    repeats = st.slider(
        "Repeats",
        1,
        10,
        key="repeats",
        help="Each repeat trains on another split, with the next seed.",
        disabled=result.data is None,
        width=260,
        **IN_URL,
    )
if sweep.retrains and not trains(view):
    st.stop()

bounds = view.bounds
if name == "labelled" and "dis" in result.weightings:
    bounds = tuple(dict.fromkeys([*bounds, "dis"]))
elif name == "labelled":
    st.caption("With more than two classes no bound can use unlabelled rows. Try MAGIC to see DIS.")

frame, doubts = results.sweep_of(view, name, weighting, bounds, repeats if result.data else 1)
for doubt in doubts:
    safe_text.warning(f"In a run of this sweep: {doubt}")
chart(
    f"Against {sweep.label.lower()}",
    bounds_along(
        frame,
        "value",
        sweep.axis.replace("rows", f"{unit_of(result)}s"),
        bounds,
        log=sweep.log_axis,
    ),
    captions.sweep(frame, bounds),
    frame.rename(columns={"value": name}),
    terms=(*bounds, "Test error"),
)
st.caption(
    (
        "Each point trains its own ensemble. "
        if sweep.retrains
        else "Every point reuses the same voters. "
    )
    + "The weights are optimised anew at each point. With repeats, the line is their mean and the "
    "band their range. Each bound holds on its own: picking the best point costs confidence."
)
