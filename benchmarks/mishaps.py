"""What an odd link, a proxy that passes no Host, and a killed save leave behind."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect
from websockets.typing import Origin

from benchmarks.classroom import draw, session
from benchmarks.measure import Figure
from mvbounds.dashboard.state.choices import CONTROLS
from mvbounds.io.saving import write_atomically
from scripts.browser_harness import STREAMLIT, serve

# Streamlit's two lookups are stubs, and the process may reach no other address either.
_STUBBED = """
import runpy, sys
from streamlit import net_util

def stay_here(event, arguments):
    address = {"socket.connect": arguments[1:], "socket.getaddrinfo": arguments[:1]}.get(event)
    if address and "127.0.0.1" not in str(address):
        print("Looked up", arguments, flush=True)
        raise OSError

sys.addaudithook(stay_here)
net_util.get_internal_ip = lambda: "127.0.0.1"
net_util._make_blocking_http_get = lambda url, timeout: print("Looked up", url, flush=True)
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
_DIES = """
import os, sys
from mvbounds.io.saving import write_atomically
os.fsync = lambda _: os._exit(9)
write_atomically(sys.argv[1], b"half")
"""


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        log, saved = Path(name) / "log", Path(name) / "out"
        ours, theirs = lookups(["mvbounds", "app"], log), lookups(STREAMLIT[2:], log)
        yield Figure("Lookups: mvbounds app / streamlit run", ours / theirs, f"of {theirs}", 0)

        kill_a_save(saved)
        left = len(list(saved.parent.glob(".*.part")))
        write_atomically(saved, b"whole")
        now = len(list(saved.parent.glob(".*.part")))
        yield Figure("Part files after the next save / before", now / left, most=0)

        odd = [{key: word} for key in CONTROLS for word in ("9" * 30, "inf")]
        links = [*odd, *({"pin": urlencode({"data": "moons", "voters": 3} | one)} for one in odd)]
        failed = 0
        with serve(log, MVBOUNDS_PROFILE="hosted") as (url, _):
            for link in links:
                with session(url) as socket:
                    drawn = draw(socket, "", urlencode({"data": "Moons", "voters": 3} | link))
                failed += any(element.HasField("exception") for element in drawn)
        yield Figure("Uncaught errors / odd links", failed / len(links), f"of {len(links)}", 0)


def lookups(command: Sequence[str], log: Path) -> int:
    """How often a fresh server would call another host, at a websocket from an unknown origin."""
    with serve(log, [sys.executable, "-c", _STUBBED, *command]) as (url, _):
        address, origin = url.replace("http", "ws") + "/_stcore/stream", Origin("https://a.invalid")
        with suppress(InvalidStatus), connect(address, origin=origin, proxy=None):
            pass
    return log.read_text().count("Looked up")


def kill_a_save(path: Path) -> None:
    subprocess.run([sys.executable, "-c", _DIES, path], check=False)
