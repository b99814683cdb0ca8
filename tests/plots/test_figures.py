"""The numbers that the figures draw, against counts made from the votes themselves."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

from mvbounds.plots.bounds import bounds_against_error, bounds_of_one_vote, parts_of_bounds
from mvbounds.plots.curves import bounds_along
from mvbounds.plots.palette import COLOURS
from mvbounds.plots.weights import weight_against_loss, weight_bars
from mvbounds.reporting.frames import bounds_frame, parts_frame, weights_frame
from mvbounds.theory.bounds.catalog import BOUNDS


def losses(votes):
    return [np.mean((codes != votes.label_codes)[codes >= 0]) for codes in votes.codes.T]


def test_bars_show_the_bounds_and_the_counted_test_error(moons):
    figure = bounds_against_error(bounds_frame(moons, ["uniform"], ["fo", "tnd"]))
    bars = {trace.name: trace for trace in figure.data if trace.type == "bar"}
    test = moons.test_votes
    wrong = np.sum((test.codes.mean(axis=1) > 0.5) != test.label_codes)
    high = beta.ppf(0.975, wrong + 1, test.n_rows - wrong)
    assert bars["Test error"].y[0] == pytest.approx(wrong / test.n_rows)
    assert bars["Test error"].error_y.array[0] == pytest.approx(high - wrong / test.n_rows)
    for bound in ("fo", "tnd"):
        assert list(bars[bound.upper()].y) == [moons.certificate("uniform").bounds[bound].value]


def test_each_bar_of_one_vote_stands_under_its_own_words(moons):
    figure = bounds_of_one_vote(bounds_frame(moons, ["tnd"], ["fo", "tnd"]), "tnd")
    words = {name.y: name.text for name in figure.layout.annotations}
    bars = {words[bar.y[0]].split("</b> ")[0]: bar for bar in figure.data}
    assert bars["<b>FO"].x[0] == moons.certificate("tnd").bounds["fo"].value
    assert bars["<b>Test error"].x[0] == moons.test_error("tnd")
    assert [name for name, bar in bars.items() if "headline" in bar.text[0]] == ["<b>TND"]
    assert all(bound.gist for bound in BOUNDS.values())


def test_every_bound_shows_on_the_dark_theme_and_the_first_screens_differ():
    def light(colour):  # the relative luminance of WCAG 2, plus its 0.05 of glare
        linear = ((rgb(colour) + 0.055) / 1.055) ** 2.4
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    def rgb(colour):
        return np.array(list(bytes.fromhex(colour[1:]))) / 255

    assert [i for i in BOUNDS if light(COLOURS[i]) < 3 * light("#171717")] == []
    for other in ("tnd", "c2", "holdout_bound", "margin"):
        assert np.linalg.norm(rgb(COLOURS["mtnd"]) - rgb(COLOURS[other])) > 0.5


def test_the_parts_start_at_twice_the_mean_loss_and_add_up_to_the_bound(moons):
    parts = [trace.x[0] for trace in parts_of_bounds(parts_frame(moons, "uniform", ["fo"])).data]
    assert parts[0] == pytest.approx(2 * np.mean(losses(moons.votes)))
    assert sum(parts) == pytest.approx(moons.certificate("uniform").bounds["fo"].value)


def test_each_weight_stands_at_its_own_voters_loss(moons):
    frame, loss = weights_frame(moons, ["tnd"]), losses(moons.votes)
    weights = moons.certificate("tnd").weights
    bars, uniform = weight_bars(frame, "tnd").data
    assert list(bars.y) == pytest.approx(weights[np.argsort(loss, kind="stable")])
    assert list(uniform.y) == [1 / 15] * 2
    assert list(weight_against_loss(frame, ["tnd"]).data[0].x) == pytest.approx(loss)


def test_a_curve_is_the_mean_of_the_repeats_inside_their_range():
    frame = pd.DataFrame({"size": [1, 1, 1, 5, 5, 5], "tnd": [0.4, 0.5, 0.9, 0.1, 0.1, 0.4]})
    band, line = bounds_along(frame, "size", "Voters", ["tnd"]).data
    assert (list(line.x), list(line.y)) == ([1, 5], pytest.approx([0.6, 0.2]))
    assert list(zip(band.x, band.y, strict=True)) == [(1, 0.9), (5, 0.4), (5, 0.1), (1, 0.4)]
