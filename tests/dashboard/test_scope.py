"""The pages say what a guarantee is about: its label, its groups and the doubts about it."""

import re

import pytest

import mvbounds
from mvbounds.datasets.catalog import load_dataset, new_groups
from mvbounds.datasets.checked import checked
from mvbounds.io.writing import to_csv
from mvbounds.text import percent
from tests.dashboard.test_pages import counts, go, tables, upload, visit, widget, words
from tests.helpers import HOSTILE


def figures(app):
    said = re.search(r"new patients, the vote errs on (\S+)% .* of (\S+)% is (\w+)", words(app))
    return float(said[1]), float(said[2]), said[3]


@pytest.mark.slow
def test_the_guarantee_fails_on_new_patients_and_then_holds():
    app = visit(noise="0.05", voters="5")
    app.selectbox("data").set_value("patients").run()  # the size of Moons must not carry over
    assert (app.toggle("groups").value, len(app.warning)) == (True, 0)
    app.toggle("groups").set_value(False).run()
    error, bound, verdict = figures(app)
    assert (error > 2 * bound, verdict) == (True, "broken")
    assert len(app.warning) == 1

    app.toggle("groups").set_value(True).run()
    error, bound, verdict = figures(app)
    assert (error < bound < 50, verdict, len(app.warning)) == (True, "kept", 0)
    assert counts(app, "training groups") == [3200]
    rows, labels = new_groups("patients", 0.05)
    model = mvbounds.run("patients", 5, groups="patient_id").model()
    assert f"{error:g}%" == percent((model.predict(rows) != labels).mean())
    assert ".with_groups('patient_id')" in go(app, "export").code[0].value


@pytest.mark.slow
def test_a_random_split_of_patients_warns_wherever_it_is_shown():
    app = visit("learn", data="Patients", visits="1200", voters="5", groups="false", step="3")
    [overruled] = checked(load_dataset("patients", rows=1200).with_groups(False)).findings
    for page in ("bounds", "errors", "weights", "sweeps", "tighten", "decide", "learn", "export"):
        assert (page, words(go(app, page)).count(overruled.facts)) == (page, 1)
    assert ".with_groups(False)" in app.code[0].value


@pytest.mark.slow
@pytest.mark.parametrize("together", ["true", "false"])
def test_a_study_of_patients_says_if_they_were_split(together):
    study = {"study": "A new study", "study_data": "Patients", "study_repeats": "1"}
    app = visit("study", data="Patients", visits="1200", voters="5", groups=together, **study)
    widget(app.button, "Run the study").click().run()
    table = app.session_state["_studies"][-1].study.table()
    assert len(app.warning) == (together == "false")
    app = visit("study", study="A results file")
    app.file_uploader[0].set_value([("study.csv", to_csv(table).encode(), "text/csv")]).run()
    assert (counts(app, "run"), len(app.warning)) == ([1], together == "false")


def test_groups_can_be_picked_for_an_upload():
    data = load_dataset("patients", rows=1200)
    app = upload(visit("data"), data.X.join(data.y).to_csv(index=False).encode())
    assert len(app.warning) == 1
    widget(app.selectbox, "Groups").select("patient_id").run()
    assert (counts(app, "groups", "features"), len(app.warning)) == ([200, 3], 0)
    assert tables(go(app, "tighten"))[0]["Groups given up"].tolist() == ["80", "40"]
    assert "groups='patient_id'" in go(app, "export").code[0].value


def test_a_headline_names_the_label_as_text_and_gives_the_baseline():
    table = load_dataset("moons", rows=500).X.assign(**{HOSTILE[0]: ["a", "a", "a", "b"] * 125})
    app = upload(visit("data", test="0.0", voters="5"), table.to_csv(index=False).encode())
    for page in ("bounds", "tighten", "export"):
        context = next(e.value for e in go(app, page).markdown if r"\*\*bold\*\*" in e.value)
        assert "25%" in context
