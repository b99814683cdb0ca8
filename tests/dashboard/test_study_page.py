import re
import threading

import pytest
import streamlit as st

import mvbounds
from mvbounds.dashboard import jobs, study_runner
from mvbounds.dashboard.cache import ByteCache
from mvbounds.dashboard.pool import JobPool
from mvbounds.dashboard.study_runner import LiveStudy, Run
from mvbounds.io import to_csv
from mvbounds.paths import PLUGIN_VARIABLE, STORED_STUDY
from mvbounds.runs import Settings
from mvbounds.studies import Plan
from tests.dashboard.test_pages import charts, go, upload, visit, widget, words

pytestmark = pytest.mark.slow

NEW = {"study": "A new study", "study_data": "Moons", "study_repeats": "2"}
NEW |= {"rows": "400", "noise": "0.3", "voters": "4"}
PATIENCE = 60


@pytest.fixture(autouse=True)
def ran(monkeypatch):
    """The repeats that get run, starting from an empty cache."""
    st.cache_resource.clear()
    repeats, run = [], Plan.run
    monkeypatch.setattr(Plan, "run", lambda p, d, r, *a: repeats.append(r) or run(p, d, r, *a))
    return repeats


def click(app, label):
    widget(app.button, label).click().run()
    assert not app.exception
    return app


def started(**link):
    return click(visit("study", **NEW | link), "Run the study")


def kept(app):
    return app.session_state["_study"].study.table()


def test_a_study_uses_the_sidebars_rows_noise_and_prior_and_the_operators_bounds(
    tmp_path, monkeypatch
):
    (plugin := tmp_path / "mine.py").write_text(
        "import mvbounds\nRULE = mvbounds.BoundRule('mine', lambda e, _: 0.125)\n"
    )
    monkeypatch.setenv(PLUGIN_VARIABLE, str(plugin))
    app = started(prior="3, 1", validation="0.3", data="Twonorm")
    data = mvbounds.load_dataset("moons", rows=400, noise=0.3)
    direct = mvbounds.run(data, 4, seed=1, prior=[3, 1, 3, 1], validation_share=0.3)
    row = kept(app).query("repeat == 1 and weighting == 'prior'").iloc[0]
    assert row["fo"] == pytest.approx(direct.certificate("prior").bounds["fo"].value)
    assert "2 runs on 1 data set" in words(app)
    assert "Moons: 400 rows, label noise 0.3" in words(app)
    assert "bound shown is mine (your own) on Moons" in words(app)
    assert (charts(app), "Margin" in app.get("plotly_chart")[2].proto.spec) == (3, True)


def test_kept_runs_are_extended_freely_and_replaced_only_when_asked(ran):
    app = started()
    app.number_input("study_repeats").set_value(3).run()
    assert (len(kept(click(app, "Continue")).groupby("repeat")), ran) == (3, [0, 1, 2])
    app.number_input("seed").set_value(9).run()
    assert "This drops 3 kept runs" in words(click(app, "Run the study"))
    assert "Below is the kept study" in words(click(app, "Cancel"))
    assert set(kept(app)["seed"]) == {0}
    click(click(app, "Run the study"), "Replace the kept study")
    assert (set(kept(app)["seed"]), "kept study" in words(app)) == ({9}, False)


def test_a_failed_run_is_reported_and_continue_tries_it_again(monkeypatch):
    run = Plan.run
    with monkeypatch.context() as patch:
        patch.setattr(Plan, "run", lambda p, d, r, *a: 1 / 0 if r == 1 else run(p, d, r, *a))
        app = started()
    assert "Repeat 1 on “Moons” failed" in words(app)
    assert "1 run on" in words(app)
    assert not re.search(r"\b1 (runs|points|means|ratios)|Whiskers|median", words(app))
    assert "2 runs on" in words(click(app, "Continue"))
    assert "failed" not in words(app)


def test_a_study_of_bundled_data_comes_back_with_its_link(ran):
    table = kept(started())
    assert (kept(visit("study", **NEW)).equals(table), ran) == (True, [0, 1])
    assert not charts(visit("study", **NEW | {"noise": "0.2"}))


def test_a_study_of_an_upload_stays_private(people):
    app = upload(visit("data", **NEW), people.to_csv().encode(), "secret.csv")
    go(app, "study").segmented_control("study").set_value("new").run()
    app.multiselect("study_data").set_value(["table"]).run()
    assert charts(click(app, "Run the study")) == 3
    assert "study run" not in repr(list(jobs.cache()._entries))
    other = visit("study", **NEW | {"study_data": "Your table"})
    assert ("needs a table that you upload" in words(other), charts(other)) == (True, 0)


def test_controls_that_cannot_be_run_say_why_and_hide_no_kept_run(monkeypatch):
    app = started()
    app.slider("test").set_value(0.0).run()
    assert ("test share above 0" in words(app), charts(app)) == (True, 3)
    monkeypatch.setenv("MVBOUNDS_PROFILE", "hosted")
    app = visit("study", **NEW | {"voters": "1000", "rows": "9000", "study_repeats": "200"})
    assert "MVBOUNDS_MAX_WORK" in words(app)
    assert widget(app.button, "Run the study").disabled


def test_the_page_says_what_is_stored_and_opens_files():
    assert "Stored" in words(visit("study"))
    app = upload(visit("study", study="A results file", all="true"), STORED_STUDY.read_bytes())
    assert ("200 runs" in words(app), "Stored" in words(app)) == (True, False)


@pytest.mark.parametrize(
    ("change", "figures"),
    [
        (lambda t: t[t["weighting"] != "tnd"], 4),
        (lambda t: t[t["weighting"] == "uniform"].drop(columns=["fo", "c2", "tnd"]), 3),
        (lambda t: t.replace({"weighting": {"tnd": "mine"}}), 4),
        (lambda t: t.assign(bound_labels='{"dataset": "Odd"}', test_error=0.0), 4),
    ],
)
def test_files_with_other_rows_and_columns_open(change, figures):
    content = to_csv(change(mvbounds.read_study(STORED_STUDY).query("repeat == 0"))).encode()
    app = upload(visit("study", study="A results file", all="true", weighting="TND"), content)
    assert (charts(app), len(app.error), "nan" in words(app).split()) == (figures, 0, False)


@pytest.fixture
def live():
    """A study of three runs, and a function that starts it on a pool of its own."""
    study = LiveStudy([Run(jobs.PUBLIC, "m", Plan(Settings(3)), r) for r in range(3)])
    data, pool = {"m": mvbounds.load_dataset("moons", rows=200)}, JobPool(1, grace=0)
    return study, pool, lambda is_present: study.start(data, pool, ByteCache(1e6), is_present)


def test_a_visitor_who_has_gone_ends_the_run_under_way(live, monkeypatch):
    (study, pool, start), began = live, threading.Event()

    def endless(plan, data, repeat, n_jobs, progress):
        while not began.set():
            progress(0.5)

    monkeypatch.setattr(Plan, "run", endless)
    monkeypatch.setattr(study_runner, "_ABSENT_SECONDS", 0)
    start(lambda: not began.is_set())
    study.wait(PATIENCE)
    with pool.attend("next", lambda _: "free") as job:
        assert job.future.result(PATIENCE) == "free"
    assert (study.running, study.failures, len(study.missing)) == (False, [], 3)


def test_a_short_absence_and_a_full_pool_lose_no_run(live, monkeypatch):
    (study, pool, start), room = live, threading.Event()
    monkeypatch.setenv("MVBOUNDS_MAX_JOBS", "1")
    monkeypatch.setattr(study_runner, "_ABSENT_SECONDS", PATIENCE)
    with pool.attend("another's", lambda _: room.wait(PATIENCE)):
        start(lambda: False)
        while study.running and "busy" not in study.status:
            study.wait()
        room.set()
    study.wait(PATIENCE)
    assert (study.failures, study.missing) == ([], [])
