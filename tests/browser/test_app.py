import io
import json
import re
import runpy
import sys
import time

import pandas as pd
from playwright.sync_api import expect

import mvbounds
from mvbounds.dashboard.shell import MENU
from mvbounds.reporting.statements.guarantees import promise
from scripts.browser_harness import CHART, ROOT, serve, settle
from tests.helpers import HOSTILE, file, hostile_votes_csv, sentence

APP = str(ROOT / "app.py")
CRASHING = """
import sys
from streamlit.web.cli import main
def crash(event, arguments):
    if event == "exec" and arguments[0].co_filename.endswith("pages/sweeps.py"):
        raise KeyError("hidden detail")
sys.addaudithook(crash)
main()
"""


def main(page):
    return page.get_by_test_id("stMain")


def open_page(page, title):
    if group := next(group for group, stems in MENU.items() if title.lower() in stems):
        page.get_by_role("button", name=group).click()
    page.get_by_role("menuitem" if group else "link", name=title, exact=True).first.click()
    expect(page).to_have_title(f"{title} · mvbounds")
    settle(page)


def choose(page, box, option):
    (menu := page.get_by_role("combobox", name=box)).scroll_into_view_if_needed()
    settle(page)  # a menu that opens while the page still moves closes again
    menu.click()
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, content, name="mine.csv"):
    settle(page)
    page.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def confirm(page):
    page.get_by_role("button", name="Yes, this is the label").click()


def download(page, name, folder):
    settle(page)
    is_shown = page.get_by_role("button", name=name).count()
    if not is_shown and (rest := page.get_by_text("script and other files")).count():
        rest.click()
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    started.value.save_as(folder / name)
    return folder / name


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_cold_deep_link_then_other_data_and_size_and_a_crash(page, tmp_path):
    with serve(log := tmp_path / "log", [sys.executable, "-c", CRASHING, "run", APP]) as (url, _):
        page.goto(f"{url}/bounds?data=Digits&voters=12&seed=3")
        expect(main(page)).to_contain_text("Digits · 12 voters")
        expect(page.locator(CHART).first).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
        choose(page, "Data set", "Breast cancer")
        page.get_by_role("slider", name="Ensemble size").press("ArrowRight")
        expect(main(page)).to_contain_text("Breast cancer · 13 voters")
        expect(page).to_have_url(re.compile("voters=13"))
        open_page(page, "Sweeps")
        expect(page.get_by_test_id("stException")).to_be_visible()
        assert not re.search("hidden detail|Traceback|KeyError", main(page).inner_text())
        assert "hidden detail" in log.read_text()
        open_page(page, "Bounds")
        page.reload()
        expect(main(page)).to_contain_text(sentence(mvbounds.run("breast_cancer", 13, seed=3)))


def test_a_european_file_gets_the_clean_files_bounds_and_its_script_runs(
    page, url, people, tmp_path, monkeypatch
):
    saved = people.to_csv(index=False, sep=";", decimal=",").encode("cp1252")
    clean = mvbounds.run(mvbounds.read_table(file(people.to_csv(index=False)), "größe"), 20)
    page.goto(f"{url}/data?voters=20")
    upload(page, saved)
    page.get_by_role("radiogroup", name="reads right").get_by_text("(cp1252)").click()
    expect(main(page)).not_to_contain_text("If that is garbled")
    confirm(page)
    expect(main(page)).to_contain_text("“petit”, “élevé”")
    open_page(page, "Bounds")
    expect(main(page)).to_contain_text(sentence(clean))
    open_page(page, "Export")

    def exports(certificate):
        expect(main(page)).to_contain_text(promise(certificate))
        exported = json.loads(download(page, "certificate.json", tmp_path).read_text())
        assert exported["bounds"] == certificate.to_dict()["bounds"]

    exports(clean.certificate("tightest"))  # the default on a visitor's own table
    choose(page, "Method", "Weighted vote")
    exports(clean.certificate())
    again = mvbounds.certify(mvbounds.read_votes(download(page, "votes.csv", tmp_path))).to_dict()
    # A votes file calls its target "label", whatever the table called it.
    renamed = {"target": "größe", "statement": again["statement"].replace("“label”", "“größe”")}
    assert again | renamed == clean.certificate().to_dict()
    (tmp_path / "mine.csv").write_bytes(saved)
    monkeypatch.chdir(tmp_path)
    assert sentence(runpy.run_path(download(page, "rebuild.py", tmp_path))["result"]) == sentence(
        clean
    )
    page.reload()
    expect(main(page)).to_contain_text("needs a table that you upload")


def test_names_of_voters_and_classes_stay_text(page, url, tmp_path):
    page.goto(f"{url}/data?have=Predictions")
    upload(page, hostile_votes_csv(), "**a** <b>b.csv")
    for name in HOSTILE[:5]:
        expect(page.get_by_test_id("stAlert").first).to_contain_text(name)
    for title in ("Weights", "Errors"):
        open_page(page, title)
        assert set(HOSTILE) <= set(page.locator(".xtick text").all_text_contents())
    page.locator(".nsewdrag").first.hover(position={"x": 5, "y": 100})
    assert any(page.locator(".hovertext").text_content().startswith(name) for name in HOSTILE)
    open_page(page, "Data")
    expect(main(page)).to_contain_text("Using **a** <b>b.csv")
    open_page(page, "Export")
    assert "'=1+1" in pd.read_csv(download(page, "weights.csv", tmp_path))["voter"].tolist()
    page.goto(download(page, "report.html", tmp_path).as_uri())
    expect(page.locator(".heatmaplayer image").last).to_be_visible()
    assert set(HOSTILE) <= set(page.locator(".xtick text").all_text_contents())


def test_names_of_sheets_and_columns_stay_text(page, url):
    marks = [*HOSTILE, "www.example.invalid", "a :material/home: b", "[x](y) ~~z~~ _u_ # 1. <= \\*"]
    with pd.ExcelWriter(buffer := io.BytesIO()) as book:
        table = pd.DataFrame({name: range(12) for name in HOSTILE[:3]}).assign(kind=marks)
        table["kind"] = table["kind"].str.replace("=1+1", "'=1+1")
        for sheet in ("$a$ <i>_b_", "other"):
            table.to_excel(book, sheet_name=sheet, index=False)
    page.goto(f"{url}/data")
    upload(page, buffer.getvalue(), "book.xlsx")
    confirm(page)
    expect(main(page)).to_contain_text("Read the sheet “$a$ <i>_b_”")
    for name in sorted(marks)[:10]:
        expect(main(page).get_by_role("paragraph").filter(has_text="12 classes")).to_contain_text(
            name
        )
    choose(page, "Label: the column to predict", HOSTILE[1])
    expect(main(page)).to_contain_text("Read as categories: “kind”")
    assert (
        main(page).locator("img, .katex, del, em, a[href^=http]:not([href*='127.0.0.1'])").count()
        == 0
    )


WATCHED = """
import sys
from mvbounds.dashboard.internals import server, uploads
from streamlit.web.cli import main
server._TIDY_SECONDS = 1
uploads.Upload.__del__ = lambda self: print("FREED", self.name, flush=True)
def watch(event, arguments):
    if event == "tempfile.mkstemp" or (event == "open" and "SPOOL" in str(arguments[0])):
        print("TOUCHED DISK", flush=True)
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        print("REACHED OUT", flush=True)
        raise OSError("not allowed in this test")
sys.addaudithook(watch)
main()
"""


def test_a_large_upload_stays_off_the_disk_and_the_network_and_is_freed(page, tmp_path, people):
    (spool := tmp_path / "SPOOL").mkdir()
    command = [sys.executable, "-c", WATCHED, "run", APP, "--server.disconnectedSessionTTL=1"]
    content = pd.concat([people] * 70).to_csv().encode()
    assert len(content) > 2**20  # from which Starlette would spool it
    with serve(log := tmp_path / "log", command, TMPDIR=str(spool)) as (url, _):
        page.goto(f"{url}/data?voters=2")
        settle(page)
        before = log.read_text().count("TOUCHED DISK")
        upload(page, content)
        confirm(page)
        expect(main(page)).to_contain_text("42,000 rows")
        open_page(page, "Bounds")
        assert "FREED" not in log.read_text()
        page.goto(f"{url}/_stcore/health")  # no other visitor comes
        wait_until(lambda: "FREED mine.csv" in log.read_text())
    assert log.read_text().count("TOUCHED DISK") == before
    assert "REACHED OUT" not in log.read_text()
