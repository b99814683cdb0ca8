"""The tightest method and the limits by class hold, and fail once δ is not split."""

import numpy as np
import pytest

from mvbounds.audits.counting import allowed_violations, count_violations
from mvbounds.certificates.kinds import Certificate
from mvbounds.runs.methods.tightest import TIGHTEST, TightestMethod
from mvbounds.theory.bounds import holdout, kl
from validity.method_cases import METHOD_CASES, result_of

DRAWS, DELTA = 60, 0.2
ALLOWED = allowed_violations(DRAWS, DELTA)


def violations(delta=DELTA):
    return count_violations(METHOD_CASES, DRAWS, delta, seed=0).set_index("claim")


@pytest.mark.slow
def test_they_hold_with_little_slack():
    found = violations()
    assert len(found) == 5
    assert (found["violations"] <= ALLOWED).all()
    assert found["mean_bound"].between(0.2, 0.32).all()


@pytest.mark.slow
def test_without_the_finite_data_term_they_break(monkeypatch):
    monkeypatch.setattr(kl, "_invert", lambda p, budget, outside: p)
    monkeypatch.setattr(holdout, "betainccinv", lambda a, b, delta: (a - 1) / (a + b - 1))
    monkeypatch.setattr(holdout, "_confirmed", lambda quantile, *_: quantile)
    assert (violations()["violations"] > ALLOWED).all()


@pytest.mark.parametrize(
    ("is_tested", "count", "among"),
    [(True, 2, {"blend", "holdout"}), (False, 4, {"cross_fit", "mtnd"})],
)
def test_the_audit_meets_both_contests_of_the_tightest_method(is_tested, count, among):
    votes = TIGHTEST.contest(result_of(np.random.default_rng(0), DELTA, 300, is_tested))
    assert among <= {vote.method for vote in votes}
    assert [vote.certificate.delta_parts for vote in votes] == [count] * count


@pytest.mark.slow
def test_with_delta_not_split_between_the_blend_and_the_hold_out_it_breaks(monkeypatch):
    def unsplit(self, run):
        return [method.certified(run) for method in self.contenders(run)]

    def broken():
        case = {"": METHOD_CASES["two of three err, with test rows"]}
        return count_violations(case, 300, DELTA, seed=0)["violations"].item()

    assert broken() <= allowed_violations(300, DELTA)
    monkeypatch.setattr(TightestMethod, "contest", unsplit)
    assert broken() > allowed_violations(300, DELTA)


@pytest.mark.slow
def test_with_delta_not_split_among_the_classes_they_break(monkeypatch):
    monkeypatch.setattr(
        Certificate, "class_limits", property(lambda self: self._limits_by_class(self.delta))
    )
    assert violations().loc["holdout, all classes", "violations"] > ALLOWED
