"""What twelve visitors with large requests do to a bystander, and to a hosted server's memory."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.classroom import draw, session, visit
from benchmarks.measure import Figure, peak_gb
from scripts.browser_harness import serve

_CROWD = 12
_LARGE = "data=Letter&voters=1000&kind=Stumps&validation=0.5"
_MOST_VISITS = 30


def figures() -> Iterator[Figure]:
    for crowd in (large_pages, model_files):
        with (
            tempfile.TemporaryDirectory() as folder,
            serve(log := Path(folder) / "log", MVBOUNDS_PROFILE="hosted") as (url, server),
        ):
            visit(url, "voters=20")
            yield from crowd(url, log, server.pid)


def large_pages(url: str, log: Path, pid: int) -> Iterator[Figure]:
    """The bystander has a new seed each time, so each visit needs a small job of the pool."""
    links = (f"voters=20&seed={seed}" for seed in range(1, 4 + _MOST_VISITS))
    lone = statistics.median(visit(url, next(links)) for _ in range(3))
    waits = []
    with ThreadPoolExecutor(_CROWD) as visitors:
        crowd = [
            visitors.submit(visit, url, f"{_LARGE}&delta={0.01 + i / 1000:g}", "tighten")
            for i in range(_CROWD)
        ]
        for link in links:
            time.sleep(2)
            waits.append(visit(url, link))
            if all(one.done() for one in crowd):
                break
    last = max(one.result() for one in crowd)
    for title, wait, most in (("median", statistics.median(waits), 4), ("longest", max(waits), 10)):
        detail = f"{wait:.1f} s against {lone:.1f} s"
        yield Figure(f"Beside 12 large pages: {title} wait / lone", wait / lone, detail, most)
    trainings = log.read_text().count("Training 1,000 voters")
    yield Figure("Trainings for those 12", trainings, f"the last waited {last:.0f} s", 1, 1)
    yield Figure("Server peak in GB, 12 large pages", peak_gb(pid), most=1.5)


def model_files(url: str, log: Path, pid: int) -> Iterator[Figure]:
    """Four seeds with three δ each, so that some models share their voters and some do not."""
    links = [
        f"data=Letter&voters=110&seed={i // 3}&delta={0.01 + i / 1000:g}" for i in range(_CROWD)
    ]
    with ThreadPoolExecutor(_CROWD) as visitors:
        last = max(visitors.map(partial(make_model_file, url), links))
    detail = f"the last waited {last:.0f} s"
    yield Figure("Server peak in GB, 12 model files", peak_gb(pid), detail, 1.5)


def make_model_file(url: str, query: str) -> float:
    """Seconds until the file can be downloaded. It raises if the page offers none."""
    began = time.perf_counter()
    with session(url) as socket:
        buttons = {one.button.label: one.button.id for one in draw(socket, "export", query)}
        drawn = draw(socket, "export", query, buttons["Make the model file"])
    if not any(one.download_button.label.startswith("model.skops") for one in drawn):
        alerts = "".join(one.alert.body for one in drawn)
        raise RuntimeError(f"The page for ?{query} gave no model. {alerts}")
    return time.perf_counter() - began
