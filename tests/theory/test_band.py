"""The band, against exact fractions, a simulation and the values of a separate prototype."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import beta, binom

from mvbounds.theory.bounds.band import band_limits, chance_broken, level, ranks_of


def ranks_by_hand(rows):
    return sorted({3 * rows * j**2 // (4 * 99**2) for j in range(100)})


def limits_by_hand(rows, alpha):
    ranks = np.array(ranks_by_hand(rows))
    return beta.isf(alpha, ranks + 1, rows - ranks)


def exact_chance_broken(ranks, limits, rows):
    """One less the volume of the ordered points that keep every limit, times their rows! orders.

    It integrates out the greatest point, then the next, as polynomials with exact coefficients.
    """
    polynomial = [Fraction(1)]
    for place in reversed(range(rows)):
        top = min(
            (Fraction(u) for k, u in zip(ranks, limits, strict=True) if k >= place), default=1
        )
        integral = [c / (power + 1) for power, c in enumerate(polynomial)]
        at_top = sum(c * top ** (power + 1) for power, c in enumerate(integral))
        polynomial = [at_top, *(-c for c in integral)]
    return float(1 - math.factorial(rows) * polynomial[0])


@pytest.mark.parametrize("rows", [0, 1, 2, 10, 50, 400, 3000, 100_000])
def test_the_ranks_depend_on_the_number_of_rows_alone(rows):
    assert ranks_of(rows).tolist() == ranks_by_hand(rows)


@pytest.mark.parametrize(
    ("rows", "alpha"), [(10, 0.0107), (50, 0.0053), (400, 0.0033), (3000, 0.0026)]
)
def test_the_level_is_the_prototypes(rows, alpha):
    assert level(rows, 0.05) == pytest.approx(alpha, abs=5e-5)


@pytest.mark.parametrize("rows", [1, 2, 3, 7, 30])
@pytest.mark.parametrize("delta", [1e-9, 0.001, 0.05, 0.5])
def test_the_band_spends_all_of_delta_and_no_more(rows, delta):
    ranks = ranks_by_hand(rows)
    spent = exact_chance_broken(ranks, band_limits(ranks, rows, delta), rows)
    assert 0.997 * delta <= spent <= delta


@pytest.mark.parametrize("seed", range(5))
def test_the_recursion_is_exact_for_any_ranks_and_limits(seed):
    rng = np.random.default_rng(seed)
    ranks = np.sort(rng.choice(20, 6, replace=False))
    limits = np.sort((ranks + rng.uniform(1, 8, 6)) / 28)
    expected = exact_chance_broken(ranks, limits, 20)
    assert chance_broken(ranks, limits, 20) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("delta", [1e-9, 0.05])
def test_cutting_the_poisson_tails_loses_nothing(delta):
    """Each row that is still above one limit falls below the next by a binomial draw."""
    rows, reached, broken = 400, 0.0, 0.0
    ranks, counts = ranks_by_hand(rows), np.arange(rows + 1)[:, None]
    chances = np.eye(rows + 1)[0]
    for rank, limit in zip(ranks, band_limits(ranks, rows, delta), strict=True):
        step = (limit - reached) / (1 - reached)
        chances = chances @ binom.pmf(counts.T - counts, rows - counts, step)
        broken, reached = broken + chances[: rank + 1].sum(), limit
        chances[: rank + 1] = 0
    assert 0.999 * delta <= broken <= delta


@pytest.mark.parametrize("rows", [10, 50, 400, 3000])
def test_simulated_rows_break_the_band_as_often_as_delta_allows(rows):
    draws, ranks = 4000, ranks_by_hand(rows)
    ordered = np.sort(np.random.default_rng(rows).random((draws, rows), np.float32))[:, ranks]
    broken = (ordered > band_limits(ranks, rows, 0.05)).any(axis=1).sum()
    assert binom.ppf(0.001, draws, 0.05) <= broken <= binom.ppf(0.999, draws, 0.05)
    assert (ordered > limits_by_hand(rows, 0.05)).any(axis=1).mean() > 0.15  # at α = δ


def test_a_count_between_ranks_takes_the_next_ranks_limit_and_past_the_last_has_none():
    ranks, limits = ranks_by_hand(400), limits_by_hand(400, level(400, 0.05))
    expected = [
        next((limit for rank, limit in zip(ranks, limits, strict=True) if rank >= count), 1)
        for count in range(401)
    ]
    assert band_limits(range(401), 400, 0.05) == pytest.approx(expected)


def test_no_rows_give_no_limit_and_one_row_gets_the_whole_delta():
    assert band_limits([0], 0, 0.05).tolist() == [1]
    assert band_limits([0, 1], 1, 0.05) == pytest.approx([0.95, 1])


def test_an_extremely_small_delta_is_split_among_the_ranks():
    assert level(400, 1e-30) * len(ranks_by_hand(400)) == pytest.approx(1e-30, abs=0)


@pytest.mark.parametrize("delta", [1e-9, 2e-12, 1e-12, 1e-30])
def test_a_tiny_delta_has_a_level_too(delta):
    assert all(delta / 100 <= level(rows, delta) <= delta for rows in range(1, 12))
