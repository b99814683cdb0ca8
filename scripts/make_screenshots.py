"""Retake the pictures in docs/images: python -m scripts.make_screenshots"""

import tempfile
from pathlib import Path
from typing import Literal

from scripts.browser_harness import ROOT, chromium, serve, settle

SHOTS: dict[str, tuple[str, int, Literal["light", "dark"]]] = {
    "bounds": ("/", 880, "light"),
    "errors": ("/errors?data=SatImage&kind=Mixed+learners&voters=40", 990, "dark"),
    "learn": ("/learn?step=5&path=70", 1110, "light"),
}


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder) / "log") as (url, _),
        chromium() as browser,
    ):
        for name, (link, height, scheme) in SHOTS.items():
            page = browser.new_page(viewport={"width": 1280, "height": height}, color_scheme=scheme)
            page.goto(url + link)
            settle(page)
            page.wait_for_timeout(1000)  # for the charts to be drawn
            page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
