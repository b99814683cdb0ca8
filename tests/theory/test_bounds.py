import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy.special import rel_entr
from scipy.stats import binom

from mvbounds import certify, text
from mvbounds.certificates.kinds import CrossFitCertificate
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.bounds.kl import binary_kl, kl_lower, kl_upper, xi
from mvbounds.theory.bounds.trinomial import worst_c_bound
from tests.helpers import make_votes

REFERENCE = pd.read_csv(Path(__file__).parents[1] / "fixtures" / "bound_values.csv")
CROSS_FIT = pd.read_csv(Path(__file__).parents[1] / "fixtures" / "cross_fit_values.csv")
LETTER = Evidence(0.1864, 0.0899, 0.193, 0.3, 5785, 2032, 0.193, 2032)
unit = st.floats(0, 1)


@pytest.mark.parametrize("bound", [bound for bound in BOUNDS if bound in REFERENCE])
def test_bounds_match_the_reference(bound):
    for row in REFERENCE.itertuples():
        found = BOUNDS[bound].evaluate(
            Evidence(row.g, row.t, row.s, row.kl, row.n, row.m, row.s, row.m), row.delta
        )
        assert found.value == pytest.approx(getattr(row, bound), abs=1e-6)
        assert (found.status == "vacuous") == (getattr(row, bound) == 1)


@given(st.floats(0.001, 0.999), st.floats(1e-8, 0.01))
def test_kl_inverses_end_on_the_safe_side(p, budget):
    high, low = kl_upper(p, budget), kl_lower(p, budget)
    assert budget <= binary_kl(p, high) == pytest.approx(budget, rel=1e-4)
    assert budget <= binary_kl(p, low) == pytest.approx(budget, rel=1e-4)
    assert low < p < high


def test_kl_inverse_at_zero_has_a_closed_form():
    assert kl_upper(0, 0.03) == pytest.approx(1 - math.exp(-0.03), abs=1e-13)
    assert (kl_lower(0, 0.03), kl_upper(1, 0.03)) == (0, 1)


@pytest.mark.parametrize("n", [1, 2, 7, 60])
def test_xi_matches_its_sum(n):
    terms = (math.comb(n, k) * (k / n) ** k * (1 - k / n) ** (n - k) for k in range(n + 1))
    assert xi(n) == pytest.approx(sum(terms))


def test_c2_matches_a_scan_of_its_region():
    t, s, m = LETTER.tandem, LETTER.split, LETTER.pair_rows
    radius = (2 * LETTER.kl + math.log((xi(m) + m) / 0.05)) / m
    e, d = np.meshgrid(np.linspace(0.05, 0.14, 1500), np.linspace(0.13, 0.26, 1500))
    inside = rel_entr(t, e) + rel_entr(s, d) + rel_entr(1 - t - s, 1 - e - d) <= radius
    scanned = (1 - (1 - 2 * e - d) ** 2 / (1 - 2 * d))[inside].max()
    assert scanned <= BOUNDS["c2"].evaluate(LETTER, 0.05).value < scanned + 1e-4


@pytest.mark.parametrize("radius", [1e-10, 1e-4, 0.05])
@pytest.mark.parametrize(
    "rates", [(0, 0, 1), (0, 0.1, 0.9), (1e-9, 1e-6, 1 - 1e-6 - 1e-9), (0.1, 0, 0.9)]
)
def test_c2_reaches_the_duals_least_value_with_rates_of_zero(rates, radius):
    h, gap = np.meshgrid(np.geomspace(0.5, 1.5, 401), np.geomspace(1e-14, 1e6, 2001))
    v = ((1 + h) ** 2, 1 - h**2, (1 - h) ** 2)
    log_mean = sum(p * np.log1p((v[0] - v_k) / gap) for p, v_k in zip(rates, v, strict=True))
    scanned = (v[0] - gap * np.expm1(log_mean - radius)).min()
    assert scanned - 1e-4 < worst_c_bound(rates, radius).value <= scanned + 1e-9


@given(unit, unit, unit, st.floats(0, 9), st.integers(0, 10**5), unit, st.floats(1e-300, 0.999999))
def test_any_moments_give_a_number_or_a_reason(g, t, s, kl, n, share, delta):
    m, s = int(n * share), s * (1 - t)
    moments = Evidence(g, t, s, kl, n, m, s, m, same_wrong=t * share)
    for bound_id in set(BOUNDS) - {"direct", "binomial", "margin"}:  # those read whole rows
        bound, split = (
            BOUNDS[bound_id].evaluate(moments, delta),
            BOUNDS[bound_id].parts(moments, delta),
        )
        assert 0 <= bound.value <= 1
        assert (bound.value == 1) == (bound.status == "vacuous") == bool(bound.reason)
        assert min(vars(split).values()) >= 0
        assert sum(vars(split).values()) == pytest.approx(bound.value)


def test_the_empirical_terms_are_the_oracle_bounds():
    g, t = LETTER.gibbs, LETTER.tandem
    assert BOUNDS["fo"].parts(LETTER, 0.05).empirical == pytest.approx(2 * g)
    assert BOUNDS["tnd"].parts(LETTER, 0.05).empirical == pytest.approx(4 * t)
    for bound in ("c1", "c2", "ctd", "cctnd"):
        assert BOUNDS[bound].parts(LETTER, 0.05).empirical == pytest.approx(
            (t - g * g) / (t - g + 0.25)
        )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"pair_rows": 0}, "shares no scored row"),
        ({"gibbs": 0.45, "tandem": 0.3}, "would not help"),
        ({"gibbs": 0.45, "tandem": 0.26}, "too few to tell"),
        ({"pair_rows": 20}, "times as many rows"),
        ({"pair_rows": 130, "kl": 9}, "nearer to uniform"),
    ],
)
def test_a_vacuous_bound_says_what_would_help(change, reason):
    assert reason in BOUNDS["tnd"].evaluate(replace(LETTER, **change), 0.05).reason


def test_the_tightest_bound_splits_delta_among_those_that_apply():
    votes = make_votes(classes=3)
    found = certify(votes, "uniform").tightest(["fo", "tnd", "dis", "fo"])
    halved = certify(votes, "uniform", 0.025).bounds
    assert halved["dis"].value is None
    assert found.value == min(halved["fo"].value, halved["tnd"].value)


def test_the_holdout_bound_inverts_the_binomial_tail():
    assert binom.cdf(144, 4000, HoldOut(144, 4000).bound(0.05)) == pytest.approx(0.05)
    assert HoldOut(0, 100).bound(0.05) == pytest.approx(1 - 0.05**0.01)
    assert HoldOut(5, 5).interval(0.05) == (pytest.approx(0.025**0.2), 1)


@pytest.mark.parametrize("row", list(CROSS_FIT.itertuples()), ids=lambda row: row.errors)
def test_the_cross_fit_bound_matches_the_reference(row):
    errors, rows = (np.array(cell.split(), int) for cell in (row.errors, row.rows))
    said = [(np.arange(n) < k).astype(int) for k, n in zip(errors, rows, strict=True)]
    labels = [np.zeros(n, int) for n in rows]
    bound = CrossFitCertificate.of(labels, said, np.arange(2), row.delta).guarantee
    assert bound.value == pytest.approx(row.bound, abs=1e-8)


def test_the_series_for_xi_is_the_sum_rounded_up():
    k = np.arange((n := 20_001) + 1)
    assert 0 <= xi(n) - binom.pmf(k, n, k / n).sum() < 1e-5


@given(st.floats(1e-9, 0.9999))
def test_a_printed_guarantee_never_flatters(value):
    assert float(text.at_most(value)[:-1]) / 100 >= value * (1 - 1e-12)
    assert float(text.confidence(value)[:-1]) / 100 <= 1 - value + 1e-12
