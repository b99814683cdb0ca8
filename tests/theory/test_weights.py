import itertools
import math

import numpy as np
import pytest
from scipy.special import xlogy

import mvbounds
from mvbounds import InputError, certify
from mvbounds.reporting.captions import search_gap
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.objectives import Problem
from mvbounds.theory.weights.weightings import keep_heaviest
from tests.helpers import make_votes

OBJECTIVES = {i: BOUNDS[i].objective for i in ("fo", "tnd", "cctnd", "dis")}


def lambda_form(name, grid, statistics, delta=0.05):
    """The formulas again, for many weights at once, with μ found by a scan."""
    errors, pooled = statistics.errors, statistics.pooled
    kl = xlogy(grid, grid * grid.shape[1]).sum(axis=1).clip(0)
    g, t, s = (
        grid @ errors.loss,
        *(((grid @ m) * grid).sum(1) for m in (errors.tandem, pooled.split)),
    )

    def c(draws, rows):
        return (
            draws * kl + math.log((2 if name in ("fo", "tnd") else 4) * rows**0.5 / delta)
        ) / rows

    def up(p, c):
        return p + c + np.sqrt(c * c + 2 * p * c)

    def down(p, c):
        return np.maximum(0, p - np.sqrt(2 * p * c))

    a, b = c(1, errors.rows), c(2, errors.pair_rows)
    if name == "cctnd":
        mu = np.linspace(-1.5, 0.49, 1991)[:, None]
        gibbs = np.where(mu >= 0, down(g, a), up(g, a))
        return ((up(t, b) - 2 * mu * gibbs + mu**2) / (0.5 - mu) ** 2).min(axis=0)
    dis = 4 * up(g, a) - 2 * down(s, c(2, pooled.pair_rows))
    return {"fo": 2 * up(g, a), "tnd": 4 * up(t, b), "dis": dis}[name]


@pytest.mark.parametrize("name", OBJECTIVES)
@pytest.mark.parametrize(
    "errors", [(0.1, 0.13), (0.1, 0.11, 0.2), (0.02, 0.3, 0.3), (0.2, 0.2, 0.2)]
)
def test_optimisers_match_a_grid(name, errors):
    votes, steps = make_votes(errors=errors, unlabelled=500), 1000 if len(errors) == 2 else 100
    corners = [
        c for c in itertools.product(range(steps + 1), repeat=len(errors) - 1) if sum(c) <= steps
    ]
    grid = np.array([(*c, steps - sum(c)) for c in corners]) / steps
    best = lambda_form(name, grid, votes.statistics).min()
    certificate = certify(votes, name)
    assert best - 2e-4 < certificate.search.value < best + 1e-6
    assert certificate.search.converged
    assert certificate.guarantee.value <= certificate.search.value


@pytest.mark.parametrize("name", OBJECTIVES)
@pytest.mark.parametrize("errors", [[0.25] * 8, [0.02, 0.05, 0.1], [0.0, 0.0]])
def test_gradients_match_finite_differences(name, errors):
    statistics = make_votes(rows=20_000, errors=errors, unlabelled=100).statistics
    weights = np.random.default_rng(1).dirichlet(np.full(len(errors), 3))
    gradient = OBJECTIVES[name](weights, Problem(statistics, 0.05)).gradient
    for step in np.eye(len(errors)) * 1e-6:
        above, below = (
            OBJECTIVES[name](weights + s, Problem(statistics, 0.05)).value for s in (step, -step)
        )
        assert gradient @ step == pytest.approx((above - below) / 2, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_no_search_does_worse_than_uniform_weights(seed):
    rng = np.random.default_rng(seed)
    votes = make_votes(seed=seed, rows=int(rng.integers(40, 900)), errors=rng.uniform(0.02, 0.3, 6))
    for name in OBJECTIVES:
        assert certify(votes, name).guarantee.value <= certify(votes, "uniform").bounds[name].value


def test_the_best_voter_and_pruned_weights_pay_against_the_full_prior():
    votes = make_votes(errors=(0.2, 0.05, 0.3, 0.2))
    best = certify(votes, "best")
    assert (best.weights.tolist(), best.moments.kl) == ([0, 1, 0, 0], pytest.approx(math.log(4)))
    pruned = keep_heaviest(np.array([0.1, 0.4, 0.1, 0.4]), 2)
    assert pruned.tolist() == [0, 0.5, 0, 0.5]
    assert certify(votes, pruned).moments.kl == pytest.approx(math.log(2))


def test_weights_cannot_be_changed_under_their_bounds():
    mine = np.array([1.0, 2.0, 1.0])
    certificate = certify(make_votes(), mine)
    assert mine.tolist() == [1, 2, 1]
    with pytest.raises(ValueError, match="read-only"):
        certificate.weights[0] = 1


def test_dis_weights_need_two_classes():
    with pytest.raises(InputError, match="two classes"):
        certify(make_votes(classes=3), "dis")


def test_c2s_weights_can_beat_tnds_because_the_search_minimises_the_lambda_form():
    result = mvbounds.run(mvbounds.load_dataset("moons", rows=1500, noise=0), 30)
    ours, theirs = result.certificate("tnd"), result.certificate("c2")
    assert theirs.bounds["tnd"].value < ours.bounds["tnd"].value
    problem = Problem(result.votes.statistics, 0.05)
    assert ours.search.value < BOUNDS["tnd"].objective(theirs.weights, problem).value
    assert "Other weights give a lower TND" in search_gap(result, ["tnd", "c2"], ["tnd"])
    assert search_gap(result, ["uniform", "tnd"], ["tnd"]) == ""
