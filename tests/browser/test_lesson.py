"""The lesson in Chromium: where Next lands, what is above the fold, and what a phone shows."""

import pytest
from playwright.sync_api import expect

from scripts.browser_harness import CHART, settle

expect.set_options(timeout=60_000)

SMALL = "data=Moons&rows=3000&noise=0.02&voters=15"
CLIPPED_LABELS = """() => [...document.querySelectorAll('.js-plotly-plot')].flatMap(plot => {
    const frame = plot.getBoundingClientRect();
    return [...plot.querySelectorAll('.main-svg text')].filter(text => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1
            || box.top < frame.top - 1 || box.bottom > frame.bottom + 1);
    }).map(text => text.textContent);
})"""


@pytest.mark.parametrize("width", [390, 1280])
def test_next_lands_at_the_title_with_the_answer_closed(page, url, width):
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(f"{url}/learn?{SMALL}")
    settle(page)
    main = page.get_by_test_id("stMain")
    answer = main.locator("details")
    for step in range(1, 7):
        expect(page.locator("h1")).to_contain_text(f"{step}.")
        settle(page)
        expect(page.locator(CHART).first).to_be_visible()
        assert main.evaluate("e => e.scrollTop") == 0
        assert main.evaluate("e => e.scrollWidth <= e.clientWidth")
        assert page.evaluate(CLIPPED_LABELS) == []
        expect(answer).to_have_js_property("open", False)
        main.get_by_text("Show the answer").click()
        expect(answer).to_have_js_property("open", True)
        page.get_by_role("button", name="Next:").click()
    expect(page.locator("h1")).to_have_text("Where to go next")
    expect(page.locator("h1")).to_be_in_viewport()
    assert "step=End" in page.url


def test_a_prediction_uncovers_the_regions_above_the_fold(page, url):
    page.goto(f"{url}/learn?{SMALL}&step=5")
    settle(page)
    regions = page.locator(".js-plotly-plot").nth(1)
    expect(regions).to_contain_text("FO weights: test error ?")
    page.get_by_text("Rise", exact=True).click()
    expect(regions).to_contain_text("%")
    expect(regions).to_be_in_viewport(ratio=1)


def test_a_control_keeps_the_students_place_on_the_page(page, url):
    page.goto(f"{url}/learn?{SMALL}&step=5")
    settle(page)
    page.get_by_role("slider", name="How far").press("ArrowRight")
    settle(page)
    expect(page.get_by_test_id("stMain")).to_contain_text("These weights act like")
    expect(page.locator("h1")).not_to_be_in_viewport()


def test_the_toy_voters_stay_in_the_link_on_step_2(page, url):
    page.goto(f"{url}/learn?jury=3&error=0.2&errors=Independent")
    settle(page)
    page.get_by_role("button", name="Next:").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("the step is 10.4%")
    settle(page)
    page.reload()
    settle(page)
    expect(page.get_by_test_id("stMain")).to_contain_text("the step is 10.4%")
