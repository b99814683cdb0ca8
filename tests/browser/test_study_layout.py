"""Two studies side by side stay legible: no label touches another, and no figure breaks."""

import pytest

import mvbounds
from mvbounds.paths import STORED_STUDY
from scripts.browser_harness import settle

pytestmark = pytest.mark.browser

CROWDED_LABELS = """() => [...document.querySelectorAll('.js-plotly-plot')].flatMap(chart =>
    ['.xtick text', '.ytick text', '.legendtext'].flatMap(kind => {
        const labels = [...chart.querySelectorAll(kind)].filter(l => /bag/.test(l.textContent));
        const box = label => label.getBoundingClientRect();
        const near = (a, b) => a.left < b.right + 8 && b.left < a.right + 8
            && a.top < b.bottom && b.top < a.bottom;
        return labels.filter(a => labels.some(b => a !== b && near(box(a), box(b))))
            .map(label => label.textContent);
    }))"""
BROKEN_FIGURES = """() => [...document.querySelectorAll('.mv-table td')].filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length > 1 || cell.scrollWidth > cell.clientWidth;
}).map(cell => cell.textContent)"""


def test_labels_and_figures_stay_whole(browser, url, tmp_path):
    full = mvbounds.read_study(STORED_STUDY).query("dataset in ('letter', 'shuttle') & repeat < 3")
    full.to_csv(tmp_path / "full.csv", index=False)
    full.assign(bag_fraction=0.5).to_csv(tmp_path / "half.csv", index=False)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}/study?study=A+results+file")
        settle(page)
        page.locator("input[type=file]").set_input_files(sorted(tmp_path.glob("*.csv")))
        page.get_by_text("Shuttle · TND · bag fraction 0.5").wait_for(timeout=60_000)
        for width in (1280, 1000, 390):
            page.set_viewport_size({"width": width, "height": 720})
            settle(page)
            assert page.evaluate(CROWDED_LABELS) == []
            assert page.evaluate(BROKEN_FIGURES) == []
