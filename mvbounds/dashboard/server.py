"""What Streamlit's server must do differently, and no static option can tell it."""

import gc
import sys
import time
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import config, net_util
from streamlit.runtime import memory_media_file_storage

from mvbounds import limits
from mvbounds.ensembles import silence_learners

_COLLECT_SECONDS = 15
_collected_at = time.monotonic()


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


def collect_garbage() -> None:
    """Free what ended sessions and cancelled jobs left in reference cycles, now and then.

    Streamlit would do it after every click. That costs more than drawing a page, and stalls all
    other visitors meanwhile.
    """
    global _collected_at
    if time.monotonic() - _collected_at >= _COLLECT_SECONDS:
        _collected_at = time.monotonic()
        gc.collect()
