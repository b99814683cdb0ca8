import sys
from contextlib import suppress

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from mvbounds.dashboard.internals import privacy, server
from mvbounds.paths import SITE
from scripts.browser_harness import serve

# Streamlit's two lookups are stubs, and the process may reach no other address either.
STUBBED = """
import runpy, sys
from streamlit import net_util

def stay_here(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        print("Looked up", arguments, flush=True)
        raise OSError

sys.addaudithook(stay_here)
net_util.get_internal_ip = lambda: "127.0.0.1"
net_util._make_blocking_http_get = lambda url, timeout: print("Looked up", url, flush=True)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (privacy.MultiPartParser, "spool_max_size"),
        (privacy.net_util, "get_external_ip"),
        (privacy.memory_media_file_storage, "_PARTIAL_HASH_THRESHOLD"),
    ],
)
def test_a_patch_whose_target_is_gone_stops_the_dashboard(owner, name, monkeypatch):
    monkeypatch.delattr(owner, name)
    with pytest.raises(RuntimeError, match=f"{name} is gone"):
        server.adjust()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "looks_up"),
    [
        (["mvbounds", "app"], False),
        (["streamlit", "run", str(SITE / "app.py")], True),
        (["streamlit", "run", str(SITE / "app.py"), "--browser.serverAddress=a.invalid"], False),
    ],
)
def test_who_looks_up_its_address_at_a_first_websocket_from_a_proxy(command, looks_up, tmp_path):
    with serve(log := tmp_path / "log", [sys.executable, "-c", STUBBED, *command]) as (url, _):
        address = url.replace("http", "ws") + "/_stcore/stream"
        with suppress(InvalidStatus), connect(address, origin="https://a.invalid", proxy=None):
            pass
    assert ("Looked up" in log.read_text()) == looks_up
