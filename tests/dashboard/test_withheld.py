"""Where a check withholds the guarantee, the pages give its reason once, and draw no bound."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.dashboard.forms.chosen_rule import RULES
from mvbounds.dashboard.lesson import EXTRA
from mvbounds.datasets.checked import checked
from tests.dashboard.test_pages import charts, follow, go, tables, upload, visit, widget, words
from tests.dashboard.test_questions import click, csv, uploaded
from tests.helpers import file
from validity.dependent_tables import log_split_at_random
from validity.tables import markers

pytestmark = pytest.mark.slow

CLAIMS = re.compile(
    r"at most|holds on its own|confidence|vacuous|loose|Things to try|more rows|smaller bags"
    r"|margin bound|\w=| --[a-z]"
)


def in_time(rows=3000):
    """The features wander, and the label keeps to spells of 25 rows that they cannot foretell."""
    rng = np.random.default_rng(0)
    spell = np.arange(rows) // 25
    X = rng.normal(size=(rows, 3))[spell] + rng.normal(0, 0.02, (rows, 3))
    return csv(pd.DataFrame(X).add_prefix("x"), rng.choice(["up", "down"], rows)[spell])


def withheld(**link):
    return upload(visit("data", voters="5", **link), in_time())


@cache
def reason():
    [finding] = checked(mvbounds.read_table(file(in_time()))).findings
    return finding.facts


def reasons(app):
    return words(app).count(reason())


def links(app):
    return [link.label for link in app.get("page_link")]


def test_a_page_gives_the_reason_once_and_claims_nothing():
    app = withheld(all="true")
    assert widget(app.button, "Go on without a guarantee")
    drawn = {"bounds": (2, 0), "errors": (2, 0), "weights": (6, 1), "export": (0, 0)}
    for page, expected in (drawn | dict.fromkeys(["sweeps", "tighten", "decide"], (0, 1))).items():
        assert (charts(go(app, page)), len(app.info)) == expected, page
        assert (reasons(app), len(app.error)) == (1, 0), page
        assert links(app).count("Change this on the Data page") == 1, page
        said = (e.value for e in (*app.main.markdown, *app.main.caption, *app.main.warning))
        assert CLAIMS.findall(" ".join(said)) == [], page


@pytest.mark.parametrize("step", ["2", "3", "4", "5", EXTRA])
def test_the_lesson_draws_no_bound_of_such_a_table(step):
    app = follow(withheld(), "learn", step=step, source="Your ensemble", path="50")
    assert (charts(app), len(app.info), reasons(app)) == (0, 1, 1)
    assert any(button.label.startswith("Next") for button in app.button)


def test_export_offers_the_vote_but_no_rule_and_no_votes():
    app = go(withheld(method="Defer"), "export")
    assert set(RULES.values()).isdisjoint(app.selectbox("method").options)
    assert "votes.csv" not in [button.label for button in app.get("download_button")]
    assert "may be far too low" in words(app)
    assert not click(app, "Make the model file").error


def test_a_pin_beside_it_gets_no_chart_and_no_promise():
    app = go(withheld(pin="data=table&voters=3"), "bounds")
    assert ("What changed" in words(app), charts(app), reasons(app)) == (True, 2, 1)
    assert "holds on its own" not in words(app)


def test_copied_test_rows_cost_only_the_bounds_that_count_them():
    app, _, sample = uploaded(markers)
    upload(app, csv(sample.X[:300].round(3), sample.y[:300]), "test.csv", position=1)
    assert not click(app, "No: they are new cases").warning
    assert len(click(app, "Undo").warning) == 1
    assert "Bring more" not in words(go(app, "bounds"))
    bounds = tables(go(app, "tighten"))[0].set_index("Method")["Bound"]
    assert ("Hold-out" in bounds, "%" in bounds["Cross-fit"]) == (False, True)
    assert "Next: decide" not in [button.label for button in app.button]
    assert (charts(go(app, "decide")), len(app.info)) == (0, 1)
    assert "test-votes.csv" not in [b.label for b in go(app, "export").get("download_button")]


def test_separate_test_rows_still_give_their_guarantee():
    rng = np.random.default_rng(1)
    X = pd.DataFrame(rng.normal(size=(400, 3))).add_prefix("x")
    app = upload(withheld(), csv(X, rng.choice(["up", "down"], 400)), "test.csv", position=1)
    assert "Go to Tighten" in links(go(app, "bounds"))
    assert CLAIMS.findall(" ".join(e.value for e in app.main.markdown)) == []
    bounds = tables(go(app, "tighten"))[0].set_index("Method")["Bound"]
    assert ["%" in bounds[method] for method in ("Blended", "Hold-out")] == [True, True]
    assert "Half bags" not in words(app)
    assert widget(app.button, "Next: decide")
    assert charts(go(app, "decide")) >= 2


def test_no_guarantee_is_announced_if_each_side_of_a_split_loses_its_own():
    log = log_split_at_random(np.random.default_rng(0))
    app = upload(visit("data", voters="5"), csv(log.X, log.y))
    upload(app, csv(*log.test), "test.csv", position=1)
    assert len(app.warning) == 2
    assert "Go on without a guarantee" in [button.label for button in app.button]
