"""Pictures of unfinished work. They have no figure to read off, no sentence and no download."""

import secrets

import plotly.graph_objects as go
import streamlit as st

from mvbounds.plots import bounds_against_error, heatmap, weight_bars
from mvbounds.reporting import PairView, default_bounds, default_weightings, frames
from mvbounds.runs import Result
from mvbounds.text import counted

_SEARCHED = ("fo", "tnd")


def show(so_far: str, *figures: go.Figure) -> None:
    with st.container(border=True):
        st.markdown(f":orange-badge[Unfinished] {so_far} The picture will still change.")
        place = st.grid(len(figures), min_column_width=250)
        for figure in figures:
            key = f"preview-{secrets.token_hex(4)}"  # one run draws many in the same place
            place.plotly_chart(figure, key=key, config={"staticPlot": True}, alt="Unfinished chart")


def bounds(result: Result) -> None:
    frame = frames.bounds_frame(result, default_weightings(result), default_bounds(result))
    show(_first_voters(result), bounds_against_error(frame).update_traces(text=None))


def errors(result: Result) -> None:
    if result.votes.n_voters < 2:
        return bounds(result)
    pairs = PairView.of(result.votes)
    return show(_first_voters(result), heatmap(pairs.drawn(), "correlation"))


def weights(result: Result) -> None:
    frame = frames.weights_frame(result, _SEARCHED)
    show(_first_voters(result), *(weight_bars(frame, one, _SEARCHED) for one in _SEARCHED))


def _first_voters(result: Result) -> str:
    return f"{counted(result.votes.n_voters, 'voter')} so far."
