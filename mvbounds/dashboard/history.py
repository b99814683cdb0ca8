"""Back and Forward: one entry for each click, and each entry restores its page's controls."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SCRIPT = f"<script>{Path(__file__).with_suffix('.js').read_text('utf-8')}</script>"


def keep() -> None:
    """Call this before any control is drawn."""
    st.container(key="unseen").html(_SCRIPT, unsafe_allow_javascript=True)
    context = get_script_run_ctx()
    if context and context.is_history_navigation:
        # Streamlit drops the parameters of the page that was left, even those that this one shares.
        with context.session_state.query_params() as parameters:
            parameters.populate_from_query_string(context.query_string)
            parameters.set_initial_query_params_from_current()
            parameters.update()  # sends them to the browser
