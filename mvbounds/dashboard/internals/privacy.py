"""Patches that keep visitors' files private. They load quickly, so they can precede the server."""

import sys
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import memory_media_file_storage


def keep_private() -> None:
    """Keep visitors' files off the disk and apart, and call no other host."""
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
