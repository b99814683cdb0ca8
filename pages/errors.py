"""Errors: which voters err together."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.running.admission import can_write
from mvbounds.dashboard.views import overview, previews, safe_text
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.tables import show_table
from mvbounds.dashboard.views.widgets import chart, pick_weighting
from mvbounds.plots.margins import margins_chart
from mvbounds.plots.pairs import heatmap
from mvbounds.reporting import pair_captions
from mvbounds.reporting.margins import margins_caption, margins_frame
from mvbounds.reporting.pair_frames import (
    MEASURES,
    ORDERS,
    PairView,
    error_table,
    pairs_table,
    voter_order,
)
from mvbounds.text import shortened

TERMS = ("Error correlation", "Tandem loss t", "Exactly one errs", "Same wrong class")

shell.enter()
st.title("Which voters err together")
view = shell.current_view(preview=previews.errors)
votes = view.result.votes
if votes.n_voters < 2:
    st.info("One voter makes no pair. Use an ensemble of two or more.")
    st.stop()

with st.container(horizontal=True, gap="medium"):
    # With two classes, two wrong voters always name the same class.
    measures = {
        i: name for i, name in MEASURES.items() if i != "same_wrong" or len(votes.classes) > 2
    }
    measure = controls.pick("Measure", measures, "measure", help=explain(*TERMS))
    order = controls.pick("Order", {name: name for name in ORDERS}, "order")
    weighting = pick_weighting(view.weightings) if order == "Weight" else "uniform"

pairs = PairView.of(votes)
drawn = pairs.drawn(voter_order(view.result, pairs, order, weighting))
is_whole = can_write(7 * pairs.n_pairs, votes.n_voters * sum(map(len, pairs.names)))
listed = pairs if is_whole else drawn
chart(
    MEASURES[measure],
    heatmap(drawn, measure),
    pair_captions.heatmap(pairs, measure),
    listed.to_frame,
    TERMS,
)
st.caption(
    "The diagonal is left blank, as is a pair whose shared rows leave the figure undefined."
    + (
        f" {len(drawn.names)} evenly spaced voters are drawn; the download has "
        + ("every pair." if is_whole else "their pairs.")
        if len(drawn.names) < votes.n_voters
        else ""
    )
)
if measure in ("tandem", "same_wrong") and "same_wrong" in measures:
    st.markdown(pair_captions.same_wrong_share(view.result.uniform_evidence))

most, least = pairs.extremes()
if len(most) and not pairs.can_be_ranked():
    st.caption("No pair is singled out as most or least alike: that order may be mostly chance.")
    overview.offer_mixed_learners(view.result)
elif len(most):
    with st.grid(2, min_column_width=380):
        for title, table in (("Most alike", most), ("Least alike", least)):
            with st.card(title):
                show_table(pairs_table(table))

with st.card("One pair, row by row", height="content"):
    with st.container(horizontal=True):
        names = {name: shortened(name) for name in votes.names}
        first = controls.select("First voter", names, "first")
        second = controls.select("Second voter", names, "second", votes.names[1])
    counts = error_table(votes, votes.names.index(first), votes.names.index(second))
    finding = (
        pair_captions.pair(counts) if first != second else "This is one voter, set against itself."
    )
    st.markdown(safe_text.escape_markdown(finding))
    st.table(counts, width="content")

if view.result.has_whole_rows or view.result.test_votes:
    margins = margins_frame(view.result, "uniform" if view.result.prior is None else "prior")
    chart(
        "How far the right class leads",
        margins_chart(margins),
        margins_caption(margins),
        margins,
        ("Lead", "margin"),
    )
    basis = "equal weights" if view.result.prior is None else "the prior's weights"
    could = view.result.data and not view.result.has_whole_rows and not view.is_withheld()
    more = " A validation share, in the sidebar, turns such leads into the margin bound."
    st.caption(f"The vote has {basis}.{more if could else ''}")
