"""The pages beyond the lesson, at a phone's width."""

import pytest

from scripts.browser_harness import settle
from tests.browser.test_lesson import CLIPPED_LABELS


@pytest.mark.parametrize("stem", ["bounds", "weights", "tighten"])
def test_no_label_is_clipped_beside_a_vacuous_bar(page, url, stem):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{url}/{stem}?data=Breast+cancer&voters=8&labelled=0.3&all=true")
    settle(page)
    page.locator(".main-svg text", has_text="vacuous").first.wait_for(state="attached")
    assert page.evaluate(CLIPPED_LABELS) == []
