"""The tightest method and the limits by class hold, and fail once δ is not split."""

import pytest

from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.certificates.kinds import Certificate
from mvbounds.theory.bounds import holdout, kl
from validity.method_cases import METHOD_CASES

DRAWS, DELTA = 60, 0.2
ALLOWED = allowed_violations(DRAWS, DELTA)


def violations(delta=DELTA):
    return count_violations(METHOD_CASES, DRAWS, delta, seed=0).set_index("claim")


@pytest.mark.slow
def test_they_hold_with_little_slack():
    found = violations()
    assert len(found) == 4
    assert (found["violations"] <= ALLOWED).all()
    assert found["mean_bound"].between(0.2, 0.32).all()


@pytest.mark.slow
def test_without_the_finite_data_term_they_break(monkeypatch):
    monkeypatch.setattr(kl, "_invert", lambda p, budget, outside: p)
    monkeypatch.setattr(holdout, "betainccinv", lambda a, b, delta: (a - 1) / (a + b - 1))
    monkeypatch.setattr(holdout, "_confirmed", lambda quantile, *_: quantile)
    assert (violations()["violations"] > ALLOWED).all()


@pytest.mark.slow
def test_with_delta_not_split_among_the_classes_they_break(monkeypatch):
    monkeypatch.setattr(
        Certificate, "class_limits", property(lambda self: self._limits_by_class(self.delta))
    )
    assert violations().loc["holdout, all classes", "violations"] > ALLOWED
