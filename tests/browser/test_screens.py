"""What fits on a laptop's screen and on a phone's."""

import pytest
from playwright.sync_api import expect

from scripts.browser_harness import CHART, settle
from tests.browser.test_lesson import CLIPPED_LABELS

PICTURES = ".st-key-overview .js-plotly-plot"
BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
TEXT_BOXES = "nodes => nodes.map(n => n.getBoundingClientRect().toJSON()).filter(b => b.width)"


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


def test_the_three_pictures_stand_above_the_fold_and_lead_to_their_pages(page, url):
    page.goto(url)
    expect(page.locator(f".st-key-overview {CHART}")).to_have_count(3)
    settle(page)
    sentence = page.locator(".st-key-statement").bounding_box()
    boxes = page.locator(PICTURES).evaluate_all(BOXES)
    assert len({box["top"] for box in boxes}) == 1
    assert all(sentence["y"] < box["top"] and box["bottom"] <= 720 for box in boxes)
    assert all(box["width"] >= 250 and box["height"] >= 230 for box in boxes)
    expect(page.get_by_role("button", name="Try mixed learners").first).to_be_in_viewport(ratio=1)
    links = page.locator(".st-key-overview a").evaluate_all("links => links.map(a => a.pathname)")
    assert links == ["/tighten", "/weights", "/errors"]
    for words in (
        "first-order (FO)",
        "Masegosa",
        "counts pairs",
        "The headline is the paper's TND",
    ):
        expect(page.get_by_text(words).first).to_be_in_viewport(ratio=1)

    chart = page.locator(".st-key-chart-bounds-against-test-error-0")
    labels = chart.locator(".bartext, .legend, .modebar-btn").evaluate_all(TEXT_BOXES)
    assert len(labels) > 10
    assert not any(overlap(a, b) for i, a in enumerate(labels) for b in labels[:i])


@pytest.mark.parametrize("stem", ["bounds", "weights", "tighten"])
def test_on_a_phone_no_label_is_clipped_and_no_column_hidden(page, url, stem):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(f"{url}/{stem}?data=Breast+cancer&voters=8&labelled=0.3&all=true")
    settle(page)
    page.locator(".main-svg text", has_text="vacuous").first.wait_for(state="attached")
    assert page.evaluate(CLIPPED_LABELS) == []
    expect(page.get_by_test_id("stDataFrame")).to_have_count(0)
    cells = page.locator(".mv-table tbody tr > *").evaluate_all(BOXES)
    assert bool(cells) == (stem != "weights")
    assert all(cell["width"] and cell["left"] >= 0 and cell["right"] <= 390 for cell in cells)
    assert len({box["left"] for box in page.locator(PICTURES).evaluate_all(BOXES)}) <= 1


def test_the_guides_links_about_patients_show_their_point_on_a_projector(page, url):
    page.goto(f"{url}/?data=Patients&groups=false")
    expect(page.get_by_text("is broken.")).to_be_in_viewport(ratio=1)
    page.goto(f"{url}/tighten?data=Patients")
    expect(page.locator(CHART).first).to_be_in_viewport(ratio=1)


def test_the_stored_studys_first_figure_stands_above_the_fold(page, url):
    page.goto(f"{url}/study")
    expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=1)
