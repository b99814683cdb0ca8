"""The first screen's three pictures: the bounds, the weights, and who errs with whom."""

from collections.abc import Iterator
from contextlib import suppress

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard import shell
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.state import address
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import previews
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.safe_text import escape_markdown
from mvbounds.exceptions import InputError
from mvbounds.plots.bounds import bounds_of_one_vote
from mvbounds.plots.canvas import compact
from mvbounds.plots.pairs import small_heatmap
from mvbounds.plots.weights import weight_bars
from mvbounds.reporting import captions, frames, pair_captions
from mvbounds.reporting.pair_frames import PairView
from mvbounds.runs.result import Result
from mvbounds.training.kinds import VOTER_KINDS

_MOST_DRAWN = 100  # voters in the heatmap, which then has two pixels a cell
_MIXED = {"kind": VOTER_KINDS["mixed"].label, "voters": "40"}  # eight of each family


def draw(view: View, weighting: str) -> None:
    """The cards come one by one, so that the bounds do not wait for the pairs."""
    result = view.result
    cards = st.container(key="overview").grid(2 if view.is_withheld() else 3, min_column_width=270)
    if not view.is_withheld():
        bounds = _card(cards, "The bounds", ("Bound", "Test error", "Hold-out bound"), "tighten")
        _fill(bounds, "bounds", _bounds(result, weighting), captions.use_of_test_rows(result))

    weights = _card(cards, "The weights ρ*", ("Weights ρ", "Effective voters"), "weights")
    _fill(weights, "weights", _weights(result, weighting), captions.spread(result, [weighting]))

    errors = _card(cards, "Who errs together", ("Error correlation",), "errors")
    if result.votes.n_voters < 2:
        remedy = " Raise **Ensemble size** in the sidebar." if result.data else ""
        errors.markdown(f"One voter makes no pair.{remedy}")
        return
    with errors:
        pairs, finding = jobs.compute(
            view.source.owner,
            ("overview's pairs", view.source.key, result.settings),
            lambda _: _pairs(result),
            "Comparing the voters",
        )
    _fill(errors, "errors", compact(small_heatmap(pairs, result.votes.n_voters)), finding)
    if not pairs.can_be_ranked():
        with errors:
            offer_mixed_learners(result)


def preview(result: Result) -> None:
    """The same three pictures, of the voters that have been trained so far."""

    def figures() -> Iterator[go.Figure]:
        named = {result.all_weightings[i].label: i for i in result.weightings}
        weighting = named.get(address.word("weighting"), "tnd")
        yield _bounds(result, weighting).update_traces(text=None)
        yield _weights(result, weighting)
        if result.votes.n_voters > 1:
            yield compact(small_heatmap(_pairs(result)[0], result.votes.n_voters))

    previews.show(previews.first_voters(result), figures(), columns=3)


def offer_mixed_learners(result: Result) -> None:
    """One click to voters of five families, if this table can train them."""
    if not result.data or not result.settings or result.settings.kind == "mixed":
        return
    with suppress(InputError):
        VOTER_KINDS["mixed"].check_table(result.data)
        st.button(
            "Try mixed learners",
            on_click=address.change,
            kwargs=_MIXED,
            help=f"Trains {_MIXED['voters']} voters of five families. Each family tends to err "
            "together, which shows as blocks.",
            type="tertiary",
            icon=":material/grid_view:",
        )


def _card(cards: DeltaGenerator, title: str, terms: tuple[str, ...], page: str) -> DeltaGenerator:
    card = cards.card(title.replace("*", r"\*"), help=explain(*terms))
    with card.header_extras:
        shell.link(page, shell.PAGES[page])
    return card


def _fill(card: DeltaGenerator, name: str, figure: go.Figure, finding: str) -> None:
    config = {"displayModeBar": False, "doubleClick": False}
    figure.update_layout(dragmode=False)  # so that a swipe scrolls the page
    card.plotly_chart(figure, key=f"overview-{name}", config=config, alt=finding)
    card.markdown(f":small[{escape_markdown(finding)}]")


def _bounds(result: Result, weighting: str) -> go.Figure:
    shown = dict.fromkeys([*result.usual_bounds, result.weighted(weighting).guarantee.id])
    return compact(bounds_of_one_vote(frames.bounds_frame(result, [weighting], list(shown))))


def _weights(result: Result, weighting: str) -> go.Figure:
    figure = weight_bars(frames.weights_frame(result, [weighting]), weighting)
    return compact(figure.update_xaxes(showticklabels=False).update_yaxes(title_text=""))


def _pairs(result: Result) -> tuple[PairView, str]:
    pairs = PairView.of(result.votes, ["correlation"])
    return pairs.clustered(_MOST_DRAWN), pair_captions.at_a_glance(pairs)
