"""Limits class by class, and the rows that a target would take."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta

import mvbounds
from mvbounds import Votes, certify, load_dataset, run
from tests.helpers import random_votes


def test_a_class_limit_is_the_bound_on_its_rows_alone():
    predictions, labels, mask, _ = random_votes(rows=6000, classes=3)
    certificate = certify(Votes(predictions, labels, mask), "tnd")
    for row in certificate.per_class().to_dict("records"):
        own = labels == row["class"]
        alone = certify(
            Votes(predictions[own], labels[own], mask[own]), certificate.weights, 0.05 / 3
        )
        assert row["bound"] == pytest.approx(alone.bounds["tnd"].value)
        assert row["rows"] == mask[own].any(axis=1).sum()


def test_the_confusion_is_a_plain_count():
    predictions, labels, mask, _ = random_votes(rows=300, classes=3)
    weights, expected = np.array([0.5, 0.3, 0.2]), np.zeros((3, 3), int)
    for said, label, scored in zip(predictions, labels, mask, strict=True):
        if scored.any():
            expected[label, np.bincount(said[scored], weights[scored]).argmax()] += 1
    found = certify(Votes(predictions, labels, mask), weights).confusion()
    np.testing.assert_array_equal(found, expected)


def test_hold_out_limits_are_clopper_pearson_at_a_share_of_delta(moons):
    test, certificate = moons.test_votes, moons.certificate("holdout")
    wrong = certificate.predict(test.predictions) != test.labels
    for row in certificate.per_class().to_dict("records"):
        own = wrong[test.labels == row["class"]]
        assert row["missed"] == own.mean()
        assert row["bound"] == pytest.approx(beta.ppf(0.975, own.sum() + 1, (~own).sum()))


@pytest.fixture(scope="module")
def flawless():
    """A run on two classes that lie so far apart that no voter errs."""
    labels = np.arange(600) % 2
    X = 10 * labels + np.random.default_rng(0).random(600)
    return run((X[:, None], labels), 3, validation_share=0.5, n_jobs=1)


def limits_without_mistakes(certificate, delta):
    """Each class's limit at this δ, where (1 − q)ⁿ = δ has the root 1 − δ^(1/n)."""
    if isinstance(certificate, mvbounds.CrossFitCertificate):
        return (1 - (delta / 3) ** (1 / certificate.class_rows)).sum(axis=0) / 2
    rows = certificate.per_class()["rows"].to_numpy()
    if isinstance(certificate, mvbounds.HoldOutCertificate):
        return 1 - delta ** (1 / rows)
    return 2 * (1 - (delta / (2 * np.sqrt(rows))) ** (1 / rows))  # the first-order bound


@pytest.mark.parametrize("method", ["fo", "cross_fit", "holdout"])
def test_class_limits_pay_for_the_choice_among_methods(flawless, method):
    picked = replace(flawless.certificate(method), delta_parts=5)
    expected = limits_without_mistakes(picked, 0.05 / 5 / 2)
    np.testing.assert_allclose(picked.per_class()["bound"], expected)


def test_a_class_without_rows_has_a_vacuous_limit():
    certificate = certify(Votes([[0], [1], [2]] + [[0], [1]] * 200, [0, 1, 1] + [0, 1] * 200))
    assert certificate.to_dict()["per_class"][2] == {
        "class": 2,
        "rows": 0,
        "missed": None,
        "bound": 1,
    }


@pytest.mark.parametrize("method", ["tnd", "cross_fit", "holdout", "tightest"])
def test_a_class_that_is_mostly_missed_is_named(method):
    rng = np.random.default_rng(0)
    result = run((rng.random((1500, 3)), np.where(rng.random(1500) < 0.06, "yes", "no")), 15)
    certificate = result.certificate(method)
    assert list(certificate.mostly_missed) == ["yes"]
    again = pickle.loads(pickle.dumps(certificate))
    assert json.dumps(again.to_dict(), allow_nan=False) == json.dumps(certificate.to_dict())


@pytest.mark.parametrize("weighting", ["fo", "tnd"])
def test_rows_needed_is_more_than_repeating_the_votes_would_take(weighting):
    predictions, labels, _, _ = random_votes(rows=500, errors=(0.05, 0.05, 0.05))
    small = certify(Votes(predictions, labels), "uniform").quoting([weighting])
    large = certify(Votes(np.tile(predictions, (7, 1)), np.tile(labels, 7)), "uniform")
    assert small.floor_range[0] < small.floor < large.bounds[weighting].value
    assert small.rows_needed(large.bounds[weighting].value) > 3500  # the rates may be luck
    assert small.rows_needed(small.floor) is None
    assert small.rows_needed(0.9) < 500


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_pure_noise_is_never_told_to_collect_more_rows(seed):
    result = run(load_dataset("twonorm", rows=600, noise=0.5), 30, seed=seed)
    for certificate in map(result.certificate, result.weightings):
        assert certificate.rows_needed(0.999) is None
        assert not [b for b in certificate.bounds.values() if "probably bring" in b.reason]


def test_few_good_rows_are_told_how_many_more_would_do():
    predictions, labels, _, _ = random_votes(rows=20, errors=(0.03,) * 3)
    reason = certify(Votes(predictions, labels), "uniform").guarantee.reason
    times = int(reason.split("on about ")[1].split()[0])
    more = Votes(np.tile(predictions, (times, 1)), np.tile(labels, times))
    assert certify(more, "uniform").guarantee.status == "ok"
