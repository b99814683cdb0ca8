"""The lesson's pictures against closed forms and a root finder."""

import math

import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr

from mvbounds.lesson import figures, frames
from mvbounds.lesson.toy import ToyVoters


def test_the_bars_are_binomial_and_each_curve_meets_the_step_at_a_half():
    histogram = frames.histogram_frame(ToyVoters(3, 0.2, 0).wrong_weight())
    bars, _, *curves = figures.curves_over_step(histogram, frames.curves_frame(0.1)).data
    assert list(bars.x) == pytest.approx([0, 1 / 3, 2 / 3, 1])
    assert list(bars.customdata) == pytest.approx([0.512, 0.384, 0.096, 0.008])
    for curve, at_one in zip(curves, (2, 4, (0.9 / 0.4) ** 2), strict=True):
        assert (curve.x[100], curve.y[100], curve.y[-1]) == pytest.approx((0.5, 1, at_one))


def test_the_price_of_data_is_the_inverted_kl(moons):
    moments = moons.certificate("uniform").moments
    fo, oracle, *_ = figures.price_of_data(frames.price_frame(moments, 0.5, 0.05), 1000).data
    g = moments.gibbs
    assert list(oracle.y) == pytest.approx([2 * g] * len(oracle.y))
    for rows, drawn in zip(fo.x, fo.y, strict=True):
        n = round(rows / math.e)
        budget = (0.5 + math.log(2 * math.sqrt(n) / 0.05)) / n
        q = brentq(lambda q, b=budget: rel_entr(g, q) + rel_entr(1 - g, 1 - q) - b, g, 1 - 1e-12)
        assert drawn == pytest.approx(min(1, 2 * q))
