"""A browser fetches Plotly only when a chart arrives, which takes seconds. It can do that early."""

import secrets
import sys
from importlib import import_module

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

_SHELL = "mvbounds.dashboard.shell"


def blank_chart(place: DeltaGenerator) -> None:
    """Send a chart with nothing on it, while the server is busy."""
    hidden = {"visible": False}
    figure = go.Figure(layout={"template": {}, "xaxis": hidden, "yaxis": hidden, "height": 10})
    place.plotly_chart(figure, key=f"blank-{secrets.token_hex(4)}", config={"staticPlot": True})


def load_libraries() -> None:
    """A fresh server needs seconds to import them, and says so."""
    slot = st.empty()
    if _SHELL not in sys.modules:
        with slot.container():
            st.caption("Starting mvbounds…")
            blank_chart(st.empty())
        import_module(_SHELL)
        slot.empty()
