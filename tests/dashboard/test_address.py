"""What the address carries from page to page, and which upload it stands for."""

import pytest

from mvbounds.dashboard.state.address import SHARED
from mvbounds.dashboard.state.choices import CONTROLS
from tests.dashboard.test_pages import go, upload, visit, widget, words
from tests.helpers import hostile_votes_csv

pytestmark = pytest.mark.slow


def test_every_setting_goes_along_from_page_to_page():
    assert set(CONTROLS) <= SHARED


def test_the_other_pages_use_the_upload_that_data_shows(people):
    app = upload(visit("data"), people.to_csv().encode(), "people.csv")
    app.segmented_control("have").set_value("votes").run()
    upload(app, hostile_votes_csv(), "ballots.csv")
    for have, name in (("table", "people"), ("votes", "ballots")):
        go(app, "data").segmented_control("have").set_value(have).run()
        assert (f"Using {name}.csv" in words(app), app.selectbox("data").value) == (True, have)
    app.selectbox("data").set_value("table").run()
    assert "Using people.csv" in words(app)
    app.selectbox("data").set_value("moons").run()
    assert "The other pages now show Moons" in words(app)
    widget(app.button, "Use my file instead").click().run()
    assert app.selectbox("data").value == "table"


def test_a_new_table_starts_without_the_last_ones_rule(people):
    app = visit("data", method="Defer", max_error="3", seed="4")
    link = upload(app, people.to_csv().encode()).query_params
    assert [link.get(key) for key in ("method", "max_error", "seed")] == [None, None, "4"]
