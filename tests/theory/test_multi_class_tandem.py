"""MTND, against plain loops."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.optimize import brentq

import mvbounds
from mvbounds import text
from mvbounds.reporting.pair_captions import same_wrong_share
from mvbounds.reporting.pair_frames import PairView
from mvbounds.theory.votes import same_wrong
from tests.helpers import make_votes


@pytest.mark.parametrize(("classes", "voters"), [(3, 4), (40, 30), (200, 150)])
def test_the_counts_are_those_of_a_plain_loop(classes, voters, monkeypatch):
    monkeypatch.setattr(same_wrong, "_BLOCK_CELLS", 500)
    rng = np.random.default_rng(0)
    truth = rng.integers(classes, size=90).astype(np.int16)
    codes = rng.integers(-1, classes, (90, voters)).astype(np.int16)
    codes[::3] = np.where(rng.random((30, voters)) < 0.5, codes[::3, :1], codes[::3])  # large camps
    rows = list(zip(codes.tolist(), truth.tolist(), strict=True))
    expected = [
        sum(0 <= row[i] == row[j] != y for row, y in rows)
        for i, j in product(range(voters), repeat=2)
    ]
    assert same_wrong.count_same_wrong(codes, truth).ravel().tolist() == expected


def test_the_bound_is_the_formula():
    votes, weights = make_votes(classes=5), np.array([0.5, 0.3, 0.2])
    loss, fewest = 0.0, math.inf
    for i, j in product(range(3), repeat=2):
        rows = [(p[i], p[j], y) for p, y in zip(votes.predictions, votes.labels, strict=True)]
        losses = [
            0 if y in (a, b) else 1 if a == b else 0.5 for a, b, y in rows if None not in (a, b)
        ]
        loss, fewest = loss + weights[i] * weights[j] * np.mean(losses), min(fewest, len(losses))
    kl = sum(w * math.log(3 * w) for w in weights)
    budget = (2 * kl + math.log(2 * math.sqrt(fewest) / 0.05)) / fewest

    def excess(q):
        return loss * math.log(loss / q) + (1 - loss) * math.log((1 - loss) / (1 - q)) - budget

    bounds = mvbounds.certify(votes, weights).bounds
    assert bounds["mtnd"].value == pytest.approx(4 * brentq(excess, loss, 0.999))
    assert bounds["mtnd"].value < bounds["tnd"].value


def test_with_two_classes_it_is_tnd_and_so_are_its_weights():
    ours, theirs = (mvbounds.certify(make_votes(), weighting) for weighting in ("mtnd", "tnd"))
    assert ours.guarantee.value == theirs.guarantee.value
    assert ours.weights.tolist() == theirs.weights.tolist()


def test_its_weights_minimise_it_under_a_prior_too():
    votes = make_votes(classes=6, errors=(0.05, 0.1, 0.2, 0.3), rows=5000)
    best = mvbounds.certify(votes, "mtnd", prior=[2, 1, 1, 0]).guarantee.value
    for weights in np.random.default_rng(0).dirichlet([3, 2, 1], 30):
        other = mvbounds.certify(votes, [*weights, 0], prior=[2, 1, 1, 0])
        assert best <= other.bounds["mtnd"].value + 1e-3


def test_the_first_voters_reuse_the_counts():
    votes = make_votes(classes=4)
    alone = mvbounds.Votes(votes.predictions[:, :2], votes.labels, votes.mask[:, :2])
    assert mvbounds.certify(votes).moments.same_wrong > 0
    assert mvbounds.certify(votes.head(2)).moments == mvbounds.certify(alone).moments


def test_errors_has_the_measure_and_its_share_of_the_tandem_loss():
    result = mvbounds.result_from_votes(votes := make_votes(classes=5))
    both = [(p[0], p[1], y) for p, y in zip(votes.predictions, votes.labels, strict=True)]
    expected = np.mean([a == b != y for a, b, y in both if None not in (a, b)])
    assert PairView.of(votes).measures["same_wrong"][0, 1] == pytest.approx(expected)
    assert mvbounds.plot_errors(result, "same_wrong").data[0].type == "heatmap"
    moments = result.certificate("uniform").moments
    share = text.percent(moments.same_wrong / moments.tandem)
    assert share in same_wrong_share(result.uniform_evidence)


@pytest.mark.parametrize("classes", [2, 3])
def test_it_is_shown_unasked_only_with_more_than_two_classes(classes):
    result = mvbounds.result_from_votes(make_votes(classes=classes))
    assert ("MTND" in repr(result)) == ("MTND" in result.to_latex()) == (classes > 2)
