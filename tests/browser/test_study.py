import re

from playwright.sync_api import expect

from scripts.browser_harness import settle

NEW = "study?study=A+new+study&data=Moons&rows=300"


def main(page):
    return page.get_by_test_id("stMain")


def finished(page):
    expect(main(page)).to_contain_text(
        stopped := re.compile(r"(?:Stopped after|Done so far:) (\d+) of 200")
    )
    settle(page)
    return int(stopped.search(main(page).inner_text())[1])


def test_a_study_stops_comes_back_after_a_reload_and_continues(page, url):
    page.goto(f"{url}/{NEW}&voters=6&study_data=Moons")
    page.get_by_role("spinbutton", name="Repeats").fill("200")
    page.keyboard.press("Enter")
    expect(main(page)).to_contain_text("200 runs")
    page.get_by_role("button", name="Run the study").click()
    expect(main(page)).to_contain_text(re.compile(r"Run ([3-9]|\d\d+) of 200"), timeout=60_000)
    page.get_by_role("button", name="Stop and keep").click()
    before = finished(page)
    expect(page.locator(".boxlayer .box").first).to_be_attached()
    page.reload()
    assert (again := finished(page)) >= before >= 2
    page.get_by_role("button", name="Continue").click()
    expect(main(page)).to_contain_text(running := re.compile(r"Run (\d+) of 200"))
    assert int(running.search(main(page).inner_text())[1]) > again


def test_a_study_ends_while_another_page_is_open(page, url):
    page.goto(f"{url}/{NEW}&voters=7&study_data=Moons&study_repeats=30")
    page.get_by_role("button", name="Run the study").click()
    expect(main(page)).to_contain_text(re.compile(r"Run \d+ of 30"))
    link = page.url
    page.get_by_role("link", name="Bounds", exact=True).click()
    expect(page).not_to_have_url(re.compile("/study"))
    other = page.context.new_page()  # a visitor who starts nothing sees the runs arrive
    for _ in range(60):
        other.goto(link)
        settle(other)
        if "30 runs on 1 data set" in main(other).inner_text():
            break
    expect(main(other)).to_contain_text("30 runs on 1 data set")
    with other.expect_download() as saved:
        other.get_by_role("button", name="The means for LaTeX").click()
    assert "Moons & TND & " in saved.value.path().read_text()
