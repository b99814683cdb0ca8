import math

import pytest
from hypothesis import given, strategies as st

from mvbounds.lesson.toy import ToyVoters


def test_independent_voters():
    assert ToyVoters(100_001, 0.2, 0.0).wrong_weight().tandem_bound == pytest.approx(0.16, abs=1e-4)
    assert ToyVoters(3, 0.2, 0.0).wrong_weight().majority_wrong == pytest.approx(
        3 * 0.04 * 0.8 + 0.008
    )


def test_disjoint_voters_never_err_together_while_there_is_room():
    toy = ToyVoters(5, 0.15, None)
    assert toy.typical_mistakes(60).sum(axis=0).max() == 1
    assert (toy.wrong_weight().majority_wrong, toy.wrong_weight().tandem) == pytest.approx(
        (0, 0.03)
    )


@given(
    st.integers(1, 51),
    st.integers(1, 60).map(lambda n: n / 100),
    st.none() | st.integers(0, 100).map(lambda n: n / 100),
    st.floats(-0.5, 0.45),
)
def test_every_oracle_bound_is_at_least_the_exact_error(count, p, correlation, shift):
    toy = ToyVoters(count, p, correlation)
    wrong = toy.wrong_weight()
    assert (math.fsum(wrong.chances), wrong.gibbs) == pytest.approx((1, p))
    if correlation is not None:
        assert wrong.tandem == pytest.approx(
            p * p + p * (1 - p) * (1 + (count - 1) * correlation) / count
        )
    bounds = (wrong.first_order, wrong.tandem_bound, wrong.shifted(shift))
    assert wrong.majority_wrong - 1e-9 <= wrong.c_bound <= min(bounds[1:]) + 1e-9
    assert wrong.majority_wrong <= wrong.first_order + 1e-9
    assert toy.typical_mistakes(60).mean() == pytest.approx(p, abs=0.02)
