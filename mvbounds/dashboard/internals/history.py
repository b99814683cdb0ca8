"""Back and Forward: one entry for each click."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SCRIPT = f"<script>{Path(__file__).with_suffix('.js').read_text('utf-8')}</script>"


def keep() -> None:
    """Call this in a container that is out of sight."""
    st.html(_SCRIPT, unsafe_allow_javascript=True)


def is_back_or_forward() -> bool:
    """Whether one of them began this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)
