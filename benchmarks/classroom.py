"""A class against a real server on loopback, in the hosted profile.

A visitor speaks Streamlit's websocket protocol, and waits until the page's script has ended with
its charts sent. Thirty browsers on the server's own cores would measure the browsers.
"""

import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.measure import Figure
from scripts.browser_harness import serve

_PATIENCE = 180


def session(url: str) -> ClientConnection:
    address = url.replace("http", "ws") + "/_stcore/stream"
    return connect(address, max_size=None, proxy=None, open_timeout=_PATIENCE, ping_interval=None)


def draw(socket: ClientConnection, page: str, query: str, click: str = "") -> list[Element]:
    """The elements of one run of a page. `click` is the id of a button."""
    request = BackMsg()
    elements: list[Element] = []
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    if click:
        request.rerun_script.widget_states.widgets.add(id=click, trigger_value=True)
    socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(bytes(socket.recv(_PATIENCE, decode=False)))
        if message.WhichOneof("type") == "script_finished":
            return elements
        elements.append(message.delta.new_element)


def visit(url: str, query: str, page: str = "") -> float:
    """Seconds until a page, by default Bounds, is whole. It raises if the page shows an error."""
    began = time.perf_counter()
    with session(url) as socket:
        drawn = [element.WhichOneof("type") for element in draw(socket, page, query)]
    if drawn.count("plotly_chart") < 2 or {"exception", "alert"} & set(drawn):
        raise RuntimeError(f"The page for ?{query} drew {set(drawn)}.")
    return time.perf_counter() - began


def together(url: str, queries: Sequence[str], at_once: int | None = None) -> list[float]:
    with ThreadPoolExecutor(at_once or len(queries)) as visitors:
        return list(visitors.map(lambda query: visit(url, query), queries))


def figures() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(log := Path(folder) / "log", MVBOUNDS_PROFILE="hosted") as (url, server),
    ):
        together(url, ["data=Letter&voters=2"] * 30)  # a cold server must stand the rush too
        lone = float(np.median([visit(url, f"data=Letter&seed={seed}") for seed in (1, 2, 3)]))

        def waits(name: str, times: list[float]) -> Iterator[Figure]:
            for title, wait in zip(
                ("median", "95th percentile"), np.quantile(times, [0.5, 0.95]), strict=True
            ):
                yield Figure(
                    f"{name}: {title} wait / lone",
                    wait / lone,
                    f"{wait:.1f} s against {lone:.1f} s",
                )

        before = log.read_text().count("Training")
        yield from waits("30 visitors on one link", together(url, ["data=Letter"] * 30))
        yield Figure(
            "Trainings for those 30", log.read_text().count("Training") - before, most=1, least=1
        )
        yield from waits(
            "10 visitors, 10 settings",
            together(url, [f"data=Letter&seed={10 + i}" for i in range(10)]),
        )

        memory, names = [], ("Letter", "Pendigits", "Shuttle", "Adult", "SatImage")
        for batch in range(4):
            together(
                url, [f"data={names[i % 5]}&seed={100 + 50 * batch + i}" for i in range(50)], 2
            )
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e9)
        trail = "after each 50: " + ", ".join(f"{gb:.2f}" for gb in memory)
        yield Figure("Server memory in GB after 200 distinct runs", memory[-1], trail, 2)
        yield Figure("Server memory after 200 runs / after 150", memory[-1] / memory[-2], most=1.1)
