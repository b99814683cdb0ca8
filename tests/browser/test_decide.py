"""The rule that is picked on Decide is the one that the downloaded model follows."""

import html
import io
import json
import re
import runpy
import subprocess
import sys
from contextlib import chdir

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import mvbounds
from mvbounds.reporting.statements import guarantees
from scripts.browser_harness import settle
from tests.browser.test_app import choose, confirm, download, main, open_page, upload
from tests.browser.test_takeaway import promise

FRESH = """
import json, sys, mvbounds, pandas
model = mvbounds.load_model(sys.argv[1])
predicted = model.predict(pandas.read_excel(sys.argv[2])).tolist()
print(json.dumps([model.certificate.statement, predicted]))
"""


def workbook(table):
    table.to_excel(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


def claims(rows):
    """About one in eight is a fraud, and the features only hint at which."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 3)).round(3), columns=["amount", "age", "delay"])
    risk = table["amount"] + rng.normal(size=rows)
    return table.assign(outcome=np.where(risk > 1.6, "fraud", "honest"))


def click_point(page, position):
    before = page.url
    limits = page.locator(".st-key-chart-the-trade-off-0 .scatterlayer .trace").nth(1)
    point = limits.locator(".point").nth(position)
    point.scroll_into_view_if_needed()
    settle(page)
    point.hover(force=True)
    page.locator(".hovertext").wait_for()
    page.wait_for_timeout(100)  # Plotly drops a click that begins within 50 ms of a move
    page.mouse.down()
    page.mouse.up()
    expect(page).not_to_have_url(before)
    return promise(page)


def test_from_a_workbook_with_a_rare_class_to_a_model_that_catches_it(page, url, tmp_path, capsys):
    table = claims(1400)
    new = table.iloc[1200:, :-1].reset_index(drop=True)
    new.insert(0, "client", [f"é-{number:04}" for number in range(len(new))])
    (tmp_path / "new.xlsx").write_bytes(workbook(new))
    page.goto(f"{url}/data?voters=15")
    upload(page, content := workbook(table[:1200]), "claims.xlsx")
    confirm(page)
    expect(main(page)).to_contain_text("1,200 rows")
    open_page(page, "Bounds")
    page.get_by_role("button", name="Catch more cases where “outcome” is “fraud”").click()
    expect(page).to_have_title("Decide · mvbounds")
    suggested = promise(page)
    page.get_by_role("spinbutton", name="Target").fill("50")
    page.keyboard.press("Enter")
    expect(main(page)).not_to_contain_text(suggested)
    sentence = promise(page)
    assert "where “outcome” is “fraud”" in sentence
    assert sentence != suggested

    page.get_by_text("Every threshold").scroll_into_view_if_needed()
    page.get_by_role("button", name="Take this rule away").click()
    expect(page).to_have_title("Export · mvbounds")
    assert promise(page) == sentence
    assert page.locator(".stMain").evaluate("main => main.scrollTop") == 0  # warnings stand there
    page.get_by_role("button", name="Make the model file").click()
    model = download(page, "model.skops", tmp_path)
    assert sentence in html.unescape(download(page, "report.html", tmp_path).read_text())
    assert "max_missed" in page.url
    assert sentence in str(json.loads(download(page, "certificate.json", tmp_path).read_text()))
    (tmp_path / "claims.xlsx").write_bytes(content)
    with chdir(tmp_path):
        runpy.run_path(download(page, "rebuild.py", tmp_path), run_name="__main__")
    assert sentence in capsys.readouterr().out
    upload(page, workbook(new), "new.xlsx")
    returned = pd.read_excel(download(page, "predictions.xlsx", tmp_path))
    pd.testing.assert_frame_equal(returned[new.columns], new)

    command = [sys.executable, "-c", FRESH, model, tmp_path / "new.xlsx"]
    statement, predicted = json.loads(subprocess.check_output(command))
    assert statement.startswith(sentence)
    page.get_by_role("button", name="How this was proved").click()
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text(statement)
    assert returned["prediction"].tolist() == predicted
    assert returned.query("prediction == 'fraud'")["vote_share"].min() < 0.5  # no majority's answer


def test_the_link_and_back_hold_the_choice(page, url):
    result = mvbounds.run("moons", 9)
    page.goto(f"{url}/decide?data=Moons&voters=9&max_error=10")
    typed = guarantees.promise(result.certificate(mvbounds.Defer(0.1)))
    assert promise(page) == typed
    clicked = click_point(page, -1)
    assert "decides every case alone" in clicked
    page.go_back()
    expect(main(page)).to_contain_text(typed)
    page.go_forward()
    expect(main(page)).to_contain_text(clicked)
    page.reload()
    assert promise(page) == clicked


def test_the_link_and_the_page_agree_when_the_suggested_class_moves(page, url):
    page.goto(f"{url}/decide?data=Digits&voters=3&rule=Catch+one+class")
    settle(page)
    page.get_by_text("More settings").click()
    page.get_by_role("spinbutton", name="Seed").fill("1")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("seed=1"))
    shown = promise(page)
    page.reload()
    assert promise(page) == shown


def test_a_typed_rule_reaches_export_through_the_menu(page, url):
    expected = guarantees.promise(mvbounds.run("moons", 9).certificate(mvbounds.Flag(1, 0.3)))
    page.goto(f"{url}/decide?data=Moons&voters=9&rule=Catch+one+class")
    choose(page, "Catch cases where", "1")
    settle(page)
    page.get_by_role("spinbutton", name="Target").fill("30")
    page.keyboard.press("Enter")
    expect(main(page)).to_contain_text(expected)
    open_page(page, "Export")
    assert promise(page) == expected
    page.reload()
    assert promise(page) == expected
