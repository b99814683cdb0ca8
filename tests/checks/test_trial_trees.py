"""The one test for dependent rows: its standard error, its classes, and its rates."""

import numpy as np
import pytest

from mvbounds.checks.trial_trees import find_leak, judged, standard_errors
from tests.checks.tables import visits


def test_the_standard_error_is_that_of_the_clusters_sums():
    rng = np.random.default_rng(0)
    clusters = rng.integers(30, size=500)
    values = rng.normal(0.3, 1, 30)[clusters] + rng.normal(size=500)
    sums = [sum(v - values.mean() for v in values[clusters == c]) for c in range(30)]
    error = np.sqrt(sum(s**2 for s in sums) * 30 / 29) / 500
    assert standard_errors(values, clusters) == pytest.approx(values.mean() / error)


def test_with_lone_rows_it_is_students_statistic():
    from scipy.stats import ttest_1samp

    values = np.random.default_rng(0).normal(0.2, 1, 80)
    assert standard_errors(values, np.arange(80)) == pytest.approx(ttest_1samp(values, 0).statistic)


def test_a_rise_in_a_few_large_clusters_is_no_leak_and_in_many_small_ones_it_is():
    seen, labels = np.zeros(3000), np.zeros(3000, int)
    new = (np.arange(3000) < 300).astype(float)
    assert judged(seen, new, labels, np.arange(3000) // 100)[0] < 1
    assert judged(seen, new, labels, np.arange(3000) // 3)[0] > 1


def test_a_clear_rise_of_less_than_a_tenth_is_no_leak():
    rows = np.arange(100_000)
    seen = (rows % 100 < 50).astype(float)
    assert judged(seen, 1.0 * (rows % 100 < 54), rows * 0, rows)[1] is None
    assert judged(seen, 1.0 * (rows % 100 < 56), rows * 0, rows)[0] > 1


def test_a_rise_in_a_rare_class_is_found_where_the_overall_error_hardly_moves():
    rows = np.arange(5000)
    labels, seen = (rows < 100).astype(int), 1.0 * ((rows % 3 == 0) & (rows >= 100))
    clearness, leak = judged(seen, seen + (labels & (rows % 4 > 0)), labels, rows // 2)
    assert (clearness > 1, leak) == (True, (0, 0.75, 1))


@pytest.mark.parametrize(("people", "each", "width"), [(300, 6, 3), (60, 40, 12)])
def test_the_rates_are_those_of_known_and_of_new_people(people, each, width):
    X, y, person = visits(people, each, width)
    leak = find_leak(X.to_numpy(np.float32), y, person)
    assert leak[:2] == pytest.approx((0, 0.5), abs=0.12)
    assert find_leak(X.to_numpy(np.float32), y, np.arange(len(y)) // each) is None


def test_three_odd_values_with_many_rows_are_three_draws_and_no_leak():
    key = np.arange(3000) // 100
    assert find_leak(key[:, None].astype(np.float32), np.isin(key, [5, 15, 25]) * 1, key) is None
