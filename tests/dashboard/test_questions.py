"""Questions about rows that belong together, and their answers, as a visitor meets them."""

import runpy

import numpy as np
import pytest

from mvbounds.dashboard.safe_text import escape_markdown
from tests.dashboard.test_pages import go, upload, visit, widget, words
from tests.datasets.test_probes import visits
from validity.tables import copies, named_visits, visits_in_the_test_rows

pytestmark = pytest.mark.slow

INDEPENDENT = "The rows are independent"


def csv(X, y):
    return X.assign(label=y).to_csv(index=False).encode()


def uploaded(table, **renamed):
    sample = table(np.random.default_rng(0))
    content = csv(sample.X.rename(columns=renamed), sample.y)
    return upload(visit("data"), content), content, sample


def click(app, label):
    widget(app.button, escape_markdown(label)).click().run()
    assert not app.exception
    return app


def rebuilt(app, folder, monkeypatch, **files):
    """The result that the exported script gives."""
    for name, content in files.items():
        (folder / f"{name}.csv").write_bytes(content)
    (folder / "script.py").write_text(go(app, "export").code[0].value, encoding="utf-8")
    monkeypatch.chdir(folder)
    return runpy.run_path("script.py")["result"]


@pytest.mark.parametrize("column", ["Name", "patient_id"])
def test_a_column_becomes_the_groups_and_back(column):
    app, *_ = uploaded(named_visits, Name=column)
    assert f"new values of “{column}”?" in words(app)
    assert "groups=" not in words(app) + words(go(app, "bounds"))
    assert "Answer this on the Data page" in [link.label for link in app.get("page_link")]
    assert not click(go(app, "data"), f"Use “{column}” as the groups").warning
    assert f"new groups (by “{column}”)" in words(go(app, "tighten"))
    assert click(go(app, "data"), "Undo").warning


def test_independence_is_asked_again_after_an_upload_and_reaches_the_script(tmp_path, monkeypatch):
    app, _, sample = uploaded(named_visits)
    corrected = csv(sample.X[1:], sample.y[1:])
    upload(click(app, INDEPENDENT), corrected, confirms=False)
    click(app, INDEPENDENT)
    assert ("2,999 rows" in words(app), len(app.warning)) == (True, 0)
    result = rebuilt(app, tmp_path, monkeypatch, mine=corrected)
    assert result.certificate().scope.declared_independent


def test_copies_are_dropped_in_one_click():
    app = click(uploaded(copies)[0], "Drop the copies")
    assert ("800 rows" in words(app), len(app.warning)) == (True, 0)
    assert widget(app.toggle, "Drop equal rows").value


def test_a_column_of_the_test_file_alone_becomes_its_groups(tmp_path, monkeypatch):
    app, content, sample = uploaded(visits_in_the_test_rows)
    upload(app, test := csv(*sample.test), "test.csv", position=1)
    assert "tested on 40 given rows" in words(click(app, "Use “Name” as the groups"))
    result = rebuilt(app, tmp_path, monkeypatch, mine=content, test=test)
    assert "new groups (by “Name”)" in result.certificate("holdout").statement


@pytest.mark.parametrize("answer", ["Use “Name” as the groups", INDEPENDENT])
def test_a_probes_warning_has_the_same_answers(answer):
    X, y, person = visits(60, 25)
    app = upload(visit("data"), csv(X.assign(Name=[f"n{i}" for i in person]), y))
    assert "small trial trees" in words(app)
    assert not click(app, answer).warning


def test_suspiciously_easy_test_rows_can_be_declared_new():
    X, y, _ = visits(600, 1)
    app = upload(visit("data"), csv(X, y))
    upload(app, csv(X[:300].round(4), y[:300]), "test.csv", position=1)
    assert "Are they copies of training rows" in words(app)
    assert not click(app, INDEPENDENT).warning
