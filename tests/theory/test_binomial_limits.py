"""The Clopper–Pearson limits, against sums of binomial terms that use no beta function."""

import math
from decimal import MIN_EMIN, Decimal, localcontext

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import betainc, betaincc, gammaln, xlog1py

from mvbounds.audits.counting import allowed_violations
from mvbounds.theory.bounds import holdout
from mvbounds.theory.bounds.holdout import HoldOut, lower_limit, upper_limit

# At these sizes SciPy 1.17.1 is too low or too high at 999 mistakes, for one δ or another.
SIZES = [10_089, 70_081, 282_242, 4_042_625]


def exactly_at_most(k, n, p):
    """The chance of at most k mistakes, to 60 digits."""
    with localcontext(prec=60, Emin=MIN_EMIN):
        p = Decimal(p)
        total = term = (1 - p) ** n
        for j in range(k):
            term *= p / (1 - p) * (n - j) / (j + 1)
            total += term
        return total


def summed_tails(n, counts, limits, step):
    """Each count's chance with that of the 500 below or above it. Further ones add nothing."""
    j, p = counts[:, None] + step * np.arange(500), np.array(limits)[:, None]
    is_count, j = (j >= 0) & (j <= n), j.clip(0, n)
    each = np.arange(j.max() + 1)
    ways = gammaln(n + 1) - gammaln(each + 1) - gammaln(n - each + 1)
    return (np.exp(ways[j] + j * np.log(p) + xlog1py(n - j, -p)) * is_count).sum(axis=1)


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("mean", [900, 1000, 1060, 1400])
def test_the_tails_that_confirm_a_limit_are_right_where_the_quantile_is_not(n, mean):
    exact = exactly_at_most(999, n, p := mean / n)
    assert betaincc(1000, n - 999, p) == pytest.approx(float(exact), rel=1e-11, abs=0)
    assert betainc(n - 999, 1000, 1 - p) == pytest.approx(float(exact), rel=1e-8, abs=0)


@pytest.mark.parametrize("n", [1, 40, 1100, *SIZES])
@pytest.mark.parametrize("delta", [0.05, 0.025, 0.0025, 1e-9])
def test_each_count_has_a_tail_of_delta(n, delta):
    counts = np.unique(np.r_[:40, 990:1010, 0:3000:37, n - 1 if n < 3000 else 0].clip(max=n - 1))
    upper = np.array([upper_limit(k, n, delta) for k in counts])
    assert summed_tails(n, counts, upper, -1).max() <= delta * (1 + 1e-6)
    assert summed_tails(n, counts, upper * (1 - 1e-6), -1).min() > delta
    lower = [lower_limit(k + 1, n, delta) for k in counts]
    assert summed_tails(n, counts + 1, lower, 1) == pytest.approx(delta, rel=1e-6, abs=0)
    mirrored = [1 - lower_limit(n - k, n, delta) for k in counts]
    assert mirrored == pytest.approx(upper, abs=1e-9)


@pytest.mark.parametrize("n", [5000, *SIZES])
@pytest.mark.parametrize("k", [0, 3, 30, 999])
@pytest.mark.parametrize("delta", [0.999, 0.05, 1e-6, 1e-100, 1e-200])
def test_a_limit_errs_on_the_safe_side_and_only_just(n, k, delta):
    upper = upper_limit(k, n, delta)
    assert exactly_at_most(k, n, upper) <= delta < exactly_at_most(k, n, upper * (1 - 1e-8))
    right = 1 - Decimal(lower_limit(n - k, n, delta))
    assert exactly_at_most(k, n, right) <= delta < exactly_at_most(k, n, right - Decimal("1e-9"))


@pytest.mark.parametrize(("k", "n"), [(0.4, 30.5), (998.5, 70_081), (999, 70_081.25)])
def test_a_fractional_count_leaves_delta_of_the_beta_density(k, n):
    scale = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k)

    def density(p):
        return math.exp(scale + k * math.log(p) + (n - k - 1) * math.log1p(-p))

    limit = upper_limit(k, n, 0.05)
    assert quad(density, limit, min(1, 10 * limit))[0] == pytest.approx(0.05)


@pytest.mark.parametrize("guess", [math.nan, -1.0, 0.0, 1e-9, 0.5, 1.0, math.inf])
def test_no_wrong_quantile_reaches_a_limit(guess, monkeypatch):
    monkeypatch.setattr(holdout, "betainccinv", lambda *_: guess)
    monkeypatch.setattr(holdout, "betaincinv", lambda *_: guess)
    assert upper_limit(0, 100, 0.05) == pytest.approx(1 - 0.05**0.01)
    assert lower_limit(100, 100, 0.05) == pytest.approx(0.05**0.01)


def test_a_delta_too_small_to_confirm_limits_nothing():
    assert HoldOut(30, 5000).interval(1e-300) == (0, 1)


def test_a_right_quantile_needs_no_search(monkeypatch):
    calls = []
    monkeypatch.setattr(holdout, "betaincc", lambda *given: calls.append(1) or betaincc(*given))
    for k in range(500):
        upper_limit(k, 4000, 0.05)
    assert len(calls) < 3 * 500


@pytest.mark.parametrize("draws", [1, 60, 999, 1000, 10_089, 18_100, 19_980])
def test_an_audit_allows_the_count_that_a_sum_gives(draws):
    allowed = allowed_violations(draws, 0.05)
    assert (
        exactly_at_most(allowed - 1, draws, 0.05) < 0.999 <= exactly_at_most(allowed, draws, 0.05)
    )
