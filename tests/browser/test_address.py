"""Whatever a visitor clicks, a fresh visit to the address gives the same screen."""

import random
from contextlib import closing

import pytest
from playwright.sync_api import expect

from mvbounds.dashboard.shell import PAGES
from scripts.browser_harness import settle
from tests.browser.test_app import main, open_page
from tests.browser.test_state import sentence, type_size, weigh

START = "?data=SatImage&voters=6&rows=400"
QUICK_SETS = ("SatImage", "Moons", "Breast cancer", "Example networks", "Example votes")
SLOW_CHOICES = ("Cross-fit", "Bag fraction", "Tree depth", "Labelled share", "6")
SCREEN = """() => {
    const all = query => [...document.querySelectorAll(`:is(.stMain, .stSidebar) :is(${query})`)];
    return [
        document.title,
        ...all('input').map(e => `${e.ariaLabel}: ${e.type === 'checkbox' ? e.checked : e.value}`),
        ...all('[role=radio]').map(e => `${e.textContent}: ${e.ariaChecked}`),
        ...all('[role=slider]').map(e => `${e.ariaLabel}: ${e.ariaValueNow}`),
        ...all('h1, p, td, .bartext').map(e => e.textContent),
    ];
}"""


@pytest.fixture
def agrees(page):
    """Compares the page with its address, opened by another visitor."""
    with closing(page.context.new_page()) as other:

        def compare(why=""):
            settle(page)
            other.goto(page.url)
            settle(other)
            assert page.evaluate(SCREEN) == other.evaluate(SCREEN), (page.url, why)
            assert sorted(other.url) == sorted(page.url), why
            page.bring_to_front()

        yield compare


def switch(page, label):
    page.get_by_text(label, exact=True).click()
    settle(page)


def choose_data(page, name):
    box = page.get_by_test_id("stSidebar").get_by_role("combobox", name="Data set")
    if box.input_value() != name:
        box.click()
        box.fill(name)
        page.get_by_role("option", name=name, exact=True).click()
        settle(page)


def act(page, rng):
    """Do one random thing, and say what it was."""
    kind = rng.choice(["page", "page", "history", "data", "all", "size", *["control"] * 5])
    if kind == "page":
        open_page(page, what := rng.choice(list(PAGES.values())))
    elif kind == "history":  # but not out of the app
        what = rng.choice([-1, -1, -2, 1])
        page.evaluate("by => navigation.currentEntry.index + by > 0 && history.go(by)", what)
        page.wait_for_timeout(200)
    elif kind == "data":
        choose_data(page, what := rng.choice(QUICK_SETS))
    elif kind == "all":
        switch(page, what := "All bounds and weightings")
    elif kind == "size":
        if page.get_by_role("spinbutton", name="Type a size").is_enabled():
            type_size(page, rng.choice(["", 2, 4, 12]))
        what = ""
    else:
        what = use_a_control(page, rng)
    settle(page)
    return f"{kind} {what}"


def use_a_control(page, rng):
    kinds = "[role=radio], .stCheckbox label, :is(.stSlider, .stNumberInput, .stSelectbox) input"
    found = main(page).locator(kinds).locator("visible=true").all()
    usable = [c for c in found if c.is_enabled() and c.text_content() not in SLOW_CHOICES]
    if not usable:
        return "none"
    name = (control := rng.choice(usable)).text_content() or control.get_attribute("aria-label")
    if control.text_content():
        control.click()
    elif control.get_attribute("role") == "combobox":
        control.scroll_into_view_if_needed()
        settle(page)
        control.click()
        page.get_by_role("option").nth(rng.randrange(2)).click()
    elif control.get_attribute("type") == "range":
        control.press(rng.choice(["ArrowLeft", "ArrowRight"]))
        page.wait_for_timeout(400)  # a slider waits for further keys
    else:
        control.fill(rng.choice(["", "3", "30"]))
        control.press("Enter")
    return name


@pytest.mark.parametrize("seed", range(2))
def test_random_clicks_leave_an_address_that_gives_the_screen(page, url, agrees, seed):
    rng, done = random.Random(seed), []
    page.goto(f"{url}/{START}")
    settle(page)
    for _ in range(8):
        done += [act(page, rng) for _ in range(3)]
        agrees(done)


def test_an_option_that_goes_takes_its_word_out_of_the_address(page, url, agrees):
    page.goto(f"{url}/{START}&all=true")
    tnd = sentence(page)
    weigh(page, "MTND")
    assert sentence(page) != tnd
    for _ in range(2):
        switch(page, "All bounds and weightings")
    assert (sentence(page), "weighting" in page.url) == (tnd, False)
    agrees()

    page.goto(f"{url}/errors{START}&measure=Same+wrong+class&second=tree+6")
    settle(page)
    choose_data(page, "Moons")
    type_size(page, 3)
    expect(main(page)).to_contain_text("3 voters")
    agrees()
    assert not [word for word in ("measure", "second") if word in page.url]


def test_the_voters_kept_follow_a_size_that_shrinks_and_grows(page, url, agrees):
    page.goto(f"{url}/weights{START}&keep=5")
    for size in (12, 3, 20):
        settle(page)
        type_size(page, size)
        expect(main(page)).to_contain_text(f"{size} voters (")
        agrees()


def test_a_links_settings_go_along_and_a_pages_own_wait_there(page, url):
    page.goto(f"{url}/errors?data=Moons&voters=4&seed=3&delta=0.01&order=Loss")
    settle(page)
    choose_data(page, "SatImage")
    open_page(page, "Weights")
    assert sorted(page.url.split("?")[1].split("&")) == [
        *("data=SatImage", "delta=0.01", "seed=3", "voters=4")
    ]
    open_page(page, "Errors")
    assert "order=Loss" in page.url


def test_an_emptied_size_box_changes_nothing(page, url):
    page.goto(f"{url}/{START}")
    before = sentence(page)
    type_size(page, "")
    expect(page.get_by_role("spinbutton", name="Type a size")).to_have_value("6")
    assert (sentence(page), "voters=6" in page.url) == (before, True)
