"""The guarantee on screen is the model, the report and the predictions that are taken away."""

import html
import io
import json
import subprocess
import sys

import pandas as pd
from playwright.sync_api import expect

import mvbounds
from scripts.browser_harness import settle
from tests.browser.test_app import confirm, download, main, open_page, upload

FRESH = """
import json, sys, mvbounds, pandas
model = mvbounds.load_model(sys.argv[1])
predicted = model.predict(pandas.read_excel(sys.argv[2])).tolist()
print(json.dumps([model.certificate.statement, predicted]))
"""


def workbook(table):
    table.to_excel(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


def promise(page):
    settle(page)
    return page.locator(".st-key-statement").inner_text().strip()


def take_away(page):
    page.get_by_role("button", name="Take this vote away").click()
    expect(page).to_have_title("Export · mvbounds")
    return promise(page)


def test_from_a_workbook_to_the_model_the_report_and_predictions(page, url, people, tmp_path):
    new = people.iloc[500:, :-1].reset_index(drop=True)
    new.insert(0, "client", [f"é-{number:04}" for number in range(len(new))])
    (tmp_path / "new.xlsx").write_bytes(workbook(new))

    page.goto(f"{url}/data?voters=12")
    upload(page, workbook(people[:500]), "people.xlsx")
    confirm(page)
    expect(main(page)).to_contain_text("500 rows")
    open_page(page, "Tighten")
    sentence = promise(page)
    expect(main(page)).to_contain_text("the lowest of 3 at δ/3 each")
    assert take_away(page) == sentence

    page.get_by_role("button", name="Make the model file").click()
    model = download(page, "model.skops", tmp_path)
    assert sentence in html.unescape(download(page, "report.html", tmp_path).read_text())
    upload(page, workbook(new), "new.xlsx")
    returned = pd.read_excel(download(page, "predictions.xlsx", tmp_path))
    pd.testing.assert_frame_equal(returned[new.columns], new)

    command = [sys.executable, "-c", FRESH, model, tmp_path / "new.xlsx"]
    statement, predicted = json.loads(subprocess.check_output(command))
    assert statement.startswith(sentence)
    expect(main(page)).to_contain_text(statement.removeprefix(sentence).strip())
    assert returned["prediction"].tolist() == predicted
    assert len(set(predicted)) == 2


def test_the_last_choice_is_in_the_link_and_survives_other_pages(page, url):
    result = mvbounds.run("breast_cancer", 9)
    tightest = result.certificate("tightest").promise
    page.goto(f"{url}/tighten?data=Breast+cancer&voters=9")
    assert (promise(page), take_away(page)) == (tightest, tightest)
    assert "method=Tightest" in page.url
    open_page(page, "Bounds")
    open_page(page, "Export")
    assert promise(page) == tightest
    page.reload()
    assert promise(page) == tightest

    open_page(page, "Bounds")
    expect(page.get_by_text("Quote the lowest bound")).to_be_hidden()
    page.get_by_text("All bounds and weightings").click()
    page.get_by_text("Quote the lowest bound").click()
    settle(page)
    page.get_by_text("All bounds and weightings").click()
    quoted = result.certificate("tnd", quote=["fo", "c2", "tnd"]).promise
    expect(main(page)).to_contain_text(quoted)
    open_page(page, "Export")
    assert promise(page) == quoted != tightest
    page.reload()
    assert promise(page) == quoted
    open_page(page, "Tighten")
    assert take_away(page) == tightest
    open_page(page, "Bounds")
    assert take_away(page) == quoted


def test_a_choice_replaces_an_earlier_one_by_any_route(page, url):
    result = mvbounds.run("breast_cancer", 9)
    page.goto(f"{url}/export?data=Breast+cancer&voters=9&weighting=FO&tightest=true")
    assert promise(page) == result.certificate("fo", quote=["fo", "c2", "tnd"]).promise
    open_page(page, "Bounds")
    page.get_by_text("Uniform", exact=True).first.click()
    settle(page)
    for quote in (None, ["fo", "c2", "tnd"]):
        page.get_by_text("Quote the lowest bound").click()
        expected = result.certificate("uniform", quote=quote).promise
        expect(main(page)).to_contain_text(expected)
        open_page(page, "Data")
        open_page(page, "Export")
        assert promise(page) == expected
        page.get_by_text("Cross-fit", exact=True).click()
        expect(main(page)).to_contain_text(result.certificate("cross_fit").promise)
        open_page(page, "Bounds")
        assert promise(page) == expected
