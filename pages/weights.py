"""Weights: where each weighting puts its weight, and what that does."""

import streamlit as st

from mvbounds.dashboard import previews, shell
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.safe_text import escape_markdown
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart, metric, pick_weighting
from mvbounds.plots import bounds_along, guarantees_against_error, weights as plots
from mvbounds.reporting import captions, frames, name_in

shell.enter()
st.title("Where the weight goes")
view = shell.current_view(preview=previews.weights)
result, voters = view.result, view.result.votes.n_voters
searched = [
    weighting for weighting in view.weightings if weighting not in ("uniform", "best", "prior")
]

shares_axis = st.toggle("One axis for all weightings", True, key="axis", **IN_URL)
weights = frames.weights_frame(result, view.weightings)
chart(
    "The optimised weights ρ*",
    [plots.weight_bars(weights, weighting, searched * shares_axis) for weighting in searched],
    captions.spread(result, searched),
    weights,
    terms=("Weights ρ", "Effective voters"),
)
with st.grid(len(view.weightings), min_column_width=150):
    for weighting in view.weightings:
        effective = result.weighted(weighting).effective_voters
        metric(
            "Effective voters",
            f"{effective:,.1f}",
            f"Effective voters: {escape_markdown(name_in(weights, weighting))}",
        )

own = frames.own_bounds_frame(result, view.weightings)
chart(
    "Own bound and test error",
    guarantees_against_error(own, [name_in(own, w) for w in own["weighting"]], "Weights"),
    captions.effects(result),
    own,
    terms=("Bound", "Test error"),
)

with st.grid(2, min_column_width=380):
    chart(
        "Weight against loss",
        plots.weight_against_loss(weights, searched),
        captions.weight_and_loss(weights, searched),
        weights,
        terms=("Out-of-bag",),
    )
    steps = frames.trace_frame(result, searched)
    chart(
        "The search for weights",
        plots.search_traces(steps),
        captions.traces(steps),
        steps,
        ("λ form",),
    )

if voters > 1:
    st.subheader("Keep only the heaviest voters", anchor=False, help=explain("Pruning"))
    with st.container(horizontal=True, gap="medium"):
        weighting = pick_weighting(view.weightings)
        if st.session_state.get("keep", 1) > voters:  # the ensemble has shrunk
            st.session_state["keep"] = voters
        kept = st.slider("Voters kept", 1, voters, min(10, voters), key="keep", **IN_URL)
    pruned = frames.pruning_frame(result, weighting, view.bounds, kept)
    chart(
        "Pruning",
        bounds_along(pruned, "kept", "Heaviest voters kept", view.bounds, mark=kept),
        captions.pruning(pruned, kept, result.weighted(weighting).guarantee.id),
        pruned,
        terms=("Pruning", "KL"),
    )
