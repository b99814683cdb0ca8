"""Retake the pictures in docs/images: python -m scripts.make_screenshots"""

import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page

from scripts.browser_harness import ROOT, chromium, serve, settle

IMAGES = ROOT / "docs" / "images"
WIDTH = 1366
SHOTS: dict[str, tuple[str, int, Literal["light", "dark"]]] = {
    "bounds": ("/", 768, "light"),
    "errors": ("/errors?data=SatImage&kind=Mixed+learners&voters=40", 990, "dark"),
    "learn": ("/learn?step=5&path=70", 720, "light"),
}


def shoot(page: Page, name: str) -> None:
    settle(page)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)  # for the charts to be drawn
    page.screenshot(path=IMAGES / f"{name}.png")


def quick_start(page: Page, url: str) -> None:
    """The clicks of docs/quick-start.md."""

    def click(label: str) -> None:
        page.get_by_role("button", name=label).first.click()
        settle(page)

    page.goto(f"{url}/data")
    click("Try a sample file")
    shoot(page, "quick-start-data")
    click("Yes, this is the label")
    click("Next: see its guarantee")
    shoot(page, "quick-start-tighten")
    click("Next: decide")
    page.get_by_role("spinbutton", name="Target").fill("10")
    page.keyboard.press("Enter")
    page.set_viewport_size({"width": WIDTH, "height": 1060})
    shoot(page, "quick-start-decide")
    click("Take this rule away")
    click("Make the model file")
    page.set_viewport_size({"width": WIDTH, "height": 860})
    shoot(page, "quick-start-export")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder) / "log") as (url, _),
        chromium() as browser,
    ):
        for name, (link, height, scheme) in SHOTS.items():
            page = browser.new_page(
                viewport={"width": WIDTH, "height": height}, color_scheme=scheme
            )
            page.goto(url + link)
            shoot(page, name)
        quick_start(browser.new_page(viewport={"width": WIDTH, "height": 860}), url)


if __name__ == "__main__":
    main()
