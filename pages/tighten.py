"""Tighten: how small a guarantee can I get on this data, and what does it cost?"""

import streamlit as st

from mvbounds.dashboard import results, safe_text, shell
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.widgets import chart, headline, trains
from mvbounds.plots import guarantees_against_error
from mvbounds.reporting import captions, full_and_half_bags, tighten_frame, tighten_table, unit_of

choices = shell.enter()
st.title("How small can the guarantee get?")
view = shell.current_view()
if not trains(view):
    st.stop()

source, delta = view.source, view.result.delta
full, half = (
    results.result_of(source, bags, delta) for bags in full_and_half_bags(choices.settings)
)
crossed = results.cross_fit_of(source, choices.settings, delta)
frame = tighten_frame(full, half, crossed, view.weightings)
for warning in dict.fromkeys([*full.warnings, *half.warnings, *crossed.certificate.warnings]):
    if warning not in view.result.warnings:
        safe_text.warning(warning)

with st.container(border=True, gap="xsmall"):
    headline(crossed.certificate.scope, crossed.certificate.guarantee, delta)
    st.caption(
        "This is the cross-fit vote. It is a different predictor from the weighted vote on the "
        "other pages, and its bound does not cover that one.",
        help=explain("Cross-fit vote"),
    )

chart(
    "Bound and test error by method",
    guarantees_against_error(frame, frame["method"], "Method"),
    captions.tighten(frame, unit_of(full)),
    frame,
    terms=("Out-of-bag", "Cross-fit vote", "Hold-out bound"),
)
st.dataframe(tighten_table(frame, unit_of(full)), hide_index=True)
st.caption(
    "Only the hold-out bound needs the test rows: the other methods could train on them too. Each "
    "bound holds on its own, so choose the method first, or give each of k methods δ/k."
)

with st.grid(3, min_column_width=250):
    st.card("Smaller bags").markdown(
        "Half bags leave more rows to score each voter, and far more for each pair. The price of "
        "finite data falls, but each voter learns from fewer rows."
    )
    st.card("The cross-fit vote").markdown(
        "Three ensembles each train on two thirds of the rows and are scored on the rest. Errors "
        "cancel inside each before it is scored, and every row is still trained on. To take one "
        "away, fit `mvbounds.CrossFitClassifier`."
    )
    st.card("The hold-out bound").markdown(
        "Counting mistakes on fresh rows is as a rule tighter still. It costs those rows, which no "
        "voter may train on, and it holds only while they choose nothing."
    )
