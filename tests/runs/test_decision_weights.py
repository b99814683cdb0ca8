"""The rows that a rule counts have no part in the weights of its vote."""

import numpy as np
import pytest

import mvbounds
from mvbounds import Defer, Flag, Votes
from tests.helpers import random_votes
from tests.runs.rules import within_reach
from tests.runs.test_decisions import DEFER, FLAG, limit

ERRORS = (0.05, 0.1, 0.3, 0.35, 0.4)  # so unequal that fitted weights are far from any fixed ones

pytestmark = pytest.mark.parametrize("rule", [Defer(0.05), Flag(1, 0.1)], ids=str)


def votes(seed, errors=ERRORS):
    return Votes(*random_votes(seed, 1500, errors)[:2])


def limits_by_hand(rule, counted, weights):
    share, is_one = (counted.predictions == 1) @ np.asarray(weights), counted.labels == 1
    if isinstance(rule, Flag):
        return [limit((share[is_one] < t - 1e-9).sum(), is_one.sum(), 0.05 / 40) for t in FLAG]
    wrong, lead = (share > 0.5) != is_one, np.maximum(share, 1 - share)
    return [
        limit(wrong[lead >= t - 1e-9].sum(), (lead >= t - 1e-9).sum(), 0.05 / 20) for t in DEFER
    ]


@pytest.mark.parametrize("prior", [None, [1 / 9, 1 / 9, 2 / 9, 2 / 9, 3 / 9]])
def test_without_test_rows_the_weights_are_those_fixed_beforehand(rule, prior):
    result, fixed = mvbounds.result_from_votes(votes(0), prior=prior), prior or [0.2] * 5
    assert result.certificate("tnd").weights != pytest.approx(fixed, abs=0.1)
    certificate = result.certificate(rule)
    assert certificate.weights == pytest.approx(fixed)
    assert certificate.limits == pytest.approx(limits_by_hand(rule, result.votes, fixed))


def test_a_model_that_is_counted_on_validation_rows_votes_with_equal_weights(rule):
    data = mvbounds.load_dataset("moons", rows=2000)
    result = mvbounds.run(data, 5, n_jobs=1, max_depth=2, test_share=0, validation_share=0.5)
    assert result.certificate("tnd").weights != pytest.approx([0.2] * 5, abs=0.01)
    fifths = 5 * result.model(within_reach(result, rule)).predict_proba(data.X)
    assert fifths == pytest.approx(fifths.round())


@pytest.mark.parametrize("errors", [ERRORS, ERRORS[::-1]])
def test_the_test_rows_do_not_move_the_weights(rule, errors):
    training, test = votes(0), votes(1, errors)
    fitted = mvbounds.certify(training, "tnd").weights
    assert mvbounds.certify(test, "tnd").weights != pytest.approx(fitted, abs=1e-3)
    certificate = mvbounds.result_from_votes(training, test).certificate(rule)
    assert certificate.weights == pytest.approx(fitted)
    assert certificate.limits == pytest.approx(limits_by_hand(rule, test, fitted))
