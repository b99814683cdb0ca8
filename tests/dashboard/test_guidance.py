"""The first screen, the ways out of dead ends, and the way from an upload to a model."""

import json
import re

import pandas as pd
import pytest

import mvbounds
from mvbounds.text import at_most, guarantee, percent
from tests.dashboard.test_pages import counts, go, upload, visit, widget, words

pytestmark = pytest.mark.slow

LOOSE = "This bound is loose"


def test_the_first_picture_shows_the_chosen_weightings_figures(moons):
    app = visit(weighting="FO")
    figure = json.loads(app.get("plotly_chart")[0].proto.spec)
    names = {a["y"]: a["text"].split("</b>")[0][3:] for a in figure["layout"]["annotations"]}
    shown = {names[bar["y"][0]]: bar["text"][0].split()[0] for bar in figure["data"]}
    bounds = moons.certificate("fo").bounds
    assert shown["Test error"] == percent(moons.test_error("fo"))
    assert (shown["FO"], shown["TND"]) == (
        at_most(bounds["fo"].value),
        at_most(bounds["tnd"].value),
    )
    assert not [said for said in (LOOSE, "Things to try", "Class by class") if said in words(app)]


def test_one_click_tries_mixed_learners():
    app = widget(visit(rows="600").button, "Try mixed learners").click().run()
    assert (app.selectbox("kind").value, counts(app, "voters")) == ("mixed", [40])


@pytest.mark.parametrize(
    ("link", "control"),
    [
        ({"data": "Digits", "kind": "Stumps"}, "Kind of voter"),
        ({"data": "Digits", "depth": "2"}, "Tree depth"),
        ({"data": "Digits", "labelled": "0.1"}, "Labelled share"),
        ({"data": "Digits", "voters": "1"}, "Ensemble size"),
        ({"data": "Digits", "validation": "0.9"}, "Validation share"),
        ({"data": "Digits", "validation": "0.01"}, "Validation share"),
        ({"data": "Digits", "bag": "0.05"}, "Bag fraction"),
        ({"data": "Digits", "bag": "0.95", "replace": "false"}, "Bag fraction"),
        ({"noise": "0.5", "rows": "5000"}, "Label noise"),
        ({"noise": "0.0", "rows": "60"}, "Rows"),
    ],
)
def test_a_dead_end_names_the_control_that_leads_out(link, control):
    app = visit(**{"voters": "4"} | link)
    [advice] = [line.value for line in app.markdown if "Things to try" in line.value]
    assert set(re.findall(r"\*\*(.+?)\*\*", advice)) - {"Things to try.", "More settings"} == {
        control
    }


@pytest.mark.parametrize("page", ["weights", "sweeps"])
def test_pages_without_a_headline_give_the_remedy_and_then_the_cause(page):
    said = words(visit(page, data="Digits", kind="Stumps", voters="4"))
    assert said.index("Set **Kind of voter**") < said.index("TND is vacuous")
    average = mvbounds.run("digits", 4, kind="stumps").votes.losses.mean()
    assert f"The average voter errs on {average:.1%}" in said
    stumps = visit(page, data="Digits", kind="Stumps", voters="4", validation="0.9")
    assert "Lower **Validation share**" not in words(stumps)
    assert "Things to try" not in words(visit(page, data="Pendigits", voters="20"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"validation_share": 0.9}, {"validation_share": 0.5}),
        ({"validation_share": 0.01}, {"validation_share": 0.3}),
        ({"bag_fraction": 0.05}, {"bag_fraction": 0.5}),
        ({"bag_fraction": 0.95, "replace": False}, {"bag_fraction": 0.5, "replace": False}),
        ({"kind": "stumps"}, {"kind": "forest"}),
    ],
    ids=str,
)
def test_following_the_advice_lowers_the_guarantee(before, after):
    old, new = (mvbounds.run("digits", 20, **s).certificate().guarantee for s in (before, after))
    assert new.value < 0.8 * old.value


def test_the_headline_says_what_splitting_delta_cost(moons):
    certificate = moons.certificate()
    split = certificate.tightest(["fo", "c2", "tnd"])
    told = words(visit(tightest="true"))
    assert guarantee(split.value, 0.05) in told
    assert f"{at_most(certificate.bounds[split.id].value)} to {at_most(split.value)}." in told


def test_an_upload_leads_to_the_guarantee_worth_quoting():
    data = mvbounds.load_dataset("moons", rows=600, noise=0.15)
    content = pd.concat([data.X, data.y], axis=1).to_csv(index=False).encode()
    app = upload(visit("data", voters="5"), content)
    for page in ("bounds", "sweeps"):
        assert LOOSE in words(go(app, page))
    assert go(app, "export").selectbox("method").value == "tightest"
    assert "The paper's bounds" in words(app)
    assert LOOSE in words(app.selectbox("method").set_value("weighted").run())
    assert LOOSE in words(go(go(app, "bounds"), "export"))
    widget(go(app, "data").button, "Next: see its guarantee").click().run()
    best = app.markdown[0].value
    assert (go(app, "export").markdown[0].value, LOOSE in words(app)) == (best, False)


def test_a_bundled_set_goes_back_to_the_papers_vote():
    data = mvbounds.load_dataset("moons", rows=300)
    app = upload(visit("data", voters="5"), data.X.join(data.y).to_csv(index=False).encode())
    assert go(app, "export").selectbox("method").value == "tightest"
    assert app.selectbox("data").set_value("moons").run().selectbox("method").value == "weighted"


def test_a_warning_names_the_sidebars_control_and_no_keyword():
    app = visit(data="Patients", voters="5", groups="false")
    assert app.warning
    assert not re.search(r"groups=|--", words(app))
    assert "turn on “Keep each patient's rows together”" in words(app)


def test_the_bar_points_to_a_warning_and_a_useless_vote_to_its_label():
    table = mvbounds.load_dataset("moons", rows=300).X.assign(kind=["a", "a", "b"] * 100)
    app = upload(visit("data", voters="5"), table.to_csv(index=False).encode())
    assert "First read" not in words(app)
    assert "Check the label and the columns" in words(go(app, "tighten"))
    upload(go(app, "data"), pd.concat([table] * 3).to_csv(index=False).encode())
    assert f"First read the {len(app.warning)} warning" in words(app)
