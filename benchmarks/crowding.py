"""What the heaviest requests do to a hosted server, and to its other visitors."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

from benchmarks.classroom import visit
from benchmarks.measure import Figure, peak_gb
from scripts.browser_harness import chromium, serve, settle

_ABANDONED = {
    "refused": "data=Moons&rows=666666&voters=1000&kind=Mixed+learners",
    "admitted": "data=Moons&rows=666666&voters=100&kind=Bagged+trees",
}


def figures() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder) / "log", MVBOUNDS_PROFILE="hosted") as (url, server),
        chromium() as browser,
    ):
        lone = [visit(url, f"data=Letter&seed={seed}") for seed in (0, 1)][-1]
        for seed, (outcome, link) in enumerate(_ABANDONED.items(), 2):
            abandon(browser, [f"{url}/?{link}&seed={each}" for each in (1, 2)])
            waited = visit(url, f"data=Letter&seed={seed}")
            detail = f"{waited:.1f} s against {lone:.1f} s"
            yield Figure(f"Wait after two huge {outcome} jobs / lone", waited / lone, detail, 6)
        for rows in (600_000, 200_000):
            outcome = upload_random_classes(browser, url, rows)
            title = f"Server peak in GB, {rows:,} rows of 100 classes"
            yield Figure(title, peak_gb(server.pid), outcome, 2)


def abandon(browser: Browser, links: list[str]) -> None:
    with closing(browser.new_context()) as context:
        for link in links:
            (page := context.new_page()).goto(link)
            page.wait_for_selector('[data-testid="stAlert"], :text("Training ")', timeout=120_000)


def upload_random_classes(browser: Browser, url: str, rows: int) -> str:
    """Four extra trees on random labels, where each tree has a leaf for nearly every row."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(10_000, size=(rows, 2)), columns=["a", "b"])
    content = table.assign(label=rng.integers(100, size=rows)).to_csv(index=False).encode()
    with closing(browser.new_page()) as page:
        page.goto(f"{url}/data?voters=4&kind=Extra+trees")
        settle(page)
        page.locator("input[type=file]").first.set_input_files(
            {"name": "random.csv", "mimeType": "text/csv", "buffer": content}
        )
        page.get_by_role("button", name="Yes, this is the label").click(timeout=120_000)
        settle(page)
        page.get_by_role("link", name="Bounds", exact=True).first.click()
        ended = '.st-key-statement, [data-testid="stAlertContentError"]'
        page.wait_for_selector(ended, timeout=120_000)
        settle(page)
        return "trained" if page.locator(".st-key-statement").count() else "refused"
