import re
import threading

import pandas as pd
import pytest
import streamlit as st

import mvbounds
from mvbounds.dashboard.running import jobs, study_runner
from mvbounds.dashboard.running.cache import ByteCache
from mvbounds.dashboard.running.pool import JobPool
from mvbounds.dashboard.running.study_runner import LiveStudy, Run
from mvbounds.io.writing import to_csv
from mvbounds.paths import PLUGIN_VARIABLE, STORED_STUDY
from mvbounds.runs.settings import Settings
from mvbounds.studies.plan import Plan
from tests.dashboard.test_pages import charts, counts, go, upload, visit, widget, words

pytestmark = pytest.mark.slow

NEW = {"study": "A new study", "study_data": "Moons", "study_repeats": "2"}
NEW |= {"rows": "2000", "noise": "0.02", "voters": "4"}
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
    return app.session_state["_studies"][-1].study.table()


def test_a_study_uses_the_sidebars_rows_noise_and_prior_and_the_operators_bounds(
    tmp_path, monkeypatch
):
    (plugin := tmp_path / "mine.py").write_text(
        "import mvbounds\nRULE = mvbounds.BoundRule('mine', lambda e, _: 0.125)\n"
    )
    monkeypatch.setenv(PLUGIN_VARIABLE, str(plugin))
    app = started(prior="3, 1", validation="0.3", data="Twonorm")
    data = mvbounds.load_dataset("moons", rows=2000, noise=0.02)
    direct = mvbounds.run(data, 4, seed=1, prior=[3, 1, 3, 1], validation_share=0.3)
    row = kept(app).query("repeat == 1 and weighting == 'prior'").iloc[0]
    assert row["fo"] == pytest.approx(direct.certificate("prior").bounds["fo"].value)
    assert (row["mine"], "(your own)" in words(app)) == (0.125, True)
    assert (charts(app), "Margin" in app.get("plotly_chart")[2].proto.spec) == (3, True)


def test_kept_runs_are_extended_freely_and_replaced_only_when_asked(ran):
    app = started(study_repeats="1")
    app.number_input("study_repeats").set_value(2).run()
    assert (len(kept(click(app, "Continue")).groupby("repeat")), ran) == (2, [0, 1])
    app.number_input("seed").set_value(9).run()
    assert counts(click(app, "Run the study"), "kept runs") == [2]
    click(app, "Cancel")
    assert set(kept(app)["seed"]) == {0}
    click(click(app, "Run the study"), "Replace the kept study")
    assert (set(kept(app)["seed"]), "kept study" in words(app)) == ({9}, False)


def test_a_failed_run_is_reported_and_continue_tries_it_again(monkeypatch):
    run = Plan.run
    with monkeypatch.context() as patch:
        patch.setattr(Plan, "run", lambda p, d, r, *a: 1 / 0 if r == 1 else run(p, d, r, *a))
        app = started()
    assert (set(kept(app)["repeat"]), "failed" in words(app)) == ({0}, True)
    assert not re.search(r"\b1 (runs|points|means|ratios)|Whiskers|median", words(app))
    click(app, "Continue")
    assert (set(kept(app)["repeat"]), "failed" in words(app)) == ({0, 1}, False)


def test_a_study_of_an_upload_stays_private(people):
    app = upload(visit("data", **NEW), people.to_csv().encode(), "secret.csv")
    go(app, "study").segmented_control("study").set_value("new").run()
    app.multiselect("study_data").set_value(["table"]).run()
    assert charts(click(app, "Run the study")) == 3
    assert "study run" not in repr(list(jobs.cache()._entries))
    other = visit("study", **NEW | {"study_data": "Your table"})
    assert ("secret" in words(other), charts(other)) == (False, 0)
    assert "secret" not in repr(go(app, "data").query_params)
    [gone] = (again := reloaded(app, "data")).toast
    assert "gone" in gone.value and "gone" in words(go(again, "study"))


def reloaded(app, page):
    """A new session, with the link that this one has now."""
    link = {key: app.query_params[key] for key in app.query_params}
    return visit(page, **link)


def table_text(app):
    html = next(e.proto.body for e in app.get("html") if "<table" in e.proto.body)
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]+>", " ", html, flags=re.S).split())


def test_full_and_half_bags_stand_side_by_side_and_outlast_a_reload_on_another_page(ran):
    app = started(study_bounds="DIS", study_votes="FO")
    app.slider("bag").set_value(0.5).run()
    click(click(app, "Run the study"), "Set them side by side")
    data = mvbounds.load_dataset("moons", rows=2000, noise=0.02)
    for bag in (1, 0.5):
        errors = [mvbounds.run(data, 4, bag, seed=seed).test_error("fo") for seed in (0, 1)]
        assert f"Moons · FO · bag fraction {bag} {50 * sum(errors):.2f} ±" in table_text(app)
    assert ("DIS (%)" in table_text(app), "TND" in table_text(app)) == (True, False)
    go(app, "data").number_input("seed").set_value(9).run()
    again = reloaded(app, "data")
    assert not again.toast
    assert "bag fraction 0.5: 2 runs" in words(go(again, "study"))
    assert ("bag fraction 1: 2 runs" in words(again), ran) == (True, [0, 1, 0, 1])
    assert counts(click(again, "Keep only the latest study"), "kept runs") == [2]
    assert "bag fraction 1" in words(click(again, "Cancel"))
    click(click(again, "Keep only the latest study"), "Drop the earlier runs")
    assert "bag fraction 1" not in words(again)


def test_studies_of_different_data_under_one_name_are_numbered():
    app = started(study_repeats="1")
    app.slider("noise").set_value(0.1).run()
    click(click(app, "Run the study"), "Set them side by side")
    assert re.search("Study 1: .* noise 0.02.*Study 2: .* noise 0.1", words(app))
    assert "different data under the name" in words(app)
    assert widget(app.get("download_button"), "The results file of Study 2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sets=moons&repeats=99999", "1 to 200 repeats"),
        ("sets=nothing&repeats=1", "nothing"),
        ("sets=moons&repeats=1&voters=0", "cannot be shown"),
        ("sets=moons&repeats=1;sets=moons&repeats=2&seed=1;running", "no longer holds"),
    ],
)
def test_a_link_whose_studies_cannot_come_back_says_why(ran, text, message):
    app = visit("study", **NEW | {"studies": text})
    assert (message in words(app), ran) == (True, [])


def test_a_study_comes_back_with_its_link_and_no_other(ran):
    table = kept(started(study_repeats="1"))
    assert (kept(visit("study", **NEW | {"study_repeats": "1"})).equals(table), ran) == (True, [0])
    assert not charts(visit("study", **NEW | {"noise": "0.2"}))


def test_controls_that_cannot_be_run_say_why_and_hide_no_kept_run(monkeypatch):
    app = started(study_repeats="1")
    app.slider("test").set_value(0.0).run()
    assert ("test share above 0" in words(app), charts(app)) == (True, 3)
    monkeypatch.setenv("MVBOUNDS_PROFILE", "hosted")
    app = visit("study", **NEW | {"voters": "1000", "rows": "9000", "study_repeats": "200"})
    assert "MVBOUNDS_MAX_WORK" in words(app)
    assert widget(app.button, "Run the study").disabled


def test_the_published_means_join_the_table_when_asked():
    app = visit("study", study_votes="Uniform", study_bounds="TND", study_published="true")
    assert "Stored" in words(app)
    assert table_text(app).count("Letter · Uniform · Published") == 1


def test_too_many_studies_are_refused():
    one = mvbounds.read_study(STORED_STUDY).query("repeat == 0 and dataset == 'letter'")
    content = to_csv(pd.concat(one.assign(seed=seed) for seed in range(13))).encode()
    assert "These are 13 studies" in words(upload(visit("study", study="A results file"), content))


@pytest.mark.parametrize(
    ("change", "figures"),
    [
        (lambda t: t[t["weighting"] == "uniform"].drop(columns=["fo", "c2", "tnd"]), 3),
        (lambda t: t.replace({"weighting": {"tnd": "mine"}}), 4),
        (lambda t: t.assign(bound_labels='{"dataset": "Odd"}', test_error=0.0), 4),
    ],
)
def test_files_with_other_rows_and_columns_open(change, figures):
    content = to_csv(change(mvbounds.read_study(STORED_STUDY).query("repeat == 0"))).encode()
    app = upload(visit("study", study="A results file", all="true", weighting="TND"), content)
    assert (charts(app), len(app.error), "nan" in words(app).split()) == (figures, 0, False)
    assert "Stored" not in words(app)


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
