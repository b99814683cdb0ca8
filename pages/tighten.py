"""Tighten: how small a guarantee can I get on this data, and what does it cost?"""

import streamlit as st

from mvbounds.dashboard import by_class, chosen_vote, previews, results, safe_text, shell
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart
from mvbounds.plots import guarantees_against_error
from mvbounds.reporting import methods, rows_advice, unit_of

choices = shell.enter()
st.title("How small can the guarantee get?")
chosen = chosen_vote.of(shell.current_view(preview=previews.bounds), "tightest")
view, certificate = chosen.view, chosen.vote.certificate
result, unit = view.result, unit_of(view.result)

with st.container(border=True, gap="xsmall"):
    chosen_vote.headline(chosen.vote)
    chosen_vote.export_button(chosen.method, primary=True)

frame = methods.tighten_frame(result)
chart(
    "Bound and test error by method",
    guarantees_against_error(frame, frame["method"], "Method"),
    methods.tighten_caption(frame, unit),
    frame,
    terms=("Tightest", "Hold-out bound", "Cross-fit vote", "tnd"),
)
st.dataframe(methods.tighten_table(frame, unit), hide_index=True)
with st.grid(2, min_column_width=250):
    st.card("The hold-out bound").markdown(
        "It counts the mistakes of the TND-weighted vote on the test rows, and is as a rule the "
        "tightest. No voter may train on those rows, and they may choose no setting."
    )
    st.card("The cross-fit vote").markdown(
        "Three ensembles each train on two thirds of the rows and are scored on the rest. Errors "
        "cancel inside each before it is scored, and it needs no test rows. It needs a table to "
        "train on, and is another predictor than the weighted vote."
    )

with st.card("How much data?", height="content"):
    target = st.number_input(
        "Target error, in percent", 0.01, 99.0, 5.0, 1.0, "%g", key="target", width=220, **IN_URL
    )
    advice = rows_advice(certificate, target / 100)
    st.markdown(safe_text.escape_markdown(advice))
    if result.test_votes and certificate.guarantee.id != "holdout":
        held_out = result.vote("holdout").recertified(shares=certificate.shares).certificate
        advice = rows_advice(held_out, target / 100)
        st.markdown(safe_text.escape_markdown(f"With the hold-out bound instead: {advice}"))

by_class.show(certificate)

if result.data and not choices.settings.validation_share:
    full, half = (
        results.result_of(view.source, bags, result.delta, choices.prior(bags.n_voters))
        for bags in methods.full_and_half_bags(choices.settings)
    )
    for warning in dict.fromkeys([*full.warnings, *half.warnings]):
        if warning not in result.warnings:
            safe_text.warning(warning)
    bags = methods.bags_frame(full, half, view.weightings, certificate.shares)
    chart(
        "Would smaller bags help?",
        guarantees_against_error(bags, bags["method"], "Bags and weights"),
        methods.bags_caption(bags),
        bags,
        terms=("Bag", "Out-of-bag"),
    )
    st.caption(
        "Half bags leave more rows to score each voter, and far more for each pair. The price of "
        "finite data falls, but each voter learns from fewer rows."
    )
