"""Bounds: one sentence to quote, the three pictures, and every bound at every weighting."""

import streamlit as st

from mvbounds import text
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_vote
from mvbounds.dashboard.state import results
from mvbounds.dashboard.views import advice, headline, overview, pinning, safe_text
from mvbounds.dashboard.views.tables import show_table
from mvbounds.dashboard.views.widgets import chart, metric
from mvbounds.datasets.catalog import DATASETS
from mvbounds.plots import bounds as plots
from mvbounds.reporting import captions, frames
from mvbounds.reporting.tables import (
    bounds_table,
    describe,
    missing_reasons,
    unit_of,
    vacuous_reasons,
    what_holds,
)

choices = shell.enter()
with st.container(horizontal=True, vertical_alignment="bottom", gap="small", key="opening"):
    words, weights = st.container(gap=None), st.container(width="content", gap="xsmall")
words.title("What can be guaranteed")
words.markdown(
    "Many classifiers vote, and mvbounds proves how often that vote can err on new data. It uses "
    "the first-order (FO), C- and tandem (TND) bounds from "
    "[a paper by Masegosa et al. (2020)](https://arxiv.org/abs/2007.13532)."
)
view = shell.current_view(introduce=False, preview=overview.preview)
result = view.result
words.container(key="described").caption(safe_text.escape_markdown(describe(result)))
with weights:
    method = chosen_vote.pick_weighted(view)
weighting = method.id
vote, certificate = result.certified(method), result.weighted(weighting)
with headline.with_proof(view, vote):
    if choices.data in DATASETS and DATASETS[choices.data].group_column:
        fresh = results.on_new_groups(view, weighting, choices.synthetic["noise"])
        st.markdown(f"**{captions.new_patients(fresh, vote.certificate.guarantee, result.delta)}**")
advice.better_guarantee(view, vote)

now = pinning.with_vote(choices, weighting, method.quote is not None)
with st.container():  # one element, so that the pictures keep their places with or without a pin
    pinning.compare(now, view)
overview.draw(view, vote)
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    headline.export_button(method)
    pinning.button(now)
    shell.link("learn", "Learn the ideas in twenty minutes")
if view.is_withheld():  # the headline has said so
    st.stop()

compared = frames.bounds_frame(result, view.weightings, view.bounds)
card = chart(
    "Bounds against test error",
    plots.bounds_against_error(compared),
    captions.bounds(result, compared),
    compared,
    terms=(*view.bounds, "Test error", "Hold-out bound", "Vacuous"),
)
with card:
    show_table(bounds_table(result, view.weightings, view.bounds))
if reasons := vacuous_reasons(result, view.weightings, view.bounds):
    with st.expander("Why some bounds are vacuous", expanded=len(reasons) <= 3):
        safe_text.bullets(reasons)
if gap := captions.search_gap(result, view.weightings, view.bounds):
    st.caption(safe_text.escape_markdown(gap))
asked = [i for i in certificate.bounds if view.show_all or i in view.bounds]
for reason in missing_reasons(result, view.weightings, asked):
    st.caption(safe_text.escape_markdown(reason))
exception = " The hold-out bound needs weights chosen without the test rows."
uncovered = " None of them covers new patients." if choices.splits_patients else ""
st.caption(
    f"{what_holds(result)}{uncovered} FO, the C-bound and TND hold for all weights at once."
    f"{exception if result.test_votes else ''} Trying many settings and keeping the best costs "
    "confidence."
)

if view.show_all:
    parts = frames.parts_frame(result, weighting, view.bounds)
    chart(
        "What the bounds are made of",
        plots.parts_of_bounds(parts),
        captions.parts(parts, weighting),
        parts,
        terms=("Oracle bound", "KL"),
    )
    moments, units = certificate.moments, f"{unit_of(result).capitalize()}s"
    with st.grid(5, min_column_width=130):
        metric("Gibbs loss g", text.percent(moments.gibbs) if moments.rows else "–")
        metric("Tandem loss t", text.percent(moments.tandem) if moments.pair_rows else "–")
        metric(
            "KL",
            f"{moments.kl:.3f}",
            "KL from uniform" if result.prior is None else "KL from the prior",
        )
        metric("n", f"{moments.rows:,}", f"{units} per voter n")
        metric("m", f"{moments.pair_rows:,}", f"{units} per pair m")
