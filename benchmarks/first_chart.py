"""How long a new visitor waits for a first chart, in a real browser with an empty cache."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.measure import Figure
from scripts.browser_harness import CHART, chromium, serve, settle

_SERVERS = 3
_THOUSAND = "?data=Letter&voters=1000"
_TARGETS = {
    "First visit to a fresh server": 1.6,
    "First chart, mixed learners on Adult": 2,
    "First chart, 1,000 voters on Letter": 2,
    "Weights at 1,000 trained voters": 1.5,
}


def wait(browser: Browser, link: str, to_the_end: bool = False) -> float:
    """Seconds until a chart is drawn. The visitor then leaves, or stays until the page is whole."""
    with closing(browser.new_page(viewport={"width": 1280, "height": 720})) as page:
        began = time.perf_counter()
        page.goto(link, wait_until="commit")
        page.wait_for_function(f"!!document.querySelector('{CHART}')", polling=50, timeout=120_000)
        waited = time.perf_counter() - began
        if to_the_end:
            settle(page)
        return waited


def default_page(browser: Browser, url: str) -> list[float]:
    """The wait on a warm server, and on the fresh one."""
    fresh = wait(browser, url, to_the_end=True)
    return [median(wait(browser, url, to_the_end=True) for _ in range(3)), fresh]


def one_round(browser: Browser, log: Path) -> list[float]:
    """The wait for the default page on a warm server, and then the targets' waits."""
    with serve(log) as (url, _):
        waits = default_page(browser, url)
        thousand = wait(browser, f"{url}/{_THOUSAND}", to_the_end=True)
        weights = wait(browser, f"{url}/weights{_THOUSAND}", to_the_end=True)
        mixed = wait(browser, f"{url}/?data=Adult&kind=Mixed+learners")
    return [*waits, mixed, thousand, weights]


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        rounds = [one_round(browser, Path(folder) / "log") for _ in range(_SERVERS)]
    warm, *waits = map(median, zip(*rounds, strict=True))
    for (name, most), waited in zip(_TARGETS.items(), waits, strict=True):
        detail = f"{waited:.1f} s against {warm:.1f} s"
        yield Figure(f"{name} / warm default", waited / warm, detail, most)
