"""The Learn page, as a student meets it."""

import json
import re

import pytest
import streamlit as st

from mvbounds.dashboard.lesson import MAIN_STEPS, STEPS, neighbours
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


def test_next_walks_to_the_end_and_each_term_is_explained_where_it_first_appears():
    app, read = visit("learn"), ""
    for name in MAIN_STEPS[1:]:
        if app.title[0].value.startswith("5."):
            app.button_group("guess").set_value("rise").run()
        assert charts(app)
        read += " ".join(element.value for element in app.main.markdown)
        app.main.button[-1].click().run()
        assert STEPS[name][0] in app.title[0].value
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
    assert "raise the test error" not in app.main.get("card")[0].markdown[0].value
    assert "test error ?" in app.get("plotly_chart")[1].proto.spec
    assert (charts(app), len(app.main.slider)) == (3, 0)
    assert "TND does" not in words(app)
    assert "Not so." in words(visit("learn", step="5", guess="Fall"))
    assert "were right." in words(visit("learn", step="5", guess="Rise"))
    linked = visit("learn", step="5", path="70")
    assert {t["name"] for t in traces(linked, 3)} == {"FO", "TND", "Test error"}
    assert "TND does" in words(linked.slider("path").set_value(0).run())


def test_step_6_breaks_the_pac_bayes_bounds_only_by_cheating():
    risky = visit("learn", step="6", risk="0.5")
    held_out = re.search(r"draws: FO 0, C-bound 0, TND 0, Hold-out (\d+)", words(risky))
    assert 18 <= int(held_out[1]) <= 42  # three standard deviations of Binomial(60, ½)
    assert "draws: FO 60," in words(visit("learn", step="6", leak="true"))


def test_votes_that_score_every_row_need_no_test_rows():
    link = {"data": "Example networks", "source": "Your ensemble"}
    # These networks' mean error is 5.05%.
    assert "10.1%" in words(visit("learn", step="2", **link))
    assert "all rows score every voter" in words(visit("learn", step="4", **link))
