"""An answer about the rows is not applied to any rows that it was not given about."""

from dataclasses import replace

import pytest

from tests.dashboard.test_pages import counts, csv, go, upload, visit, widget
from tests.helpers import workbook

pytestmark = pytest.mark.slow

INDEPENDENT, COPIES = "your word that the rows are independent", "the choice to drop equal rows"


def start(content, name="mine.csv"):
    return upload(visit("data", voters="3"), content, name)


def answer(app, **answers):
    identity, reading = app.session_state["_reading_table"]
    answers = {"groups": False, "drop_equal_rows": True} | answers
    app.session_state["_reading_table"] = (identity, replace(reading, **answers))
    return app.run()


def answers(app):
    assert not app.exception
    reading = app.session_state["_reading_table"][1]
    return reading.groups, reading.drop_equal_rows


def told(app):
    notices = " ".join(each.value for each in app.warning if each.value.startswith("Dropped"))
    return [lost for lost in (INDEPENDENT, COPIES) if lost in notices]


def test_other_bytes_drop_the_answers_and_keep_the_label(people):
    app = answer(start(csv(people[:300])))
    assert (answers(app), told(app)) == ((False, True), [])
    upload(app, csv(people[300:]), confirms=False)
    assert (answers(app), told(app)) == ((None, False), [INDEPENDENT, COPIES])
    assert not widget(app.toggle, "Drop equal rows").value
    assert counts(app, "rows", "features") == [300, 3]
    widget(app.toggle, "Drop equal rows").set_value(True).run()
    assert (answers(app), told(app)) == ((None, True), [INDEPENDENT])


def test_removing_the_table_first_changes_nothing(people):
    app = answer(start(csv(people[:300])))
    upload(app.button(key="remove_table").click().run(), csv(people[300:]))
    assert (answers(app), told(app)) == ((None, False), [INDEPENDENT, COPIES])


def test_the_same_bytes_keep_them(people):
    app = upload(answer(start(csv(people))), csv(people), "renamed.csv")
    assert (answers(app), told(app)) == ((False, True), [])


def test_another_sheet_drops_them_and_another_option_does_not(people):
    app = answer(start(workbook(a=people[:300], b=people[300:]), "t.xlsx"))
    widget(app.selectbox, "Date order").select("Day first").run()
    assert answers(app) == (False, True)
    widget(app.selectbox, "Sheet").select("b").run()
    assert (answers(app), told(app)) == ((None, False), [INDEPENDENT, COPIES])


def test_independence_covers_only_the_test_file_that_was_there(people):
    app = answer(start(csv(people[:300])))
    for rows in (people[300:450], people[450:]):  # one arrives, and another replaces it
        upload(app, csv(rows), "test.csv", position=1)
        assert (answers(app), told(app)) == ((None, True), [INDEPENDENT])
        assert answers(go(go(answer(app), "bounds"), "data")) == (False, True)
    assert answers(upload(app, csv(rows), "again.csv", position=1)) == (False, True)
    assert answers(app.button(key="remove_test_rows").click().run()) == (False, True)


def test_another_sheet_of_the_test_file_drops_independence(people):
    test = workbook(a=people[300:450], b=people[450:])
    app = answer(upload(start(csv(people[:300])), test, "test.xlsx", position=1))
    assert answers(app) == (False, True)
    widget(app.selectbox, "Sheet").select("b").run()
    assert (answers(app), told(app)) == ((None, True), [INDEPENDENT])


def test_a_study_of_the_next_table_is_not_declared_independent(people):
    def declared(app):
        go(app, "study").segmented_control("study").set_value("new").run()
        app.multiselect("study_data").set_value(["table"])
        widget(app.number_input, "Repeats").set_value(1).run()
        widget(app.button, "Run the study").click().run()
        for button in app.button:
            if button.label == "Replace the kept study":
                button.click().run()
        return set(app.session_state["_studies"][-1].study.table()["declared_independent"])

    app = answer(start(csv(people[:300])))
    assert declared(app) == {True}
    assert declared(upload(go(app, "data"), csv(people[300:]))) == {False}
