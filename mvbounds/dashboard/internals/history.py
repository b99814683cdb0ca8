"""Back and Forward: one entry for each click, and each entry restores its page's controls."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SCRIPT = f"<script>{Path(__file__).with_suffix('.js').read_text('utf-8')}</script>"
_ON_SEVERAL_PAGES = ("weighting", "tightest", "max_error", "class", "max_missed")


def keep() -> None:
    """Call this before any control is drawn, in a container that is out of sight."""
    st.html(_SCRIPT, unsafe_allow_javascript=True)
    context = get_script_run_ctx()
    if context and context.is_history_navigation:
        # Streamlit drops the parameters of the page that was left, even those that this one shares.
        with context.session_state.query_params() as parameters:
            parameters.populate_from_query_string(context.query_string)
            parameters.set_initial_query_params_from_current()
            parameters.update()  # sends them to the browser


def carry_over(page: str) -> None:
    """Streamlit forgets a value that came from a link, if the next page has the same control."""
    if (context := get_script_run_ctx()) and st.session_state.get("_page", page) != page:
        # Only a value that is kept here, as Streamlit keeps a hidden control's, returns to the URL.
        kept = context.session_state._state._old_state
        kept.update({k: st.session_state[k] for k in _ON_SEVERAL_PAGES if k in st.session_state})
    st.session_state["_page"] = page
