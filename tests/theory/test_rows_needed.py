"""The advice on more rows, held against fresh draws of as many rows as it names."""

import numpy as np
import pytest
from scipy.stats import beta

import mvbounds
from mvbounds.reporting.classes import rows_advice
from tests.helpers import random_votes
from validity import rows_needed as cases


def counted(wrong, rows):
    return mvbounds.HoldOutCertificate(
        np.array([[rows - wrong, wrong], [0, 0]]), np.arange(2), 0.05
    )


def scores(low, high, rows=50_000):
    """Calibrated probabilities of class 1, and labels."""
    rng = np.random.default_rng(0)
    chance = rng.uniform(low, high, rows)
    return np.c_[1 - chance, chance], (rng.random(rows) < chance).astype(int)


def voted(weighting, bound):
    predictions, labels, _, _ = random_votes(rows=20_000, errors=(0.08, 0.1, 0.12))
    return cases.weighted(mvbounds.Votes(predictions, labels), weighting, bound)


CASES = {
    "hold-out, 4%": (lambda: cases.hold_out(0.04), 100, 300),
    "hold-out, 22%": (lambda: cases.hold_out(0.22), 200, 600),
    "cross-fit": (lambda: cases.cross_fit(0.1), 600, 150),
    "FO": (lambda: voted("fo", "fo"), 200, 80),
    "TND": (lambda: voted("uniform", "tnd"), 200, 80),
    "direct": (lambda: voted("uniform", "direct"), 200, 150),
    "defer, by scores that tell nothing": (lambda: cases.rule(*scores(0.85, 0.86)), 300, 120),
    "flag": (lambda: cases.rule(*scores(0, 0.1), flagged=1), 200, 40),
}


@pytest.mark.slow
@pytest.mark.parametrize(("draw", "rows", "trials"), CASES.values(), ids=CASES)
def test_a_size_that_is_named_is_mostly_enough(draw, rows, trials):
    found = cases.tally(draw(), rows, trials, most_rows=30_000)
    assert found.named >= 25
    assert found.met >= 0.7 * found.named
    assert found.wrongly_ruled_out <= 0.025 * found.asked


@pytest.mark.parametrize(("wrong", "rows"), [(48, 200), (7, 100), (500, 2000)])
def test_a_target_is_ruled_out_only_below_the_lower_confidence_limit(wrong, rows):
    least, certificate = beta.ppf(0.025, wrong, rows - wrong + 1), counted(wrong, rows)
    assert "too few to tell" in rows_advice(certificate, 1.001 * least)
    hopeless = rows_advice(certificate, 0.999 * least)
    assert hopeless.startswith("Train on more rows")
    assert "for this same vote" in hopeless


def test_no_mistake_in_a_few_rows_promises_no_size():
    assert (
        counted(0, 100).rows_needed(0.01) is None
    )  # a vote that errs on 1% does so 37% of the time
    assert counted(0, 100).rows_needed(0.025) > np.log(0.05) / np.log(1 - 0.025)


def test_voters_that_share_no_row_are_not_called_hopeless():
    votes = mvbounds.Votes([["a", "a"], ["b", "b"]], ["a", "b"], mask=np.eye(2, dtype=bool))
    assert "too few to tell" in rows_advice(mvbounds.certify(votes, "uniform"), 0.1)


def test_a_small_table_is_told_that_a_larger_one_trains_a_better_vote():
    data = mvbounds.load_dataset("pendigits")
    certificate = mvbounds.run((data.X[:500], data.y[:500]), 10).certificate("holdout")
    assert "may also train a better vote" in rows_advice(certificate, certificate.floor)
    assert rows_advice(certificate, 1e-4).startswith("Train on more rows")
