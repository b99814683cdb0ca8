"""The Learn page, as a student meets it."""

import json
import math
import re

import pytest
import streamlit as st
from scipy.optimize import brentq
from scipy.special import rel_entr

from mvbounds.dashboard.lesson import STEPS
from mvbounds.dashboard.lesson.navigation import neighbours
from mvbounds.training.bagger import Bagger
from tests.dashboard.test_pages import charts, visit, words

pytestmark = pytest.mark.slow

TERMS = (
    *("example", "row", "voter", "ensemble", "bound", "tighter", "vacuous", "oracle", "FO", "TND"),
    *("C-bound", "weights", "uniform", "Gibbs loss", "tandem loss", "bag", "training rows"),
    *("out-of-bag", "PAC-Bayes", "δ", "95%", "KL", "prior", "λ", "test error", "true error"),
    "hold-out",
    "allowance",
)
JARGON = r"\bacts? like\b|λ form|\bkl\b|budget"
UNUSUAL = {
    "stumps": {"data": "Digits", "kind": "Stumps", "voters": "4"},
    "one voter": {"voters": "1", "jury": "1"},
    "example votes": {"data": "Example votes"},
    "validation": {"validation": "0.3", "replace": "false"},
    "prior": {"prior": "3, 1, 0", "all": "true"},
    "10 rows": {"rows": "10", "voters": "40"},
    "noise": {"noise": "0.5", "rows": "500", "voters": "4"},
    "no test rows": {"test": "0.0"},
    "no errors": {"data": "Mushroom", "kind": "Bagged trees", "voters": "3"},
}
VIEWS = [
    {"step": "1"},
    {"step": "2", "source": "Your ensemble"},
    {"step": "Extra"},
    {"step": "3"},
    {"step": "3", "map": "Whole map"},
    *({"step": "4", "picture": name} for name in ("The gap", "Out-of-bag rows", "The λ curve")),
    {"step": "5", "path": "100", "guess": "Rise"},
]


def traces(app, position=0):
    return json.loads(app.get("plotly_chart")[position].proto.spec)["data"]


def test_the_lesson_starts_without_training(monkeypatch):
    st.cache_resource.clear()
    monkeypatch.delattr(Bagger, "fit")
    assert charts(visit("learn"))


def click(app, label):
    next(button for button in app.main.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app


def shows_outcome(app):
    specs = " ".join(chart.proto.spec for chart in app.get("plotly_chart"))
    is_told = bool(re.search(r"FO weights (raise|make no clear)", words(app)))
    assert is_told == ("FO weights: test error ?" not in specs)
    return is_told


def test_next_walks_to_the_end_and_each_term_is_explained_where_it_first_appears():
    app, screens = visit("learn"), []
    for name in "123444556":
        assert app.title[0].value == f"{name}. {STEPS[name].title}"
        if "Make your prediction" in words(app):
            app.button_group("guess").set_value("rise").run()
        assert charts(app)
        screens.append(" ".join(element.value for element in app.main.markdown))
        click(app, "Next")
    assert app.title[0].value == "Where to go next"
    assert [re.findall(r"\*\*(.+?)\*\*", s.split("Try it")[0]) for s in screens[3:6]] == [
        ["training rows", "bag", "out-of-bag"],
        ["allowance", "n", "δ", "KL"],
        ["λ"],
    ]
    read = " ".join(screens)
    explained = [range(*bold.span()) for bold in re.finditer(r"\*\*.+?\*\*", read)]
    first = {term: re.search(rf"\b{term}", read, re.I * term.islower()).start() for term in TERMS}
    assert [term for term, at in first.items() if not any(at in bold for bold in explained)] == []
    assert not re.search(JARGON, read)


@pytest.mark.parametrize("case", UNUSUAL)
def test_every_picture_has_sensible_words_on_unusual_ensembles(case):
    for view in VIEWS:
        app = visit("learn", **UNUSUAL[case], **view)
        assert not app.error
        assert charts(app) or app.info
        absurd = r"(?<![\d.])1(\.0)? voters|from (\S+) to \2[ .,;]|from vacuous|\bnan\b"
        assert not re.search(absurd, words(app), re.I)
        assert not re.search(JARGON, words(app))


def test_step_2_takes_the_voters_of_step_1_from_its_link():
    app = visit("learn", step="2", jury="3", error="0.2", errors="Independent")
    assert {"10.4%", "40%"} <= set(re.findall(r"[\d.]+%", words(app)))


def test_the_step_is_only_a_ceiling_and_leads_to_the_optional_step_and_on_to_step_3():
    assert r"\le P" in visit("learn").latex[0].value
    app = visit("learn", step="2", source="Your ensemble", data="Digits")
    next(b for b in app.main.button if b.label.startswith("Optional")).click().run()
    assert "MTND" in words(app)
    app.main.button[-2].click().run()
    assert app.title[0].value.startswith("2.")
    assert neighbours("Extra") == ("2", "3")


def test_step_3_shows_every_weighting_and_rings_the_one_in_the_link(moons):
    points = [t for t in traces(visit("learn", step="3", weighting="FO")) if "marker" in t]
    assert [t["name"] for t in points] == ["Uniform", "FO", "FO", "TND", "Best voter"]
    ring, moments = points[2], moons.certificate("fo").moments
    assert ring["marker"]["symbol"] == "circle-open"
    assert [*ring["x"], *ring["y"]] == pytest.approx([moments.gibbs, moments.tandem])


def test_step_5_keeps_the_outcome_until_the_student_has_predicted():
    app = visit("learn", step="5")
    assert "hurt" not in app.title[0].value
    assert not shows_outcome(app)
    assert (charts(app), len(app.main.slider)) == (3, 0)
    assert "TND does" not in words(app)
    assert "Not so." in words(visit("learn", step="5", guess="Fall"))
    assert "were right." in words(visit("learn", step="5", guess="Rise"))
    linked = visit("learn", step="5", path="70")
    assert {t["name"] for t in traces(linked)} == {"FO", "TND", "Test error"}
    assert "TND does" in words(linked.slider("path").set_value(0).run())


@pytest.mark.parametrize(
    "link", [{"guess": "Rise"}, {"path": "0"}, {"guess": "Fall", "path": "70"}], ids=str
)
def test_step_5_hides_its_outcome_again_at_a_click_or_on_leaving(link):
    for hide in (
        lambda app: click(app, "Hide the outcome"),
        lambda app: (
            app.button_group("step").set_value("1").run().button_group("step").set_value("5").run()
        ),
        lambda app: click(app.button_group("step").set_value("6").run(), "Back"),
    ):
        app = visit("learn", step="5", **link)
        assert shows_outcome(app)
        assert not shows_outcome(hide(app))
        assert {"guess", "path", "picture"}.isdisjoint(app.query_params)


def test_the_path_can_be_left_for_moons():
    for leave in (
        lambda app: click(app, "Back"),
        lambda app: app.button_group("picture").set_value("On Moons").run(),
    ):
        assert "were right." in words(leave(visit("learn", step="5", guess="Rise", path="70")))


def test_step_4_opens_on_its_first_picture_but_its_plain_link_on_the_gap():
    assert "Of these 50 rows" in words(visit("learn").button_group("step").set_value("4").run())
    link = {"step": "4", "sample": "1000", "risk": "0.2", "kl": "4.0", "data": "Example networks"}
    gap = words(visit("learn", **link))
    assert "Of 1,000 training rows, at least n = 1,000 score each voter" in gap
    # These networks' mean error is 5.05%.
    fo = float(re.search(r"Then FO is ([\d.]+)%", gap)[1])
    budget = (4 + math.log(2 * math.sqrt(1000) / 0.2)) / 1000
    limit = brentq(lambda q: rel_entr(0.0505, q) + rel_entr(0.9495, 1 - q) - budget, 0.0505, 0.5)
    assert fo == pytest.approx(200 * limit, abs=0.15)
    assert f"With no dial, it is {fo}%" in words(visit("learn", **link, picture="The λ curve"))


def test_step_6_breaks_the_pac_bayes_bounds_only_by_cheating():
    risky = visit("learn", step="6", risk="0.5")
    held_out = re.search(r"draws: FO 0, C-bound 0, TND 0, Hold-out (\d+)", words(risky))
    assert 18 <= int(held_out[1]) <= 42  # three standard deviations of Binomial(60, ½)
    assert "draws: FO 60," in words(visit("learn", step="6", leak="true"))


def test_votes_that_score_every_row_need_no_test_rows():
    link = {"data": "Example networks", "source": "Your ensemble"}
    # These networks' mean error is 5.05%.
    assert "10.1%" in words(visit("learn", step="2", **link))
    assert "all rows score every voter" in words(
        visit("learn", step="4", picture="Out-of-bag rows", **link)
    )
