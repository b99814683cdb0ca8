"""What the checks do about rows that belong together, and how a visitor overrules them."""

import runpy
import threading

import numpy as np
import pytest

from mvbounds.dashboard import sources
from mvbounds.dashboard.safe_text import escape_markdown
from mvbounds.exceptions import GuaranteeWarning
from tests.dashboard.test_pages import go, upload, visit, widget, words
from validity.tables import copies, many_visits, markers, named_visits, visits_in_the_test_rows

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


def found(result):
    return [(finding.kind, finding.column, finding.consequence) for finding in result.findings]


@pytest.mark.parametrize(
    ("table", "column", "groups"),
    [(named_visits, "Name", 500), (named_visits, "patient_id", 500), (many_visits, "Name", 120)],
)
def test_a_column_becomes_the_groups_until_that_is_overruled(table, column, groups):
    app, *_ = uploaded(table, Name=column)
    grouped = f"3,000 rows in {groups} groups, 3 features"
    assert (grouped in words(app), len(app.warning)) == (True, 1)
    assert f"“{column}”" in app.warning[0].value.replace("\\", "")
    assert "groups=" not in words(app) + words(go(app, "bounds"))
    assert "Change this on the Data page" in [link.label for link in app.get("page_link")]
    assert f"new groups (by “{column}”)" in words(go(app, "tighten"))
    assert not click(go(app, "data"), INDEPENDENT).warning
    assert "declared independent" in words(go(app, "tighten"))
    assert "new groups" not in words(app)
    assert (grouped in words(click(go(app, "data"), "Undo")), len(app.warning)) == (True, 1)


def test_the_script_rebuilds_the_groups_that_a_check_chose(tmp_path, monkeypatch):
    app, content, _ = uploaded(named_visits)
    with pytest.warns(GuaranteeWarning):
        result = rebuilt(app, tmp_path, monkeypatch, mine=content)
    assert found(result) == [("key", "Name", "repaired")]
    assert result.certificate().statement in words(app)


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


def test_an_unrelated_table_under_the_same_name_is_checked_afresh():
    app = click(uploaded(named_visits)[0], INDEPENDENT)
    other = copies(np.random.default_rng(1))
    upload(app, csv(other.X.add_prefix("other "), other.y), confirms=False)
    assert not app.success
    assert "in 800 groups" in words(click(app, "Yes, this is the label"))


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
    assert ("tested on 40 given rows" in words(app), len(app.warning)) == (True, 1)
    with pytest.warns(GuaranteeWarning):
        result = rebuilt(app, tmp_path, monkeypatch, mine=content, test=test)
    assert found(result) == [("key", "Name", "repaired")]
    assert "new groups (by “Name”)" in result.certificate("holdout").statement
    assert "tested on 1,000 given rows" in words(click(go(app, "data"), INDEPENDENT))
    assert "tested on 40 given rows" in words(click(app, "Undo"))


def test_rounded_copies_as_test_rows_can_be_declared_new():
    app, _, sample = uploaded(markers)
    upload(app, csv(sample.X[:300].round(3), sample.y[:300]), "test.csv", position=1)
    assert ["rounded" in warning.value for warning in app.warning] == [True]
    assert not click(app, INDEPENDENT).warning
    assert click(app, "Undo").warning


def test_named_groups_do_not_carry_over_to_another_table_of_that_name():
    app, _, sample = uploaded(named_visits)
    widget(app.selectbox, "Groups").select("Name").run()
    other = sample.X.drop(columns="Name").add_prefix("other ").assign(Name=sample.X["Name"])
    upload(app, csv(other, sample.y))
    assert widget(app.selectbox, "Groups").value is None
