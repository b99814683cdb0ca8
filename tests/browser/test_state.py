"""History, unfinished pictures, phones and an idle server: what only a real browser shows."""

import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from scripts.browser_harness import CHART, ROOT, serve, settle
from tests.browser.test_app import choose, main, open_page, upload
from tests.browser.test_lesson import CLIPPED_LABELS

LINK = "?data=Moons&voters=10"


def sentence(page):
    settle(page)
    return page.locator(".st-key-statement").inner_text()


def weigh(page, label):
    main(page).get_by_role("radio", name=label, exact=True).click()
    settle(page)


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
    page.get_by_role("spinbutton", name="Type a size").fill("20")
    page.keyboard.press("Enter")
    expect(main(page)).to_contain_text("Ensemble size: 10 → 20")
    settle(page)
    page.reload()
    expect(main(page)).to_contain_text("Ensemble size: 10 → 20")


@pytest.mark.parametrize(
    ("link", "so_far"),
    [
        ("/?data=Letter&voters=1000", "voters so far"),
        ("/sweeps?vary=Bag+fraction&repeats=10", "points so far"),
    ],
)
def test_long_work_shows_a_picture_with_nothing_to_quote(page, url, link, so_far):
    page.goto(url + link)
    expect(main(page)).to_contain_text(so_far)
    expect(page.locator(CHART).first).to_be_visible()
    text = main(page).inner_text()
    assert "Unfinished" in text
    assert not [word for word in ("confidence", "CSV", "Take this vote") if word in text]


def test_a_chart_saves_as_png_and_svg(page, url):
    page.goto(f"{url}/{LINK}")
    page.get_by_text("More settings").click()
    for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        page.get_by_role("combobox", name="Charts download as").scroll_into_view_if_needed()
        settle(page)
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


FREED = """
from mvbounds.dashboard.internals import server, uploads
from streamlit.web.cli import main
server._TIDY_SECONDS = 1
uploads.Upload.__del__ = lambda self: print("FREED", self.name, flush=True)
main()
"""


def test_an_idle_server_frees_an_upload(browser, page, people, tmp_path):
    app = str(ROOT / "app.py")
    command = [sys.executable, "-c", FREED, "run", app, "--server.disconnectedSessionTTL=1"]
    with serve(log := tmp_path / "log", command) as (url, _):
        with closing(browser.new_page()) as visitor:
            visitor.goto(f"{url}/data")
            upload(visitor, people.to_csv().encode())
            expect(main(visitor)).to_contain_text("Using mine.csv")
            assert "FREED" not in log.read_text()
        for _ in range(120):
            if "FREED mine.csv" not in log.read_text():
                page.wait_for_timeout(500)
        assert "FREED mine.csv" in log.read_text()
