"""The lesson in Chromium: where Next lands, what is above the fold, and what a phone shows."""

import re

import pytest
from playwright.sync_api import expect

from scripts.browser_harness import CHART, ROOT, settle

PHONE, HEIGHT, HEADER = 390, 720, 60
SMALL = "data=Moons&rows=3000&noise=0.02&voters=15"
CLIPPED_LABELS = """() => [...document.querySelectorAll('.js-plotly-plot')].flatMap(plot => {
    const frame = plot.getBoundingClientRect();
    return [...plot.querySelectorAll('.main-svg text')].filter(text => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1
            || box.top < frame.top - 1 || box.bottom > frame.bottom + 1);
    }).map(text => text.textContent);
})"""
CONTROLS = ".stSlider, .stCheckbox, .stButtonGroup"
# From the top of the highest control to the foot of the last picture's axes.
CONTROLS_TO_PICTURE = """main => {
    const boxes = query => [...main.querySelectorAll(query)].map(e => e.getBoundingClientRect());
    const controls = boxes('.stSlider, .st-key-weighting, .st-key-errors');
    return boxes('.js-plotly-plot').at(-1).bottom - Math.min(...controls.map(box => box.top));
}"""
COVERED = """(main, controls) => {
    const pictures = [...main.querySelectorAll('.js-plotly-plot')].map(
        e => e.getBoundingClientRect());
    return [...main.querySelectorAll(controls)].filter(control => {
        const a = control.getBoundingClientRect();
        return pictures.some(
            b => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
    }).map(control => control.textContent);
}"""
OUT_OF_SIGHT = """(main, [query, header]) => [...main.querySelectorAll(query)].filter(element => {
    const box = element.getBoundingClientRect();
    return box.top < header || box.bottom > innerHeight || box.right > innerWidth;
}).map(element => element.textContent.slice(0, 60))"""


def arrive(page, title):
    """The step opens at its title, with nothing cut off."""
    expect(page.locator("h1")).to_contain_text(title)
    settle(page)
    expect(page.locator(CHART).first).to_be_visible()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("e => e.scrollTop") == 0
    assert main.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert page.evaluate(CLIPPED_LABELS) == []
    assert main.evaluate(COVERED, CONTROLS) == []
    expect(main.get_by_test_id("stPopover")).to_have_count(0)  # it would open over the picture


def predict(page):
    """Nothing gives the outcome away, until a prediction uncovers it above a laptop's fold."""
    main, regions = page.get_by_test_id("stMain"), page.locator(".js-plotly-plot").nth(1)
    expect(regions).to_contain_text("FO weights: test error ?")
    expect(main.get_by_text("Show the answer")).to_have_count(0)
    page.get_by_text("Rise", exact=True).click()
    expect(regions).to_contain_text("%")
    if page.viewport_size["width"] > PHONE:
        expect(regions).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Hide the outcome").click()
    expect(regions).to_contain_text("FO weights: test error ?")
    expect(page).not_to_have_url(re.compile("guess"))
    turn_to(page, "On your ensemble", "5.")
    main.evaluate("e => e.scrollTo(0, 100)")
    page.get_by_role("slider", name="How far").press("ArrowRight")
    expect(main).to_contain_text("It now takes")
    settle(page)
    assert main.evaluate("e => e.scrollTop") >= 100  # a control keeps the student's place
    assert page.evaluate(CLIPPED_LABELS) == []


def turn_to(page, picture, title):
    button = page.get_by_role("button", name=f"Next: {picture}")
    button.click()
    expect(button).to_have_count(0)
    arrive(page, title)


def take_the_detour(page):
    page.get_by_role("button", name="Optional:").click()
    arrive(page, "When wrong voters disagree")
    expect(page.get_by_test_id("stMain")).to_contain_text("MTND equals TND")
    assert "step=Extra" in page.url


@pytest.mark.parametrize("width", [PHONE, 1280])
def test_a_student_walks_the_lesson(page, url, width):
    page.set_viewport_size({"width": width, "height": HEIGHT})
    page.goto(f"{url}/learn?{SMALL}&jury=3&error=0.2&errors=Independent")
    main = page.get_by_test_id("stMain")
    answer = main.locator("details")
    for step in range(1, 7):
        arrive(page, f"{step}.")
        if step == 2 and width > PHONE:  # step 1's voters are still in the link
            page.reload()
            expect(main).to_contain_text("the step is 10.4%")
            settle(page)
        if step == 4:
            turn_to(page, "The gap", "4.")
        if step == 5:
            predict(page)
        assert main.evaluate(CONTROLS_TO_PICTURE) <= HEIGHT - HEADER
        expect(answer).to_have_js_property("open", False)
        main.get_by_text("Show the answer").click()
        expect(answer).to_have_js_property("open", True)
        if step == 2 and width == PHONE:
            take_the_detour(page)
        if step == 4:
            turn_to(page, "The λ curve", "4.")
            assert main.evaluate(CONTROLS_TO_PICTURE) <= HEIGHT - HEADER
        page.get_by_role("button", name="Next:").click()
    expect(page.locator("h1")).to_have_text("Where to go next")
    expect(page.locator("h1")).to_be_in_viewport()
    assert "step=End" in page.url


def test_the_outcome_is_hidden_again_after_a_rehearsal(page, url):
    main, hidden = page.get_by_test_id("stMain"), "FO weights: test error ?"
    page.goto(f"{url}/learn?{SMALL}&step=5&guess=Fall&path=70")
    settle(page)
    page.get_by_role("button", name="Hide the outcome").click()
    expect(main).to_contain_text(hidden)
    expect(page).not_to_have_url(re.compile("guess|path|picture"))
    page.get_by_text("Rise", exact=True).click()
    expect(main).to_contain_text("You were right.")
    page.go_back()
    expect(main).to_contain_text(hidden)
    page.go_back()
    expect(main).to_contain_text("It now takes")
    for step in "45":
        page.locator(".st-key-step").get_by_text(step).click()
        arrive(page, f"{step}.")
    expect(main).to_contain_text(hidden)


def links_of_the_guide():
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    return list(dict.fromkeys(re.findall(r"\(http://localhost:8501(/learn[^)]*)\)", guide)))


@pytest.mark.parametrize("link", links_of_the_guide())
def test_a_projector_shows_what_the_guide_points_to(page, url, link):
    page.goto(url + link)
    settle(page)
    main = page.get_by_test_id("stMain")
    expect(page.get_by_test_id("stSidebar").get_by_text("Data set", exact=True)).to_be_in_viewport()
    if "step=End" in link:
        expect(main.get_by_text("Glossary")).to_be_in_viewport(ratio=1)
        return
    arrive(page, "")
    caption = '[data-testid="stCard"] [data-testid="stMarkdown"] p'
    expect(main.locator(caption).last).to_contain_text(".")
    wanted = f"h1, {CONTROLS}, .katex-display, .js-plotly-plot, {caption}"
    assert main.evaluate(OUT_OF_SIGHT, [wanted, HEADER]) == []
    if "path=" in link:
        expect(page.get_by_role("slider", name="How far")).to_be_attached()
