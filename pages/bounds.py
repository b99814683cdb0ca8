"""Bounds: one sentence to quote, and the bounds against the test error."""

import streamlit as st

from mvbounds import text
from mvbounds.dashboard import by_class, chosen_vote, pinning, previews, results, safe_text, shell
from mvbounds.dashboard.widgets import chart, metric
from mvbounds.datasets import DATASETS
from mvbounds.plots import bounds as plots
from mvbounds.reporting import (
    bounds_table,
    captions,
    frames,
    missing_reasons,
    unit_of,
    vacuous_reasons,
    what_holds,
)

choices = shell.enter()
st.title("What can be guaranteed")
st.markdown(
    "mvbounds trains an ensemble of classifiers, lets them vote, and proves how often that vote "
    "can err on new data."
)
view = shell.current_view(preview=previews.bounds)
result = view.result

top = st.container(border=True, gap="xsmall")
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    weighting, quote = chosen_vote.pick_weighted(view)
    chosen_vote.export_button(chosen_vote.WEIGHTED)
    pinning.button(now := pinning.with_vote(choices, weighting, quote is not None))

vote, certificate = result.vote(weighting, quote), result.weighted(weighting)
with top:
    chosen_vote.headline(vote)
    if choices.data in DATASETS and DATASETS[choices.data].group_column:
        fresh = results.on_new_groups(view, weighting, choices.synthetic["noise"])
        st.markdown(f"**{captions.new_patients(fresh, vote.certificate.guarantee, result.delta)}**")

pinning.compare(now, view)
compared = frames.bounds_frame(result, view.weightings, view.bounds)
chart(
    "Bounds against test error",
    plots.bounds_against_error(compared),
    captions.bounds(result, compared),
    compared,
    terms=(*view.bounds, "Test error", "Hold-out bound", "Vacuous"),
    picture_first=True,
)
st.dataframe(bounds_table(result, view.weightings, view.bounds), hide_index=True)
if reasons := vacuous_reasons(result, view.weightings, view.bounds):
    with st.expander("Why some bounds are vacuous", expanded=len(reasons) <= 3):
        safe_text.bullets(reasons)
asked = (b for i, b in certificate.bounds.items() if view.show_all or i in view.bounds)
for reason in missing_reasons(asked):
    st.caption(safe_text.escape_markdown(reason))
exception = " The hold-out bound needs weights chosen without the test rows."
st.caption(
    f"{what_holds(result)} FO, the C-bound and TND hold for all weights at once."
    f"{exception if result.test_votes else ''} Trying many settings and keeping the best costs "
    "confidence."
)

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

by_class.show(vote.certificate)

shell.link("tighten", "How small can the guarantee get?")
shell.link("learn", "Learn the ideas in twenty minutes")
