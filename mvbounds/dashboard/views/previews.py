"""Pictures of unfinished work. They have no figure to read off, no sentence and no download."""

import secrets
from collections.abc import Iterable

import plotly.graph_objects as go
import streamlit as st

from mvbounds.plots.bounds import bounds_against_error
from mvbounds.plots.pairs import heatmap
from mvbounds.plots.weights import weight_bars
from mvbounds.reporting import frames
from mvbounds.reporting.names import default_weightings
from mvbounds.reporting.pair_frames import PairView
from mvbounds.runs.result import Result
from mvbounds.text import counted

_SEARCHED = ("fo", "tnd")


def show(so_far: str, figures: Iterable[go.Figure], columns: int = 1) -> None:
    with st.container(border=True):
        st.markdown(f":orange-badge[Unfinished] {so_far} The picture will still change.")
        place = st.grid(columns, min_column_width=250)
        for figure in figures:
            key = f"preview-{secrets.token_hex(4)}"  # one run draws many in the same place
            place.plotly_chart(figure, key=key, config={"staticPlot": True}, alt="Unfinished chart")


def bounds(result: Result) -> None:
    frame = frames.bounds_frame(result, default_weightings(result), result.usual_bounds)
    show(first_voters(result), [bounds_against_error(frame).update_traces(text=None)])


def errors(result: Result) -> None:
    if result.votes.n_voters < 2:
        return bounds(result)
    pairs = PairView.of(result.votes, ["correlation"])
    return show(first_voters(result), [heatmap(pairs.drawn(), "correlation")])


def weights(result: Result) -> None:
    frame = frames.weights_frame(result, _SEARCHED)
    show(first_voters(result), (weight_bars(frame, one, _SEARCHED) for one in _SEARCHED), 2)


def first_voters(result: Result) -> str:
    """A preview stops growing once it would be slow to draw. The progress bar counts on."""
    return f"This shows only the first {counted(result.votes.n_voters, 'voter')}."
