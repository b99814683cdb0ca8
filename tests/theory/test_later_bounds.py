"""Split-kl, the C-bound's weights, priors, and the bounds from whole rows."""

import math
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mvbounds import Evidence, InputError, Result, Votes, certify
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.objectives import Problem
from tests.helpers import make_votes, random_votes

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLE = pd.read_csv(FIXTURES / "whole_rows_votes.csv")
WHOLE = Votes(TABLE.drop(columns="label"), TABLE["label"])


def reference(name):
    return pytest.mark.parametrize(
        "row", list(pd.read_csv(FIXTURES / name).itertuples()), ids=lambda r: r.Index
    )


@reference("split_kl.csv")
def test_split_kl_matches_the_reference(row):
    evidence = Evidence(row.t + row.s / 2, row.t, row.s, row.kl, row.m, row.m)
    assert BOUNDS["skl"].value(evidence, row.delta) == pytest.approx(row.skl, abs=1e-7)


@reference("whole_rows.csv")
def test_whole_row_bounds_match_the_reference(row):
    weights, prior = (
        np.array(cell.split(), int) for cell in (row.weights_unscaled, row.prior_unscaled)
    )
    certificate = certify(WHOLE, weights, row.delta, prior=prior)
    for bound in ("binomial", "margin", "direct"):
        expected = (
            None if math.isnan(value := getattr(row, bound)) else pytest.approx(value, abs=1e-7)
        )
        assert certificate.bounds[bound].value == expected
    assert pickle.loads(pickle.dumps(certificate)).tightest() == certificate.tightest()


def test_whole_row_bounds_read_only_the_whole_rows():
    predictions, labels, mask, _ = random_votes()
    whole = mask.all(axis=1)
    some = certify(Votes(predictions, labels, mask), "uniform").bounds
    alone = certify(Votes(predictions[whole], labels[whole]), "uniform").bounds
    assert all(some[i] == alone[i] for i in ("direct", "binomial", "margin"))
    mask[whole, 0] = False
    assert certify(Votes(predictions, labels, mask)).bounds["margin"].status == "not applicable"


def test_the_direct_bound_takes_its_share_of_delta_even_where_it_does_not_apply():
    found = certify(WHOLE, "tnd").tightest(["margin", "direct"])
    weights = certify(WHOLE, "tnd").weights
    assert found.value == certify(WHOLE, weights, 0.025).bounds["margin"].value


def test_the_tightest_method_needs_no_second_table():
    certificate = Result(VoteRecord(WHOLE), 0.06).certificate("tightest")
    assert certificate.guarantee.value == pytest.approx(
        certify(WHOLE, "uniform", 0.02).bounds["direct"].value
    )


def test_c2_weights_match_a_grid_and_finite_differences():
    votes = make_votes(rows=6000, errors=(0.08, 0.15))
    grid = min(certify(votes, [w, 1 - w]).bounds["c2"].value for w in np.linspace(0, 1, 101))
    assert grid - 1e-3 < certify(votes, "c2").guarantee.value <= grid + 1e-7
    objective, problem, weights = (
        BOUNDS["c2"].objective,
        Problem(votes.statistics, 0.05),
        np.array([0.4, 0.6]),
    )
    step = np.array([1e-5, -1e-5])
    slope = (
        objective(weights + step, problem).value - objective(weights - step, problem).value
    ) / 2
    assert objective(weights, problem).gradient @ step == pytest.approx(slope, rel=1e-3)


@pytest.mark.parametrize("weighting", ["uniform", "fo", "tnd", "c2", "cctnd", "dis", "best"])
def test_a_prior_of_zero_removes_a_voter(weighting):
    predictions, labels, mask, _ = random_votes(errors=(0.1, 0.02, 0.15, 0.2))
    mask[100:, 1] = False
    kept = [0, 2, 3]
    with_zero = certify(Votes(predictions, labels, mask), weighting, prior=[3, 0, 2, 1])
    without = certify(
        Votes(predictions[:, kept], labels, mask[:, kept]), weighting, prior=[3, 2, 1]
    )
    assert with_zero.weights[kept] == pytest.approx(without.weights)
    for bound in BOUNDS:
        assert with_zero.bounds[bound].value == pytest.approx(without.bounds[bound].value)


def test_kl_is_measured_from_the_prior():
    certificate = certify(make_votes(), [1, 1, 0], prior=[1, 2, 1])
    assert certificate.moments.kl == pytest.approx(0.5 * math.log(2))
    assert certificate.effective_voters == pytest.approx(2)
    outside = certify(make_votes(), [1, 1, 1], prior=[1, 1, 0])
    assert {bound.value for bound in outside.bounds.values()} <= {1, None}
    with pytest.raises(InputError, match="prior cannot be used"):
        certify(make_votes(), prior=[1, -1, 1])


def test_first_order_weights_tilt_the_prior():
    votes, prior = make_votes(rows=300, errors=(0.1, 0.11, 0.12)), np.array([0.1, 0.2, 0.7])
    certificate = certify(votes, "fo", prior=prior)
    rate = certificate.search.lam * certificate.moments.rows
    tilted = prior * np.exp(-rate * votes.statistics.errors.loss)
    assert certificate.weights == pytest.approx(tilted / tilted.sum(), abs=1e-3)
