"""What the checks do about rows that belong together, and how a visitor overrules them."""

import runpy
import threading

import numpy as np
import pytest

from mvbounds.dashboard.state import sources
from mvbounds.exceptions import GuaranteeWarning
from tests.dashboard.test_pages import counts, go, upload, visit, widget, words
from validity.tables import copies, named_visits, visits_in_the_test_rows

pytestmark = pytest.mark.slow

INDEPENDENT = "No: they are these same people"


def csv(X, y):
    return X.assign(label=y).to_csv(index=False).encode()


def uploaded(table):
    sample = table(np.random.default_rng(0))
    content = csv(sample.X, sample.y)
    return upload(visit("data", voters="5"), content), content, sample


def click(app, label):
    widget(app.button, label).click().run()
    assert not app.exception
    return app


def rebuilt(app, folder, monkeypatch, **files):
    """The result that the exported script gives."""
    for name, content in files.items():
        (folder / f"{name}.csv").write_bytes(content)
    (folder / "script.py").write_text(go(app, "export").code[0].value, encoding="utf-8")
    monkeypatch.chdir(folder)
    return runpy.run_path("script.py")["result"]


def found(result):
    return [(finding.kind, finding.column, finding.consequence) for finding in result.findings]


def test_a_column_becomes_the_groups_until_that_is_overruled(tmp_path, monkeypatch):
    app, content, _ = uploaded(named_visits)
    assert (counts(app, "rows", "groups", "features"), len(app.warning)) == ([3000, 500, 3], 1)
    with pytest.warns(GuaranteeWarning):
        result = rebuilt(app, tmp_path, monkeypatch, mine=content)
    assert found(result) == [("key", "Name", "repaired")]
    assert result.certificate("tightest").statement in words(app)
    assert result.findings[0].facts in words(go(app, "bounds"))
    assert "groups=" not in words(app) + words(go(app, "data"))
    assert not click(app, INDEPENDENT).warning
    assert counts(go(app, "bounds"), "training rows") == [2400]
    assert (counts(click(go(app, "data"), "Undo"), "groups"), len(app.warning)) == ([500], 1)


def test_a_table_is_checked_once_and_in_the_pool(monkeypatch):
    threads, checked = [], sources.checked
    app = visit("data", voters="3")
    monkeypatch.setattr(
        sources, "checked", lambda data: threads.append(threading.current_thread()) or checked(data)
    )
    sample = named_visits(np.random.default_rng(2))  # which no other test has left in the cache
    upload(app, csv(sample.X, sample.y))
    for page in ("bounds", "tighten", "data"):
        go(app, page).number_input("seed").increment().run()
    assert [thread.name.startswith("ScriptRunner") for thread in threads] == [False]


def test_independence_is_asked_again_after_an_upload_and_reaches_the_script(tmp_path, monkeypatch):
    app, _, sample = uploaded(named_visits)
    corrected = csv(sample.X[1:], sample.y[1:])
    upload(click(app, INDEPENDENT), corrected, confirms=False)
    click(app, INDEPENDENT)
    assert ("2,999 rows" in words(app), len(app.warning)) == (True, 0)
    result = rebuilt(app, tmp_path, monkeypatch, mine=corrected)
    assert result.certificate().scope.declared_independent


def test_copies_are_dropped_in_one_click():
    app = click(uploaded(copies)[0], "Yes: drop the copies")
    assert ("800 rows" in words(app), len(app.warning)) == (True, 0)
    assert widget(app.toggle, "Drop equal rows").value


def test_a_column_of_the_test_file_alone_becomes_its_groups(tmp_path, monkeypatch):
    app, content, sample = uploaded(visits_in_the_test_rows)
    upload(app, test := csv(*sample.test), "test.csv", position=1)
    assert (counts(app, "given"), len(app.warning)) == ([40], 1)
    with pytest.warns(GuaranteeWarning):
        result = rebuilt(app, tmp_path, monkeypatch, mine=content, test=test)
    assert found(result) == [("key", "Name", "repaired")]
    assert counts(click(go(app, "data"), INDEPENDENT), "given") == [1000]
    assert counts(click(app, "Undo"), "given") == [40]


def test_named_groups_do_not_carry_over_to_another_table_of_that_name():
    app, _, sample = uploaded(named_visits)
    widget(app.selectbox, "Groups").select("Name").run()
    other = sample.X.drop(columns="Name").add_prefix("other ").assign(Name=sample.X["Name"])
    upload(app, csv(other, sample.y))
    assert widget(app.selectbox, "Groups").value is None


def test_a_yes_keeps_the_groups_and_settles_the_warning():
    app = click(uploaded(named_visits)[0], "Yes: new cases are other people")
    assert (counts(app, "groups"), len(app.warning)) == ([500], 0)
    assert "“Name”" in words(go(app, "tighten"))
    assert len(click(go(app, "data"), "Undo").warning) == 1


def test_one_no_of_two_overrules_nothing():
    test = csv(*visits_in_the_test_rows(np.random.default_rng(0)).test)
    app = upload(uploaded(copies)[0], test, "test.csv", position=1)
    assert counts(click(app, INDEPENDENT), "given") == [40]
    assert "only if every question gets a No" in words(app)
    assert counts(click(app, "No: they are separate cases"), "given") == [1000]
