"""What Streamlit's server must do differently, and no static option can tell it."""

import gc

import streamlit as st
from streamlit import config, runtime

from mvbounds import limits
from mvbounds.dashboard.internals.privacy import keep_private
from mvbounds.training.warning_filters import silence_learners

_TIDY_SECONDS = 15

silence_learners()  # once: the jobs' threads must not change the warning filters


def adjust() -> None:
    """Keep visitors' files within the limit, and private."""
    # Only this option is enforced while a file arrives.
    if config.get_option("server.maxUploadSize") > limits.FILE_MIB.value:
        config.set_option("server.maxUploadSize", int(limits.FILE_MIB.value))
    keep_private()


@st.cache_resource(show_spinner=False)
def start_tidying() -> None:
    """Every so often, end the sessions whose time is up, and free what lies in reference cycles.

    Streamlit ends a session only when another arrives, so an idle server would keep its uploads.
    It would also collect garbage after every click, which costs more than drawing a page.
    """
    if config.get_option("global.appTest"):  # which has no server
        return
    server = runtime.get_instance()
    loop = server._get_async_objs().eventloop
    left = server._session_mgr._session_storage._cache  # type: ignore[attr-defined]

    def tidy() -> None:
        loop.call_later(_TIDY_SECONDS, tidy)
        for _, expired in left.expire():
            expired.session.session_state.clear()  # Streamlit's loop still holds the last one
        gc.collect()

    loop.call_soon_threadsafe(loop.call_later, _TIDY_SECONDS, tidy)
