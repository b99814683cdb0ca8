"""History, unfinished pictures and phones: what only a real browser shows."""

import re
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from scripts.browser_harness import CHART, settle
from tests.browser.test_app import choose, main, open_page, wait_until
from tests.browser.test_lesson import CLIPPED_LABELS

LINK = "?data=Moons&voters=10"


def sentence(page):
    settle(page)
    return page.locator(".st-key-statement").inner_text()


def weigh(page, label):
    main(page).get_by_role("radio", name=label, exact=True).click()
    settle(page)


def type_size(page, voters):
    page.get_by_role("spinbutton", name="Type a size").fill(str(voters))
    page.keyboard.press("Enter")


def test_each_click_is_one_entry_and_back_and_forward_restore_it(page, url):
    page.goto(f"{url}/{LINK}")
    tnd, entries = sentence(page), page.evaluate("history.length")
    weigh(page, "FO")
    fo = sentence(page)
    open_page(page, "Tighten")
    open_page(page, "Sweeps")
    weigh(page, "Uniform")
    open_page(page, "Bounds")
    uniform = sentence(page)
    assert (len({tnd, fo, uniform}), page.evaluate("history.length")) == (3, entries + 5)
    for _ in range(2):
        page.go_back()
        settle(page)
    expect(main(page).get_by_role("radio", name="FO", exact=True)).to_be_checked()
    page.go_back()
    expect(page).to_have_title("Tighten · mvbounds")
    for expected in (fo, tnd):
        settle(page)
        page.go_back()
        expect(page.locator(".st-key-statement")).to_have_text(expected)
    page.evaluate("history.go(5)")
    expect(page.locator(".st-key-statement")).to_have_text(uniform)
    settle(page)
    page.evaluate("history.go(-4)")  # between two visits to one page
    expect(page.locator(".st-key-statement")).to_have_text(fo)
    assert page.evaluate("history.length") == entries + 5


def test_back_between_pages_that_share_a_control(page, url):
    page.goto(f"{url}/{LINK}&weighting=FO")
    fo = sentence(page)
    open_page(page, "Sweeps")
    expect(main(page).get_by_role("radio", name="FO", exact=True)).to_be_checked()
    assert "weighting=FO" in page.url
    page.go_back()
    expect(page).to_have_title("Bounds · mvbounds")
    assert (sentence(page), "weighting=FO" in page.url) == (fo, True)


def test_a_typed_size_and_a_pin_are_in_the_link(page, url):
    page.goto(f"{url}/{LINK}")
    page.get_by_role("button", name="Pin to compare").click()
    expect(main(page)).to_contain_text("Pinned. Now")
    type_size(page, 20)
    expect(main(page)).to_contain_text("Ensemble size: 10 → 20")
    settle(page)
    page.reload()
    expect(main(page)).to_contain_text("Ensemble size: 10 → 20")


def expect_a_picture_with_nothing_to_quote(page, so_far):
    expect(main(page)).to_contain_text(so_far)
    expect(page.locator(CHART).first).to_be_visible()
    text = main(page).inner_text()
    assert "Unfinished" in text
    assert not [word for word in ("confidence", "CSV", "Take this vote") if word in text]


def test_training_hides_old_numbers_and_is_cancelled_when_abandoned(page, server, log):
    url, process = server
    page.goto(f"{url}/?data=Letter&voters=2")
    assert "confidence" in sentence(page)
    type_size(page, 1000)
    expect(page.get_by_text("Training 1,000 voters")).to_be_visible()
    shown = "e => e.checkVisibility({visibilityProperty: true})"
    assert page.get_by_role("progressbar").evaluate(shown)
    old = main(page).get_by_text(re.compile("Letter · 2 voters|% confidence"))
    assert not old.evaluate_all(f"all => all.some({shown})")
    expect_a_picture_with_nothing_to_quote(page, "only the first")
    type_size(page, 3)
    expect(main(page)).to_contain_text("Letter · 3 voters")
    wait_until(lambda: psutil.Process(process.pid).cpu_percent(0.3) < 5)
    assert re.search(r"Training \d voters took", log.read_text())
    assert "Training 1,000 voters took" not in log.read_text()


def test_a_long_sweep_shows_its_first_points(page, url):
    page.goto(f"{url}/sweeps?vary=Bag+fraction&repeats=10")
    expect_a_picture_with_nothing_to_quote(page, "points so far")


def test_a_chart_saves_as_png_and_svg(page, url):
    page.goto(f"{url}/{LINK}")
    page.get_by_text("More settings").click()
    settle(page)
    for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        choose(page, "Charts download as", kind)
        settle(page)
        with page.expect_download() as saved:
            page.locator(".modebar-btn").first.click()
        assert saved.value.path().read_bytes().startswith(start)


def test_a_swipe_on_a_chart_scrolls_the_page(browser, url):
    phone = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
    with closing(browser.new_context(**phone)) as context:
        page = context.new_page()
        page.goto(f"{url}/errors{LINK}")
        settle(page)
        (chart := page.locator(CHART).first).scroll_into_view_if_needed()
        before, box = main(page).evaluate("e => e.scrollTop"), chart.bounding_box()
        touch, y = context.new_cdp_session(page).send, box["y"] + box["height"] / 2
        for kind, rise in [("touchStart", 0), *(("touchMove", r) for r in range(20, 220, 20))]:
            touch(
                "Input.dispatchTouchEvent",
                {"type": kind, "touchPoints": [{"x": 230, "y": y - rise}]},
            )
        touch("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function(f"document.querySelector('.stMain').scrollTop > {before + 100}")
        assert main(page).evaluate("e => e.scrollWidth <= e.clientWidth")


@pytest.mark.parametrize(
    "link", ["/", "/errors?data=Example+votes", "/weights?kind=Mixed+learners&voters=20", "/study"]
)
def test_a_phone_clips_no_label_and_leaves_room_for_each_picture(page, url, link):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(url + link)
    settle(page)
    expect(page.locator(CHART).first).to_be_visible()
    assert page.evaluate(CLIPPED_LABELS) == []
    areas = [area.bounding_box() for area in page.locator(".nsewdrag").all()]
    assert min(area["width"] for area in areas) > 140
