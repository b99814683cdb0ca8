import re

import pytest

import mvbounds
from mvbounds.paths import PLUGIN_VARIABLE
from tests.dashboard.test_pages import tables, visit, words
from tests.helpers import sentence

pytestmark = pytest.mark.slow

PLUGIN = """
import mvbounds
tiny = mvbounds.BoundRule("tiny", lambda e, delta: e.gibbs / 100, label="**Tiny**")
broken = mvbounds.BoundRule("broken", lambda e, delta: 1 / 0)
"""


def columns(app):
    return list(tables(app)[0].columns)


def test_whole_rows_bring_their_bounds_and_a_forest_keeps_the_papers():
    assert not {"Margin", "Direct"} & set(columns(visit()))
    for link in ({"validation": "0.3"}, {"data": "Example networks"}):
        assert {"FO", "TND", "Margin", "Direct"} <= set(columns(visit(**link)))


def test_the_sidebars_prior_and_validation_share_are_the_librarys(moons):
    expected = mvbounds.run(moons.data, 15, validation_share=0.3, prior=[5, 0, 1] * 5)
    assert sentence(expected) in words(visit(validation="0.3", prior="5, 0, 1"))
    assert sentence(expected) not in words(visit(validation="0.3"))


@pytest.mark.parametrize("prior", ["a", "-1, 2", "nan"])
def test_a_bad_prior_is_refused_in_place(prior):
    assert "prior" in visit(prior=prior).error[0].value


def test_the_operators_bounds_break_nothing_and_are_never_quoted_unasked(tmp_path, monkeypatch):
    def promises(page):
        app = visit(page, tightest="true", voters="5", all="true")
        assert not app.error
        return [m.value for m in app.markdown if "errs on at most" in m.value]

    plain = [promises(page) for page in ("bounds", "tighten", "export")]
    (tmp_path / "mine.py").write_text(PLUGIN)
    monkeypatch.setenv(PLUGIN_VARIABLE, str(tmp_path / "mine.py"))
    for page in ("errors", "weights", "sweeps"):
        promises(page)
    assert [promises(page) for page in ("bounds", "tighten", "export")] == plain
    app = visit(tightest="true", voters="5")
    assert any("**Tiny**" in name and "own" in name for name in columns(app))
    assert "ZeroDivisionError" in words(app)
    app = visit("weights", voters="5", all="true", weighting="**Tiny** (your own)")
    assert app.button_group("weighting").value == "tiny"
    assert not re.search("100000%|broken \\(your own\\) weights", words(app))
    assert "drawn as vacuous" in words(visit("sweeps", voters="5"))
