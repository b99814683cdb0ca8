import re

from playwright.sync_api import Page, expect

from scripts.browser_harness import settle
from tests.browser.test_app import main, open_page, wait_until
from tests.browser.test_state import type_size

NEW = "study?study=A+new+study&data=Moons&rows=300&voters=6&study_data=Moons"
RUNS = 40  # enough for Stop to come well before the end


def count(page, words):
    """The number of runs that the page gives after these words."""
    expect(main(page)).to_contain_text(
        line := re.compile(rf"{words} (\d+) of {RUNS}"), timeout=60_000
    )
    return int(line.search(main(page).text_content())[1])


def test_a_study_stops_continues_ends_elsewhere_and_outlasts_reloads(page, url, log):
    def runs_done():
        return log.read_text().count("A run of a study took")

    earlier = runs_done()
    page.goto(f"{url}/{NEW}")
    settle(page)
    page.get_by_role("spinbutton", name="Repeats").fill(str(RUNS))
    page.keyboard.press("Enter")
    expect(main(page)).to_contain_text(f"{RUNS} runs")
    page.get_by_role("button", name="Run the study").click()
    expect(main(page)).to_contain_text(re.compile(r"Run ([3-9]|\d\d) of"), timeout=60_000)
    page.get_by_role("button", name="Stop and keep").click()
    before = count(page, "Stopped after")
    expect(page.locator(".boxlayer .box").first).to_be_attached(timeout=60_000)

    page.reload()
    assert (again := count(page, "Done so far:")) >= before >= 2
    page.get_by_role("button", name="Continue").click()
    assert count(page, "Run") > again

    open_page(page, "Data")
    wait_until(lambda: runs_done() - earlier >= RUNS)
    page.reload()  # a new session, which starts nothing
    settle(page)
    open_page(page, "Study")
    with page.expect_download(timeout=60_000) as saved:
        page.get_by_role("button", name="The means for LaTeX").click(timeout=60_000)
    expect(main(page)).to_contain_text(f"{RUNS} runs on 1 data set")
    assert re.search(r"\{Moons\}.*\nUniform & \S.*\nTND & \S", saved.value.path().read_text(), re.S)


def press(page, label):
    page.get_by_role("button", name=label).click()
    settle(page)


def test_back_and_a_reload_keep_both_of_two_studies(page, url):
    page.goto(f"{url}/{NEW}&study_repeats=1&seed=900")
    press(page, "Run the study")
    expect(main(page)).to_contain_text("1 run on 1 data set")
    type_size(page, 4)
    settle(page)
    press(page, "Run the study")
    press(page, "Set them side by side")
    for move in (settle, Page.go_back, Page.go_back, Page.reload):
        move(page)
        settle(page)
        expect(main(page).get_by_text(re.compile("For voters [46]: 1 run"))).to_have_count(2)
        assert page.url.count("sets%3Dmoons") == 2
