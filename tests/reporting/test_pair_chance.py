"""A heatmap's pattern is called real only where voters differ by more than chance."""

import numpy as np
import pytest

from mvbounds import Votes
from mvbounds.reporting import pair_captions
from mvbounds.reporting.pair_frames import MEASURES, PairView


def simulated(seed, rows, families, scored=0.37):
    """Voters of one family find the same rows hard, and are otherwise independent."""
    rng = np.random.default_rng(seed)
    hard = rng.uniform(0, 0.9, (rows, 2))[:, families] ** 2
    mask = rng.random(hard.shape) < scored
    return PairView.of(Votes((rng.random(hard.shape) < hard) * 1, np.zeros(rows, int), mask))


def is_called_real(view):
    return any("is real" in pair_captions.heatmap(view, measure) for measure in MEASURES)


@pytest.mark.parametrize(("rows", "voters"), [(30, 5), (1000, 5), (300, 8)])
def test_like_voters_have_no_pattern(rows, voters):
    views = [simulated(seed, rows, [0] * voters) for seed in range(30)]
    assert sum(is_called_real(view) or view.can_be_ranked() for view in views) <= 1


def test_two_families_are_found_among_five_voters():
    views = [simulated(seed, 2000, [0, 1, 0, 1, 0], scored=1) for seed in range(10)]
    assert all(is_called_real(view) and view.can_be_ranked() for view in views)
