"""The operator's own bounds. Only the server's environment names their file, never a visitor."""

import os

import streamlit as st

from mvbounds.io.plugin import load_plugin
from mvbounds.paths import PLUGIN_VARIABLE
from mvbounds.theory.bounds.rule import BoundRule


@st.cache_resource(show_spinner=False)
def _loaded(path: str) -> tuple[BoundRule, ...]:
    return load_plugin(path)


def own_bounds() -> tuple[BoundRule, ...]:
    return _loaded(path) if (path := os.environ.get(PLUGIN_VARIABLE)) else ()
