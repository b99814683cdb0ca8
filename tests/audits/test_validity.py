"""Where the true error is an exact sum, no bound may fail more often than δ allows."""

import numpy as np
import pytest
from scipy.stats import binom

from mvbounds.audits.counting import count_violations
from mvbounds.audits.grid_world import LEARNERS, World
from validity.grid_cases import grid_case

pytestmark = pytest.mark.slow

DRAWS, DELTA = 25, 0.1
ALLOWED = binom.ppf(0.999, DRAWS, DELTA)
CLAIMS = {"fo", "c1", "c2", "ctd", "tnd", "mtnd", "cctnd", "skl", "dis", "cross_fit"}


def audit(world, learner, leaky=False):
    case = grid_case(world, learner, rows=2500, leaky=leaky)
    counted = count_violations({"": case}, DRAWS, DELTA, seed=0)
    claims = counted["claim"].str
    return counted.assign(leaky=claims.startswith("leaky "), bound=claims.removeprefix("leaky "))


@pytest.fixture(scope="module")
def rates():
    """Violations and mean bounds, by learner, leak and bound."""
    return {name: audit(World.disc(), LEARNERS[name], name == "memoriser") for name in LEARNERS}


@pytest.mark.parametrize("learner", LEARNERS)
def test_honest_bounds_hold(rates, learner):
    honest = rates[learner].query("not leaky")
    assert set(honest["bound"]) == CLAIMS | {"binomial", "margin"}
    assert (honest["violations"] <= ALLOWED).all()
    # They do say something, but for ctd. With shallow trees binomial barely does: it pays 100 KL.
    means = honest.set_index("bound")["mean_bound"].drop("ctd")
    if learner == "shallow tree":
        assert means.pop("binomial") < 1
    assert (means < 0.95).all()


def test_honest_bounds_hold_with_little_noise_where_none_is_vacuous():
    rates = audit(World.disc(0.03), LEARNERS["memoriser"])
    honest = rates.query("not leaky")
    assert (honest["violations"] <= ALLOWED).all()
    assert (honest["mean_bound"] < 0.95).all()


def test_scoring_on_training_rows_fails_the_same_test(rates):
    leaky = rates["memoriser"].query("leaky")
    failed = set(leaky[leaky["violations"] > ALLOWED]["bound"])
    # DIS too: unlabelled rows that contradict the leaky ones are left out of it, with a warning.
    # The whole-row bounds escape: hardly a row lies in every bag.
    assert failed == CLAIMS


def test_the_true_error_is_what_a_large_sample_shows():
    world = World.disc()
    rule = (world.points[:, 0] > 0.3).astype(int)
    where, labels = world.draw(np.random.default_rng(0), 1_000_000)
    assert (rule[where] != labels).mean() == pytest.approx(world.true_error(rule), abs=0.002)
