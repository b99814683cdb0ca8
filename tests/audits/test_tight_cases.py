"""Honest bounds pass where they have no slack, and fail there without their finite-data term."""

import numpy as np
import pytest
from scipy.stats import binom

import mvbounds
from mvbounds.audits.counting import Claim, allowed_violations, count_violations
from mvbounds.audits.tight_cases import WORLDS, case_of
from mvbounds.certificates.certify import certify_quietly
from mvbounds.theory.bounds import c_bound, holdout, kl, trinomial
from mvbounds.theory.bounds.catalog import BOUNDS
from validity.built_in_bounds import TIGHT_CASES

DRAWS, DELTA = 100, 0.05
ALLOWED = allowed_violations(DRAWS, DELTA)


@pytest.fixture(scope="module")
def honest():
    return count_violations(TIGHT_CASES, DRAWS, DELTA, seed=0)


def test_every_bound_holds(honest):
    assert set(honest["claim"]) == {*BOUNDS, "tightest", "holdout", "cross_fit", "best"}
    assert honest.query("violations > @ALLOWED").empty


def test_the_cases_are_nearly_tight(honest):
    large = honest.query("case in ['one of two errs', 'two of three err']")
    assert large["mean_error"].tolist() == pytest.approx([0.2] * len(large))
    assert large["mean_bound"].between(0.2, 0.35).all()


@pytest.mark.slow
def test_without_the_finite_data_term_every_bound_breaks(monkeypatch, honest):
    monkeypatch.setattr(kl, "_invert", lambda p, budget, outside: p)
    monkeypatch.setattr(c_bound, "worst_c_bound", lambda p, _: trinomial.worst_c_bound(p, 0))
    monkeypatch.setattr(holdout, "betainccinv", lambda a, b, delta: (a - 1) / (a + b - 1))
    monkeypatch.setattr(holdout, "_confirmed", lambda quantile, *_: quantile)
    tight_for_all = honest[honest["case"].str.contains("of two|of three|luckiest")]
    cases = {name: TIGHT_CASES[name] for name in tight_for_all["case"]}
    broken = count_violations(cases, DRAWS, DELTA, seed=0)
    assert len(broken) == len(tight_for_all)
    # The binomial bound counts a tie as 0.54 and not ½, which leaves it slack on many rows.
    assert set(broken.query("violations <= 2 * @ALLOWED")["claim"]) == {"binomial"}
    assert broken.query("claim == 'binomial'")["violations"].max() > 2 * ALLOWED


@pytest.mark.parametrize("name", ["five name five classes, rarely", "ten against ten, and a stray"])
def test_without_the_finite_data_term_mtnd_breaks_with_many_classes(monkeypatch, name):
    def mtnd(votes, delta):
        certificate = certify_quietly(votes, "uniform", delta)
        yield "mtnd", certificate.weights, BOUNDS["mtnd"].value(certificate.moments, delta)

    monkeypatch.setattr(kl, "_invert", lambda p, budget, outside: p)
    broken = count_violations({name: case_of(WORLDS[name], mtnd)}, DRAWS, DELTA, seed=0)
    assert broken["violations"].item() > 2 * ALLOWED


def test_the_hold_out_bound_fails_as_often_as_it_may():
    counted = count_violations({"": TIGHT_CASES["one of two errs"]}, DRAWS, 0.5, seed=1)
    low, high = binom.interval(0.999, DRAWS, 0.5)
    assert low <= counted.query("claim == 'holdout'")["violations"].item() <= high


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_the_true_error_is_that_of_the_certified_vote(world):
    votes = mvbounds.Votes(world.codes, world.labels)
    for weighting in ("uniform", "best"):
        certificate = mvbounds.certify(votes, weighting)
        error = np.mean(certificate.predict(world.codes) != world.labels)
        assert world.true_error(certificate.weights) == error


@pytest.mark.parametrize(
    ("name", "t", "a"),
    [
        ("five name five classes", 16 / 25, 4 / 25),
        ("ten against ten, and a stray", 121 / 441, 101 / 441),
    ],
)
def test_the_vote_errs_on_every_hard_point_of_the_multi_class_worlds(name, t, a):
    world = WORLDS[name]
    exact = mvbounds.certify(mvbounds.Votes(world.codes, world.labels), "uniform").moments
    assert (exact.tandem, exact.same_wrong) == pytest.approx((0.2 * t, 0.2 * a))
    assert world.true_error(exact.weights) == 0.2


def test_pairs_share_few_rows_while_each_voter_has_many():
    counts = WORLDS["pairs share few rows"].draw(np.random.default_rng(0)).pair_counts
    assert set(np.ravel(counts)) == {20, 20 + 2998}


def test_a_rule_that_quotes_the_observed_error_is_caught():
    def observed(votes, delta):
        yield "observed", [1, 1], np.mean(votes.codes.min(axis=1) != votes.labels)

    counted = count_violations({"": case_of(WORLDS["one of two errs"], observed)}, DRAWS, DELTA, 0)
    assert 30 < counted["violations"].item() < 70


def test_only_a_bound_below_the_error_or_no_number_is_a_violation():
    bounds = {"below": 0.1, "equal": 0.2, "above": 0.3, "nan": np.nan, "not applicable": None}
    case = {"": lambda rng, delta: [Claim(name, bound, 0.2) for name, bound in bounds.items()]}
    counted = count_violations(case, 3, DELTA, 0).set_index("claim")["violations"]
    assert counted.to_dict() == {"below": 3, "equal": 0, "above": 0, "nan": 3}
