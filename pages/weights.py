"""Weights: where each weighting puts its weight, and what that does."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.views import advice, previews
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.widgets import chart, pick_weighting
from mvbounds.plots import weights as plots
from mvbounds.plots.curves import bounds_along
from mvbounds.reporting import captions, frames

shell.enter()
st.title("Where the weight goes")
view = shell.current_view(preview=previews.weights)
result, voters = view.result, view.result.votes.n_voters
searched = [
    weighting for weighting in view.weightings if weighting not in ("uniform", "best", "prior")
]

advice.without_headline(view, result.certified())
has_one_axis = controls.toggle("One axis for all weightings", "axis", True)
weights = frames.weights_frame(result, view.weightings)
chart(
    "The optimised weights ρ*",
    [
        plots.weight_bars(weights, weighting, searched if has_one_axis else [])
        for weighting in searched
    ],
    captions.spread(result, searched),
    weights,
    terms=("Weights ρ", "Effective voters"),
)

chart(
    "Weight against loss",
    plots.weight_against_loss(weights, searched),
    f"{captions.weight_and_loss(weights, searched)} {captions.effects(result)}",
    weights,
    terms=("Out-of-bag",),
)
if view.is_withheld():
    shell.say_withheld("Pruning has no bound to show")
    advice.better_guarantee(view, result.certified())
    st.stop()
if view.show_all:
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
        kept = controls.slider("Voters kept", "keep", 1, voters, min(10, voters))
    pruned = frames.pruning_frame(result, weighting, view.bounds, kept)
    chart(
        "Pruning",
        bounds_along(pruned, "kept", "Heaviest voters kept", view.bounds, mark=kept),
        captions.pruning(pruned, kept, result.weighted(weighting).guarantee.id),
        pruned,
        terms=("Pruning", "KL"),
    )
    if result.own:
        st.caption(captions.FAILED_AS_VACUOUS)
    advice.better_guarantee(view, result.certified(weighting))
