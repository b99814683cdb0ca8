"""A browser fetches Plotly only when a chart arrives, which takes seconds. It can do that early."""

import secrets
import sys
import threading
from importlib import import_module

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

_SHELL = "mvbounds.dashboard.shell"
_LOADING = threading.Lock()  # Plotly fails on a pandas that another thread has only half imported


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
            chart = st.empty()
        with _LOADING:
            blank_chart(chart)
            import_module(_SHELL)
        slot.empty()
