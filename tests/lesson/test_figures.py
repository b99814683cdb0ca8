"""The lesson's pictures against closed forms and a root finder."""

import math
from colorsys import rgb_to_hsv

import pandas as pd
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
    fo, oracle, *_ = figures.price_of_data(frames.price_frame(moons, 0.5, 0.05), 1000).data
    g, share = moons.certificate("uniform").moments.gibbs, moons.votes.mask.mean(axis=0).min()
    assert list(oracle.y) == pytest.approx([2 * g] * len(oracle.y))
    for rows, drawn in zip(fo.x, fo.y, strict=True):
        n = round(rows * share)
        budget = (0.5 + math.log(2 * math.sqrt(n) / 0.05)) / n
        q = brentq(lambda q, b=budget: rel_entr(g, q) + rel_entr(1 - g, 1 - q) - b, g, 1 - 1e-12)
        assert drawn == pytest.approx(min(1, 2 * q))


def test_broken_promises_are_crosses_left_of_zero():
    frame = pd.DataFrame(
        {
            "draw": [0, 0, 1, 1],
            "bound": ["tnd", "holdout"] * 2,
            "value": [0.5, 0.17, 0.6, 0.24],
            "true_error": 0.2,
            "violated": [False, True, False, False],
        }
    )
    figure = figures.promises(frame)
    tnd, holdout, broken = figure.data
    assert [*tnd.x, *holdout.x, *broken.x] == pytest.approx([30, 40, 4, -3])
    assert (broken.marker.symbol, round(broken.y[0])) == ("x", 1)
    assert [tick.split("<br>")[1] for tick in figure.layout.yaxis.ticktext] == [
        "0 broken",
        "1 broken",
    ]
    # One is a strong colour and the other a grey, which no colour blindness confuses.
    saturation = [rgb_to_hsv(*bytes.fromhex(t.marker.color[1:]))[1] for t in (tnd, holdout)]
    assert saturation[0] > 0.7 > 0.2 > saturation[1]
