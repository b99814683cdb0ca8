"""Guarantees hold on fresh rows, through every delivered model, and fail if groups are denied."""

from dataclasses import replace

import numpy as np
import pytest

from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.runs import regrowing, training
from validity.blend_cases import BLEND_CASES
from validity.defaults import DEFAULTS, UNCHECKED, touched
from validity.end_to_end import (
    ANSWERED,
    GROUPS_DENIED,
    TABLE_CASES,
    UNSEEDED,
)
from validity.tables import patients, postcodes

pytestmark = pytest.mark.slow

DRAWS, DELTA = 4, 0.05
ALLOWED = allowed_violations(DRAWS, DELTA)
CLAIMS = {
    *("run, TND", "run, FO", "run, hold-out", "run, cross-fit"),
    *("run, blend", "run, Defer", "run, Flag"),
    *("MajorityVoteClassifier", "CrossFitClassifier"),
}


@pytest.mark.parametrize("name", TABLE_CASES)
def test_guarantees_hold_on_fresh_rows(name):
    counted = count_violations({name: TABLE_CASES[name]}, DRAWS, DELTA, seed=0)
    assert set(counted["claim"]) == CLAIMS
    assert counted.query("violations > @ALLOWED or mean_bound <= mean_error").empty
    assert (counted["mean_bound"] < 0.95).all()  # they do say something


def test_the_blend_and_its_rules_hold_where_the_truth_is_exact():
    counted = count_violations(BLEND_CASES, 20, DELTA, seed=0)
    assert len(counted) == 5
    assert (counted["violations"] <= allowed_violations(20, DELTA)).all()
    assert (counted["mean_bound"] - counted["mean_error"]).between(0, 0.06).all()


def test_a_blend_that_has_seen_its_counted_rows_fails_that_audit(monkeypatch):
    make = training.make_blend_trainer

    def leaky(data, settings, split):
        return make(data, settings, replace(split, train=np.arange(len(data.y))))

    monkeypatch.setattr(training, "make_blend_trainer", leaky)
    monkeypatch.setattr(regrowing, "make_blend_trainer", leaky)
    assert (count_violations(BLEND_CASES, DRAWS, DELTA, seed=0)["violations"] > ALLOWED).all()


def test_denying_the_groups_fails_the_same_audit():
    counted = count_violations(GROUPS_DENIED, ALLOWED + 1, DELTA, seed=0)
    assert set(counted.query("violations > @ALLOWED")["claim"]) == CLAIMS


@pytest.mark.parametrize("name", ANSWERED)
def test_guarantees_hold_once_the_question_is_answered(name):
    counted = count_violations({name: ANSWERED[name]}, DRAWS, DELTA, seed=0)
    assert len(counted) == 3
    assert counted.query("violations > @ALLOWED or mean_bound <= mean_error").empty
    assert counted["mean_bound"].min() < 0.6  # they do say something


@pytest.mark.parametrize("name", DEFAULTS)
def test_with_nothing_answered_a_guarantee_holds_or_is_withheld(name):
    counted = count_violations({name: DEFAULTS[name]}, 2, DELTA, seed=0)
    assert set(counted["claim"]) == {
        "FO",
        "hold-out",
        "blend",
        "Defer",
        "Flag",
        "CrossFitClassifier",
    }
    assert counted["violations"].max() <= 1
    assert (counted["mean_bound"].min() == 1) == (" log" in name)


@pytest.mark.parametrize(
    "name", ["stolen cards", "a sensor's log", "numbered by label", "rounded test rows"]
)
def test_without_the_checks_the_same_audit_fails(name):
    case = UNCHECKED[f"{name}, unchecked"]
    assert count_violations({name: case}, 2, DELTA, seed=0)["violations"].max() == 2


def test_honest_tables_are_almost_never_touched():
    assert touched(200) <= 4


def test_a_learner_without_a_seed_is_refused_or_holds():
    assert not count_violations(UNSEEDED, 2, DELTA, seed=0)["violations"].any()


@pytest.mark.parametrize("table", [postcodes, patients])
def test_the_tables_have_unseen_categories_gaps_and_dates(table):
    sample = table(np.random.default_rng(0))
    assert 0.1 < 1 - sample.fresh_X["postcode"].isin(sample.X["postcode"]).mean() < 0.5
    assert sample.X.isna().any().any()
    assert not sample.X.select_dtypes("datetime").empty
