"""The public audit passes every built-in bound, at overfitted weights too, and catches slips."""

import math

import pytest

from mvbounds import BoundRule, GuaranteeWarning, audit, kl_upper
from mvbounds.audits import of_a_rule
from mvbounds.theory.bounds.catalog import BOUNDS
from tests.audits.samples import shared_samples


@pytest.fixture(scope="module", autouse=True)
def samples():
    with shared_samples():
        yield


@pytest.mark.slow
@pytest.mark.parametrize("bound", BOUNDS)
def test_a_built_in_bound_passes(bound):
    table = audit(bound, draws=30)
    assert list(table)[:3] == ["case", "draws", "violations"]
    assert table["passed"].all()
    assert (table["reason"] == "").all()
    # The direct bound needs weights that the rows did not choose, and DIS two classes.
    assert len(table) == {"direct": 10, "dis": 9}.get(bound, 13)


def tandem(evidence, delta, loss=None, m=None):
    loss, m = evidence.tandem if loss is None else loss, m or evidence.pair_rows
    return kl_upper(loss, (2 * evidence.kl + math.log(2 * m**0.5 / delta)) / m)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "caught_by"),
    [
        (lambda e, delta: 4 * e.tandem, "one of two errs"),
        (lambda e, delta: 3 * tandem(e, delta), "one of two errs"),
        (lambda e, delta: BOUNDS["direct"].formula(e, delta), "100 coin flips, weighted to fit"),
        (lambda e, delta: BOUNDS["direct"].formula(e, delta), "the luckiest of 100, in a tie"),
        (lambda e, delta: 4 * tandem(e, delta, m=e.rows), "pairs share few rows"),
        (lambda e, delta: 4 * tandem(e, delta, loss=e.same_wrong), "five name five classes"),
        (lambda e, delta: 2 * (e.tandem + e.same_wrong), "five name five classes, rarely"),
        (lambda e, delta: 2 * (e.tandem + e.same_wrong), "ten against ten, and a stray"),
        (lambda e, delta: 3.7 * tandem(e, delta), "one of two errs, on many rows"),
        (
            lambda e, delta: 4 * tandem(e, delta, loss=0.1 * e.tandem + 0.9 * e.same_wrong),
            "five name five classes, nearly always",
        ),
    ],
    ids=[
        "no finite-data term",
        "a wrong factor",
        "direct at fitted weights",
        "direct at lucky ones",
        "n in place of m",
        "4a alone",
        "MTND without its finite-data term, on few rows",
        "MTND without its finite-data term, on many rows",
        "a factor that is a little too small",
        "a tenth of a loss for different wrong classes",
    ],
)
def test_a_wrong_formula_is_caught(formula, caught_by, monkeypatch):
    monkeypatch.setattr(of_a_rule, "_CASES", {caught_by: of_a_rule._CASES[caught_by]})
    table = audit(BoundRule("wrong", formula), draws=60)
    assert not table["passed"].item()
    assert table["reason"].item() == "Below the true error too often."


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (BoundRule("typo", lambda e, delta: e.tandm), "AttributeError"),
        (BoundRule("no_return", lambda e, delta: None), "TypeError"),
        (BoundRule("not_a_number", lambda e, delta: math.nan), "gave nan"),
        (BoundRule("negative", lambda e, delta: -1), "gave -1"),
        (BoundRule("blocked", lambda e, delta: 1, obstacle=lambda e: 1 / 0), "ZeroDivisionError"),
    ],
)
def test_a_formula_that_gives_no_value_fails_and_the_table_says_why(rule, cause):
    with pytest.warns(GuaranteeWarning, match=cause):
        table = audit(rule, draws=1)
    assert not table["passed"].any()
    assert table["reason"].str.match(f"No value in 1 of 1 draw\\. .*{cause}").all()


def test_a_bound_that_never_applies_fails_and_a_vacuous_one_passes():
    table = audit(BoundRule("shy", lambda e, delta: 0, obstacle=lambda e: "Not here."), draws=1)
    assert not table["passed"].any()
    assert set(table["reason"]) == {"It applies in no case. Not here."}
    assert audit(BoundRule("idle", lambda e, delta: 1), draws=3)["passed"].all()


def test_a_pass_that_no_value_could_have_missed_says_so():
    with pytest.warns(GuaranteeWarning, match="even a bound of zero passes"):
        assert audit(BoundRule("zero", lambda e, delta: 0), draws=2)["passed"].all()
