"""Guarantees hold on fresh rows, through every delivered model, and fail if groups are withheld."""

import numpy as np
import pytest

from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.audits.end_to_end import GROUPS_WITHHELD, TABLE_CASES
from mvbounds.audits.tables import patients, postcodes

pytestmark = pytest.mark.slow

DRAWS, DELTA = 4, 0.05
ALLOWED = allowed_violations(DRAWS, DELTA)
CLAIMS = {
    *("run, TND", "run, FO", "run, hold-out", "run, cross-fit"),
    *("MajorityVoteClassifier", "CrossFitClassifier"),
}


@pytest.mark.parametrize("name", TABLE_CASES)
def test_guarantees_hold_on_fresh_rows(name):
    counted = count_violations({name: TABLE_CASES[name]}, DRAWS, DELTA, seed=0)
    assert set(counted["claim"]) == CLAIMS
    assert counted.query("violations > @ALLOWED or mean_bound <= mean_error").empty
    assert (counted["mean_bound"] < 0.95).all()  # they do say something


def test_withholding_the_groups_fails_the_same_audit():
    counted = count_violations(GROUPS_WITHHELD, DRAWS, DELTA, seed=0)
    assert set(counted.query("violations > @ALLOWED")["claim"]) == CLAIMS


@pytest.mark.parametrize("table", [postcodes, patients])
def test_the_tables_have_unseen_categories_gaps_and_dates(table):
    sample = table(np.random.default_rng(0))
    assert 0.1 < 1 - sample.fresh_X["postcode"].isin(sample.X["postcode"]).mean() < 0.5
    assert sample.X.isna().any().any()
    assert not sample.X.select_dtypes("datetime").empty
