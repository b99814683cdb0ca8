"""On a votes table, the rows that a rule counts have no part in the weights of its vote."""

import numpy as np
import pytest

import mvbounds
from mvbounds import Defer, Flag, Votes
from tests.helpers import random_votes
from tests.runs.rules import assert_curve

ERRORS = (0.05, 0.1, 0.3, 0.35, 0.4)  # so unequal that fitted weights are far from any fixed ones

pytestmark = pytest.mark.parametrize("rule", [Defer(0.05), Flag(1, 0.1)], ids=str)


def votes(seed, errors=ERRORS):
    return Votes(*random_votes(seed, 1500, errors)[:2])


def assert_counted(certificate, counted, weights):
    shares = np.column_stack([(counted.predictions == c) @ np.asarray(weights) for c in (0, 1)])
    assert certificate.weights == pytest.approx(weights)
    assert_curve(certificate, shares, counted.labels)


@pytest.mark.parametrize("prior", [None, [1 / 9, 1 / 9, 2 / 9, 2 / 9, 3 / 9]])
def test_without_test_rows_the_weights_are_those_fixed_beforehand(rule, prior):
    result, fixed = mvbounds.result_from_votes(votes(0), prior=prior), prior or [0.2] * 5
    assert result.certificate("tnd").weights != pytest.approx(fixed, abs=0.1)
    assert_counted(result.certificate(rule), result.votes, fixed)


def test_only_rows_that_every_voter_with_weight_is_scored_on_count(rule):
    predictions, labels, mask, _ = random_votes(0, 1500, ERRORS, scored=0.8)
    prior, whole = [0, 0.25, 0.25, 0.25, 0.25], mask[:, 1:].all(axis=1)
    result = mvbounds.result_from_votes(Votes(predictions, labels, mask), prior=prior)
    assert_counted(result.certificate(rule), Votes(predictions[whole], labels[whole]), prior)


def test_out_of_bag_votes_alone_have_no_rows_to_count(rule):
    result = mvbounds.result_from_votes(Votes(*random_votes(0, 300, ERRORS, scored=0.3)[:3]))
    with pytest.raises(mvbounds.InputError, match="needs held-out rows"):
        result.certificate(rule)


@pytest.mark.parametrize("errors", [ERRORS, ERRORS[::-1]])
def test_the_test_rows_do_not_move_the_weights(rule, errors):
    training, test = votes(0), votes(1, errors)
    fitted = mvbounds.certify(training, "tnd").weights
    assert mvbounds.certify(test, "tnd").weights != pytest.approx(fitted, abs=1e-3)
    certificate = mvbounds.result_from_votes(training, test).certificate(rule)
    assert_counted(certificate, test, fitted)
