"""What Streamlit's server must do differently, and no static option can tell it."""

import gc
import sys
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, net_util, runtime
from streamlit.runtime import memory_media_file_storage

from mvbounds import limits
from mvbounds.training.warning_filters import silence_learners

_TIDY_SECONDS = 15


silence_learners()  # once: the jobs' threads must not change the warning filters


def adjust() -> None:
    """Keep visitors' files within the limit, off the disk and apart, and call no other host."""
    # Only this option is enforced while a file arrives.
    if config.get_option("server.maxUploadSize") > limits.FILE_MIB.value:
        config.set_option("server.maxUploadSize", int(limits.FILE_MIB.value))
    # An upload above 1 MB would be spooled to a temporary file.
    _patch(MultiPartParser, "spool_max_size", sys.maxsize)
    # A request from an unknown origin would make the server ask a web service for its address.
    _patch(net_util, "get_external_ip", lambda: None)
    # A large download would be known by samples of its bytes, and could be served for another.
    _patch(memory_media_file_storage, "_PARTIAL_HASH_THRESHOLD", sys.maxsize)


def _patch(owner: Any, name: str, value: object) -> None:
    """Replace an attribute. Setting one that a new release has dropped would protect nothing."""
    if not hasattr(owner, name):
        raise RuntimeError(
            f"{owner.__name__}.{name} is gone, and the dashboard needs it to keep visitors' files "
            "private. Install the Streamlit release that requirements.txt names."
        )
    setattr(owner, name, value)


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
