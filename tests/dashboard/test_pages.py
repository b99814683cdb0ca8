import re
from contextlib import ExitStack
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pandas as pd
import pytest
import streamlit as st
from streamlit.runtime.caching import clear_session_resource_cache
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.testing.v1 import AppTest

import mvbounds
from mvbounds.checks.finding import Finding
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.shell import PAGES
from mvbounds.dashboard.state import results
from mvbounds.io.votes_tables import votes_csv
from mvbounds.paths import SITE
from mvbounds.reporting.tables import describe
from mvbounds.runs.sweeps import SWEEPS
from mvbounds.training.bagger import Bagger
from tests.helpers import count_of, file, hostile_votes_csv, sentence

pytestmark = pytest.mark.slow

LABEL = "Label: the column to predict"
SMALL = {"data": "Moons", "rows": "3000", "noise": "0.02", "voters": "15"}


def visit(page="bounds", **link):
    app = AppTest.from_file(SITE / "app.py", default_timeout=120)
    app.query_params.update(SMALL | link)
    return go(app, page)


def go(app, page):
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def follow(app, page, **link):
    """Go to an address within the session, as Back does."""
    del app.session_state["_address"]
    app.query_params.update(link)
    return go(app, page)


def words(app):
    return " ".join(
        e.value
        for kind in ("markdown", "caption", "info", "error", "warning", "success")
        for e in getattr(app, kind)
    ).replace("\\", "")


def counts(app, *nouns):
    return [count_of(noun, words(app)) for noun in nouns]


def size(app):
    """The table's rows, any groups, and its features, as the Data page gives them."""
    found = re.search(r"([\d,]+) rows(?: in ([\d,]+) groups)?, (\d+) feature", words(app))
    return [int(number.replace(",", "")) for number in found.groups() if number]


def csv(table):
    return table.to_csv(index=False).encode()


def charts(app):
    return len(app.get("plotly_chart"))


def tables(app):
    """The page's tables of text, read back from their HTML."""
    bodies = (e.proto.body for e in app.get("html") if '<div class="mv-table"' in e.proto.body)
    read = ([[c.text for c in row] for row in fromstring(body).iter("tr")] for body in bodies)
    return [pd.DataFrame(rows[1:], columns=rows[0]) for rows in read]


def upload(app, content, name="mine.csv", position=0, confirms=True):
    app.file_uploader[position].set_value((name, content, "text/csv")).run()
    assert not app.exception
    return confirm(app) if confirms else app


def confirm(app):
    """Accept the guessed label, if the page asks."""
    for button in app.button:
        if button.label == "Yes, this is the label":
            return button.click().run()
    return app


def widget(widgets, label):
    return next(w for w in widgets if w.label == label)


@pytest.fixture
def trained(monkeypatch):
    """The voters that get fitted, starting from an empty cache."""
    st.cache_resource.clear()
    fitted, fit = [], Bagger.fit
    monkeypatch.setattr(Bagger, "fit", lambda self, i: fitted.append(i) or fit(self, i))
    return fitted


def test_the_first_page_needs_no_click():
    app = AppTest.from_file(SITE / "app.py", default_timeout=120).run()
    assert sentence(mvbounds.run("pendigits")) in words(app)


def test_every_page_draws_its_charts():
    figures = {"bounds": 4, "errors": 2, "weights": 4, "sweeps": 1, "tighten": 4, "decide": 3}
    for page, count in (figures | {"study": 4, "data": 0, "export": 0, "learn": 1}).items():
        app = visit(page)
        assert (page, charts(app), len(app.error), len(app.title)) == (page, count, 0, 1)


HARD = {
    "everything": {"all": "true", "labelled": "0.5", "weighting": "DIS", "voters": "4"},
    "one voter": {"voters": "1"},
    "10 rows": {"rows": "10", "voters": "40", "all": "true"},
    "noise": {"noise": "0.5", "rows": "500", "voters": "4"},
    "no test rows": {"test": "0.0", "voters": "4"},
    "no errors": {"data": "Mushroom", "kind": "Bagged trees", "voters": "3"},
    "many classes": {"data": "Digits", "voters": "3", "all": "true", "weighting": "DIS"},
    "validation": {"validation": "0.3", "prior": "2, 0, 1", "all": "true", "voters": "6"},
    "networks": {"data": "Example networks", "tightest": "true"},
    "votes": {"data": "Example votes", "all": "true"},
}


@pytest.mark.parametrize("case", HARD)
def test_hard_settings_give_a_result_on_every_page(case):
    views = [(page, {}) for page in PAGES if page not in ("study", "data", "learn")]
    for page, link in [*views, ("errors", {"order": "Weight", "measure": "Tandem loss"})]:
        app = visit(page, **HARD[case], **link)
        assert not app.error
        assert "nan" not in words(app).lower().replace("discriminant", "")
        assert charts(app) or app.info or page == "export"


@pytest.mark.parametrize(
    ("link", "cause"), [({"delta": "1.5"}, "below 1"), ({"replace": "false"}, "Lower the bag")]
)
def test_bad_settings_are_shown_in_place(link, cause):
    app = visit(**link)
    assert (cause in app.error[0].value, charts(app)) == (True, 0)


def test_only_new_voters_are_ever_trained(trained, moons):
    app = visit()
    assert sentence(moons) in words(app)
    app.number_input("delta").set_value(0.01).run()
    assert sentence(replace(moons, delta=0.01)) in words(app)
    app.slider("voters").set_value(5).run()
    for page in ("errors", "weights", "sweeps"):
        assert describe(moons.head(5)) in words(go(app, page))
    # The blended vote splits the rows its own way, so this page gives only their number.
    assert "5 voters (random-forest trees) · 3,000 rows · 2 classes" in words(go(app, "export"))
    visit("learn", step="2", source="Your ensemble", mu="0.2")
    app.slider("voters").set_value(18).run()
    assert sorted(trained) == list(range(18))


@pytest.mark.parametrize("sweep", SWEEPS.values(), ids=SWEEPS)
def test_every_sweep(sweep):
    app = visit("sweeps", vary=sweep.label, repeats="2", voters="4")
    assert (charts(app), ", FO " in words(app)) == (1, True)
    assert charts(visit("sweeps", vary=sweep.label, data="Example votes")) == (not sweep.retrains)


def test_sweeps_share_their_ensembles_with_each_other_and_the_sidebar(trained):
    visit("sweeps", vary="Labelled share", voters="4")
    assert len(trained) == 6 * 4
    visit("sweeps", vary="Training rows", voters="3", weighting="FO")
    visit(labelled="0.5", voters="4")
    assert len(trained) == 6 * 4


def test_one_visitors_search_for_weights_holds_up_nobody_else(trained):
    visit()
    with ExitStack() as searches:
        assert [searches.enter_context(lock) for lock in list(results._SOLVING.values())]
        assert charts(visit(delta="0.02")) == 4


def test_an_upload_survives_page_switches_and_a_changed_file_is_new(people):
    changed = people.assign(größe=people["größe"].mask(people.index == 300, "autre"))
    app = visit("data")
    for table in (people, changed):
        content = table.to_csv(index=False).encode()
        upload(go(app, "data"), content)
        expected = mvbounds.run(mvbounds.read_table(file(content), "größe"), 15)
        assert sentence(expected) in words(go(go(app, "errors"), "bounds"))
        assert f"{table['größe'].nunique()} classes" in words(app)


def test_another_visitor_cannot_reach_an_upload(people):
    go(upload(visit("data"), people.to_csv().encode(), "secret.csv"), "bounds")
    other = visit(data="Your table")
    assert ("needs a table that you upload" in words(other), charts(other)) == (True, 0)
    public = [key for key in jobs.cache()._entries if key[0] == jobs.PUBLIC]
    assert "secret" not in repr(public) + words(go(other, "data"))


def test_what_came_from_an_upload_goes_when_its_visitor_has_gone(people, trained):
    go(upload(visit("data"), people.to_csv().encode(), "secret.csv"), "bounds")
    assert "secret" in repr(list(jobs.cache()._entries))
    clear_session_resource_cache("test session id")  # as the server does; AppTest has this one id
    assert "secret" not in repr(list(jobs.cache()._entries))


def test_a_sweep_shows_the_warnings_of_the_runs_that_it_trains(trained, monkeypatch):
    failed = Finding("failed voters", "repaired", rows=2, detail="Too shallow")
    found = property(lambda result: [failed] * (result.settings.max_depth == 2))
    monkeypatch.setattr(results.Result, "findings", found)
    assert "Too shallow" not in words(visit("sweeps"))
    for _ in ("trained", "cached"):
        assert words(visit("sweeps", vary="Tree depth")).count(f"this sweep: {failed.facts}") == 1


def test_an_ambiguous_file_gets_the_choice():
    rows = "".join(f"{i},{i % 7}25;{'ab'[i % 2]}\n" for i in range(1, 60))
    app = upload(visit("data"), f"x;kind\n{rows}".encode())
    assert "ambiguous" in app.error[0].value
    widget(app.selectbox, "Decimal mark").select("Comma, as in 1,5").run()
    assert "decimal comma" in words(confirm(app))
    assert charts(go(app, "bounds")) == 4
    assert not go(app, "data").error


def test_uploaded_votes_work_without_test_rows():
    app = upload(visit("data", have="Predictions"), hostile_votes_csv())
    expected = mvbounds.result_from_votes(mvbounds.read_votes(file(hostile_votes_csv())))
    for page in ("errors", "weights", "sweeps", "tighten", "bounds"):
        assert (describe(expected) in words(go(app, page)), charts(app) > 0) == (True, True)
    assert "Test error" not in tables(app)[0]
    assert not go(app, "export").file_uploader


def test_new_votes_are_not_tested_on_themselves_by_a_kept_test_file(moons):
    app = upload(visit("data", have="Predictions"), votes_csv(moons.votes).encode())
    upload(app, votes_csv(moons.test_votes).encode() + b",0" * 15, "test.csv", position=1)
    assert counts(app, "row without") == [1]
    assert counts(go(app, "bounds"), "test rows") == [600]
    upload(go(app, "data"), votes_csv(moons.test_votes).encode())
    assert (charts(go(app, "bounds")), "“test.csv”" in app.error[0].value) == (0, True)


def test_large_downloads_that_differ_in_one_cell_are_kept_apart():
    visit("data")
    storage, content = MemoryMediaFileStorage("/media"), bytes(20_000_000)
    changed = content[:5_000_000] + b"1" + content[5_000_001:]
    kind = MediaFileKind.DOWNLOADABLE
    ids = {storage.load_and_get_id(c, "text/csv", kind, "a.csv") for c in (content, changed)}
    assert len(ids) == 2


def test_unlabelled_rows_can_be_uploaded(people):
    app = upload(visit("data"), people[:300].to_csv().encode())
    upload(app, people.iloc[300:, :-1].to_csv().encode(), "more.csv", position=2)
    assert counts(go(app, "bounds"), "unlabelled") == [300]


def test_the_holdout_bound_is_not_said_to_hold_for_all_weights():
    caveat = "hold-out bound needs weights chosen without the test rows"
    assert caveat in words(visit())
    assert caveat not in words(visit(test="0.0"))
