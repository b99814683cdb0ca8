"""The public audit passes every built-in bound, at overfitted weights too, and catches slips."""

import math

import pytest

from mvbounds import BoundRule, GuaranteeWarning, audit, kl_upper
from mvbounds.theory.bounds.catalog import BOUNDS


@pytest.mark.slow
@pytest.mark.parametrize("bound", BOUNDS)
def test_a_built_in_bound_passes(bound):
    table = audit(bound, draws=30)
    assert list(table)[:3] == ["case", "draws", "violations"]
    assert table["passed"].all()
    assert len(table) == (4 if bound == "direct" else 7)


def tandem(evidence, delta):
    m = evidence.pair_rows
    return kl_upper(evidence.tandem, (2 * evidence.kl + math.log(2 * m**0.5 / delta)) / m)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "caught_by"),
    [
        (lambda e, delta: 4 * e.tandem, "one of two errs"),
        (lambda e, delta: 3 * tandem(e, delta), "one of two errs"),
        (lambda e, delta: BOUNDS["direct"].formula(e, delta), "100 coin flips, weighted to fit"),
        (lambda e, delta: BOUNDS["direct"].formula(e, delta), "the luckiest of 100, in a tie"),
    ],
    ids=[
        "no finite-data term",
        "a wrong factor",
        "direct at fitted weights",
        "direct at lucky ones",
    ],
)
def test_a_wrong_formula_is_caught(formula, caught_by):
    assert not audit(BoundRule("wrong", formula), draws=30).set_index("case")["passed"][caught_by]


def test_a_formula_that_raises_does_not_pass_in_silence():
    with pytest.warns(GuaranteeWarning, match="AttributeError"):
        audit(BoundRule("typo", lambda evidence, delta: evidence.tandm), draws=2)
