"""Tighten and Export are about one vote: the one that the visitor chose."""

import pickle

import pytest
import streamlit as st

import mvbounds
from mvbounds.dashboard.views.takeaways import model_size
from mvbounds.limits import MIB
from mvbounds.reporting.classes import rows_advice
from mvbounds.reporting.statements import guarantees
from mvbounds.text import at_most
from mvbounds.training.bagger import Bagger
from tests.dashboard.test_pages import go, tables, upload, visit, widget, words

CHOICES = {
    "uniform": ({"weighting": "Uniform", "tightest": "true"}, ["fo", "c2", "tnd"]),
    "cross_fit": ({"method": "Cross-fit"}, None),
    "tightest": ({"method": "Tightest", "tightest": "true"}, None),
}


@pytest.fixture
def fits(monkeypatch):
    """One entry per fitted learner, starting from an empty cache."""
    st.cache_resource.clear()
    fitted, fit = [], Bagger.fit_on
    monkeypatch.setattr(Bagger, "fit_on", lambda *a: fitted.append(1) or fit(*a))
    return fitted


@pytest.mark.slow
@pytest.mark.parametrize("method", CHOICES)
def test_a_link_names_the_sentence_and_the_predictions(moons, method):
    link, quote = CHOICES[method]
    app = visit("export", **link)
    assert moons.certificate(method, quote=quote).statement in words(app)
    rows = moons.data.X[:50] * 0.2 + 0.3  # near the boundary, where the methods differ
    shown = upload(app, rows.to_csv().encode()).dataframe[0].value
    expected = moons.model(method).predict(rows)
    assert shown["prediction"].astype(str).tolist() == expected.astype(str).tolist()
    labels = [button.label for button in app.get("download_button")]
    assert ("votes.csv" in labels) == (moons.certified(method).method not in ("cross_fit", "blend"))


def test_the_table_on_tighten_agrees_with_the_headline_and_one_click_exports_it(moons):
    app, tightest = visit("tighten", target="8"), moons.certificate("tightest")
    assert tightest.statement in words(app)
    assert rows_advice(tightest, 0.08) in words(app)
    half = mvbounds.run(moons.data, 15, delta=0.025)
    bounds = [half.certificate(m).guarantee.value for m in ("blend", "holdout")]
    assert tables(app)[0]["Bound"].tolist() == [at_most(bound) for bound in bounds]
    bounds += [moons.certificate(m).guarantee.value for m in ("cross_fit", "tnd")]
    assert tightest.statement in words(app.toggle("all_methods").set_value(True).run())
    assert tables(app)[0]["Bound"].tolist() == [at_most(bound) for bound in bounds]
    widget(app.button, "Take this vote away").click().run()
    assert guarantees.promise(tightest) in words(go(app, "export"))


def test_tighten_works_for_votes():
    app = visit("tighten", data="Example votes", all_methods="true")
    assert tables(app)[0]["Method"].tolist() == ["Hold-out", "TND"]


def test_a_methods_own_voters_are_trained_once_whatever_delta(fits):
    app = visit("export", method="Tightest")
    app.number_input("delta").set_value(0.01).run()
    assert ("99% confidence" in words(app), len(fits)) == (True, 2 * 15)


@pytest.mark.parametrize("method", ["tnd", "cross_fit"])
def test_the_size_of_a_model_is_foreseen(moons, method):
    memory = len(pickle.dumps(moons.model(method).voters)) / MIB
    assert model_size(moons, method).memory == pytest.approx(memory, rel=0.25)


def test_a_model_past_the_limit_is_refused_before_it_is_grown(monkeypatch, fits):
    monkeypatch.setenv("MVBOUNDS_MAX_MODEL_MIB", "1")
    app = visit("export", voters="40", noise="0.3")
    widget(app.button, "Make the model file").click().run()
    assert ("MVBOUNDS_MAX_MODEL_MIB" in words(app), len(fits)) == (True, 40 + 3)
    assert "report.html" in [button.label for button in app.get("download_button")]


def test_rows_far_from_the_training_rows_draw_a_warning(moons):
    app = upload(visit("export"), (moons.data.X[:40] + 1000).to_csv().encode())
    _, (expected,) = moons.model().prepared(moons.data.X[:40] + 1000)
    assert (expected.kind, expected.consequence) == ("out of range", "withheld")
    assert expected.facts in words(app)
