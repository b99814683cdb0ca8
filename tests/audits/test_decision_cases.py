"""A rule's limits hold wherever the point is picked, and fail once δ is not split."""

import numpy as np
import pytest
from scipy.stats import binom

import mvbounds
from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.theory.proofs import decision
from validity.decision_cases import DECISION_CASES, DEFERRING, FLAGGING

DRAWS, DELTA = 30, 0.2
ALLOWED = allowed_violations(DRAWS, DELTA)


def violations():
    return count_violations(DECISION_CASES, DRAWS, DELTA, seed=0).set_index("claim")


def test_they_hold_with_little_slack():
    found = violations()
    assert list(found["draws"]) == [DRAWS] * 6
    assert (found["violations"] <= ALLOWED).all()
    assert (found["mean_bound"] - found["mean_error"] < 0.015).all()


def test_with_delta_not_split_among_the_thresholds_they_break(monkeypatch):
    limit = decision.upper_limit
    monkeypatch.setattr(decision, "upper_limit", lambda k, n, _: limit(k, n, DELTA))
    # In that world, Flag's target leaves luck no choice of threshold.
    assert (violations()["violations"].drop("Flag's guarantee") > ALLOWED).all()


@pytest.mark.parametrize(
    ("world", "method", "parts"),
    [(DEFERRING, mvbounds.Defer(0.1), 20), (FLAGGING, mvbounds.Flag(0, 0.1), 40)],
)
def test_every_limit_pays_its_exact_part(world, method, parts):
    """The audit cannot tell δ/20 from δ/40, but the binomial tail at each limit can."""
    curve = world.certificate(np.random.default_rng(0), DELTA, method).curve()
    assert binom.cdf(curve["mistakes"], curve["rows"], curve["limit"]) == pytest.approx(
        DELTA / parts
    )
