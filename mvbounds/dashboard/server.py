"""Two habits of Streamlit's server that no option turns off."""

import sys

from starlette.formparsers import MultiPartParser
from streamlit import net_util


def keep_to_itself() -> None:
    """Keep uploads off the disk, and the server from calling other hosts."""
    # An upload above 1 MB would be spooled to a temporary file. server.maxUploadSize bounds it.
    MultiPartParser.spool_max_size = sys.maxsize
    # A request from an unknown origin would make the server ask a web service for its address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
