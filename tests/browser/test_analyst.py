"""On a laptop, an analyst's pages show what to read and what to click without scrolling."""

import numpy as np
from playwright.sync_api import expect

from scripts.browser_harness import settle
from tests.browser.test_app import confirm, download, main, upload


def in_sight(page, locator):
    """The bar at the foot of the window covers what lies under it."""
    expect(locator).to_be_in_viewport(ratio=1)
    box = locator.bounding_box()
    at = [box["x"] + box["width"] / 2, box["y"] + box["height"] - 2]
    assert locator.evaluate("(e, at) => e.contains(document.elementFromPoint(...at))", at)


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def test_from_a_table_of_twenty_columns_to_its_predictions(page, url, people, tmp_path):
    rng = np.random.default_rng(0)
    extra = {f"MonthlyCharge{i}": rng.normal(size=len(people)).round(2) for i in range(16)}
    table = people.iloc[:, :-1].assign(**extra, größe=people["größe"])
    page.goto(f"{url}/data?voters=5")
    upload(page, table.to_csv(index=False, sep=";", decimal=",").encode())
    confirm(page)
    expect(main(page)).to_contain_text("19 features")
    settle(page)
    in_sight(page, page.get_by_role("combobox", name="Label: the column to predict"))
    in_sight(page, columns := page.locator(".st-key-columns"))
    in_sight(page, page.get_by_text("decimal comma"))

    columns.get_by_text("income", exact=True).click()
    expect(main(page)).to_contain_text("18 features")
    for step in ("Next: see its guarantee", "Next: decide", "Take this rule away"):
        click(page, step)
        in_sight(page, sentence := page.locator(".st-key-statement"))
        assert len(sentence.inner_text().split()) <= 20
    expect(page.get_by_role("combobox", name="Method")).to_have_value(
        "Leave unsure cases to a person"
    )
    for name in ("Make the model file", "report.html"):
        in_sight(page, page.get_by_role("button", name=name))
    expect(page.get_by_role("button", name="certificate.json")).to_be_hidden()
    assert "leave_out=('income',)" in download(page, "rebuild.py", tmp_path).read_text()

    upload(page, table.drop(columns=["income", "größe"]).to_csv(index=False).encode(), "new.csv")
    in_sight(page, page.get_by_role("button", name="predictions.csv"))
