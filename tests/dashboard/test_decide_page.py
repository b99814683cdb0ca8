"""Decide shows the library's rule, and Export takes that very rule away."""

import re

import pytest

import mvbounds
from mvbounds.reporting.decisions import estimates_per_thousand, limits_per_thousand
from mvbounds.reporting.statements import guarantees
from mvbounds.text import at_most
from tests.dashboard.test_pages import (
    charts,
    counts,
    csv,
    go,
    tables,
    trained,
    upload,
    visit,
    widget,
    words,
)
from tests.runs.test_free_text import messages

__all__ = ["trained"]

CATCH = "Catch one class"


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ({"max_error": "8"}, mvbounds.Defer(0.08)),
        ({"max_error": "0.01"}, mvbounds.Defer(0.0001)),
        ({"rule": CATCH, "class": "0", "max_missed": "9"}, mvbounds.Flag(0, 0.09)),
    ],
)
def test_a_link_names_the_rule_and_one_click_exports_it(moons, link, rule):
    app, certificate = visit("decide", **link), moons.certificate(rule)
    for say in (estimates_per_thousand, limits_per_thousand):
        assert say(certificate) in words(app)
    assert certificate.statement in words(app)
    widget(app.button, "Take this rule away").click().run()
    assert certificate.statement in words(go(app, "export"))
    assert f"result.certificate({rule.arguments})" in app.code[0].value
    is_in_reach = rule != mvbounds.Defer(0.0001)
    assert (f"result.model({rule.arguments})" in app.code[0].value) == is_in_reach


def test_a_target_out_of_reach_gets_no_model_but_the_target_that_can_be_met(moons):
    def offers(app):
        return "Make the model file" in [b.label for b in app.button], len(app.file_uploader)

    app = visit("export", method="Defer", max_error="4")
    least = at_most(moons.certificate(mvbounds.Defer(0.04)).guarantee.value)
    assert (offers(app), least in app.error[0].value.replace("\\", "")) == ((False, 0), True)
    assert "certificate.json" in [button.label for button in app.get("download_button")]
    app.number_input("max_error").set_value(float(least.removesuffix("%"))).run()
    assert (offers(app), len(app.error)) == ((True, 1), 0)


@pytest.mark.parametrize(
    "link",
    [
        {},
        {"rule": CATCH, "data": "Example votes"},
        {"data": "Example networks"},
        {"rule": CATCH, "test": "0.0", "validation": "0.3", "voters": "4"},
        {"data": "Patients", "visits": "1200", "groups": "true", "voters": "4"},
    ],
    ids=["table", "votes", "networks", "validation", "groups"],
)
def test_the_first_view_is_in_reach(link):
    app = visit("decide", **link)
    assert (charts(app), len(app.error)) == (2 if "Example" in link.get("data", "") else 3, 0)
    limit = re.search(r"at most ([\d.]+)%", words(app))[1]
    assert float(limit) <= float(app.main.number_input[0].placeholder.split()[0])


def test_changing_the_rule_trains_nothing(moons, trained):
    app, first = visit("decide"), len(trained)
    app.number_input("max_error").set_value(5).run()
    app.button_group("rule").set_value("flag").run()
    app.selectbox("class").set_value("1").run()
    app.number_input("max_missed").set_value(12).run()
    assert len(trained) == first == 3 * 15  # the run, the blend, and the blend to shuffle columns
    assert guarantees.promise(moons.certificate(mvbounds.Flag(1, 0.12))) in words(app)


def test_a_rule_needs_no_test_share():
    assert charts(visit("decide", test="0.0", voters="4")) == 3


@pytest.mark.slow
def test_it_says_what_the_vote_looks_at_and_what_the_saved_model_holds():
    table = messages(500, 0)
    app = upload(visit("data", voters="5"), csv(table.assign(closed=table["label"] == "calm")))
    assert "These voters read no free text" in words(go(app, "bounds"))
    assert "It takes 3 columns" in words(go(app, "decide"))
    assert "“closed” alone nearly gives the label away" in app.warning[0].value
    assert "holds a vocabulary" in words(
        go(app, "export").selectbox("method").set_value("blend").run()
    )
    shown = upload(app, csv(messages(20, 1).assign(closed=True))).dataframe[0].value
    assert shown["prediction"].notna().sum() == 20


@pytest.mark.slow
def test_a_mostly_missed_class_is_pointed_out_and_leads_to_catching_it():
    table = mvbounds.load_dataset("moons", rows=600).X.assign(kind=(["usual"] * 9 + ["rare"]) * 60)
    app = upload(visit("data", voters="5"), csv(table))
    assert ["rare", "usual"] in [shown.iloc[:, 0].tolist() for shown in tables(go(app, "tighten"))]
    for page in ("tighten", "export", "decide", "bounds"):
        catch = widget(go(app, page).button, "Catch more cases where “kind” is “rare”")
    go(catch.click().run(), "decide")
    assert (app.button_group("rule").value, app.selectbox("class").value) == ("flag", "rare")


@pytest.mark.slow
def test_a_given_test_file_is_counted_and_its_new_class_is_not_offered():
    def table(seed):
        data = mvbounds.load_dataset("moons", rows=300, seed=seed)
        return data.X.assign(kind=data.y.map({0: "a", 1: "b"}))

    test = table(1)
    test.loc[:39, "kind"] = "new"
    app = upload(visit("data", voters="5"), table(0).to_csv(index=False).encode())
    go(upload(app, test.to_csv(index=False).encode(), "test.csv", position=1), "decide")
    assert "“new”" in words(app)
    assert not [button.label for button in app.button if "“new”" in button.label]


def test_only_a_guarantee_no_better_than_the_baseline_leads_to_deferring():
    label = "Leave unsure cases to a person"
    assert label not in [button.label for button in visit().button]
    app = go(visit("decide", rule=CATCH, noise="0.05", voters="5"), "bounds")
    widget(app.button, label).click().run()
    assert go(app, "decide").button_group("rule").value == "defer"


@pytest.mark.slow
def test_deferred_rows_are_left_for_review(moons):
    app = visit("export", method="Defer", max_error="6.5")
    rows = moons.data.X[:50] * 0.2 + 0.3  # near the boundary
    expected = moons.model(mvbounds.Defer(0.065)).predict(rows)
    left = [answer is None for answer in expected]
    shown = upload(app, rows.to_csv().encode()).dataframe[0].value
    assert shown["review"].tolist() == shown["prediction"].isna().tolist() == left
    assert 0 < sum(left) < 50
    assert counts(app, "of 50") == [sum(left)]
    widget(app.button, "Make the model file").click().run()
    labels = " ".join(button.label for button in app.get("download_button"))
    assert ("model.skops" in labels, "weights.csv" in labels) == (True, False)
