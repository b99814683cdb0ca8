"""The public figures, tables and reprs hold the result's numbers, and users' text stays text."""

import numpy as np
import pytest

import mvbounds
from mvbounds.exports.latex_text import escape_latex
from mvbounds.reporting.margins import margins_frame
from mvbounds.text import at_most
from tests.helpers import HOSTILE

LABEL = " ".join([*HOSTILE, "\\input{x} 50% ~_^# Köln 東京"])
RULES = [
    mvbounds.BoundRule("Mine", lambda evidence, delta: 3 * evidence.gibbs, label=LABEL),
    mvbounds.BoundRule("empty", lambda evidence, delta: 2.0),
]


@pytest.fixture(scope="module")
def result():
    return mvbounds.run("moons", 6, validation_share=0.3, bounds=RULES)


@pytest.fixture(scope="module")
def table():
    return mvbounds.study("moons", 2, n_voters=4, n_jobs=1, bounds=RULES)


def own_trace(figure):
    [*_, trace] = (t for t in figure.data if "(your own)" in (t.name or "") and "bold" in t.name)
    assert "<" not in trace.name
    return trace


def test_the_figures_draw_a_users_bound(result, table):
    gibbs = [result.certificate(w).moments.gibbs for w in ("uniform", "fo", "tnd")]
    figure = mvbounds.plot_bounds(result)
    assert list(own_trace(figure).y) == pytest.approx(3 * np.array(gibbs))
    assert {"FO", "TND", "Margin", "Direct"} <= {trace.name for trace in figure.data}
    sizes = mvbounds.sweep(result, "size", [2, 6], weighting="uniform")
    assert own_trace(mvbounds.plot_sweep(sizes)).y[-1] == pytest.approx(3 * gibbs[0])
    mean = 3 * table.query("weighting == 'tnd'")["g"].mean()
    assert own_trace(mvbounds.plot_study(table)).y[0] == pytest.approx(mean)
    assert len(own_trace(mvbounds.plot_study(table, "points")).y) == 2
    assert sum(own_trace(mvbounds.plot_weights(result, ["fo", "Mine"])).y) == pytest.approx(1)
    assert mvbounds.plot_errors(result).data[0].z.shape == (6, 6)


def test_margins_are_a_plain_count(result):
    votes, frame = result.votes, margins_frame(result)
    right = (votes.predictions == votes.labels[:, None]).mean(axis=1)
    assert frame["margin"].tolist() == pytest.approx(2 * right - 1)
    wrong = (result.certificate("uniform").predict(votes.predictions) != votes.labels).mean()
    assert sum(mvbounds.plot_margins(result).data[1].y) == pytest.approx(wrong)


def test_a_seed_gives_fresh_synthetic_rows():
    digests = [mvbounds.load_dataset("moons", seed=seed).digest for seed in (None, 0, 1)]
    assert digests[0] == digests[1] != digests[2]


def test_reprs_lead_with_the_guarantee(result):
    for shown in (result, result.certificate(), result.model()):
        assert repr(shown).startswith(result.certificate().statement)
    for shown in (result, result.certificate(), mvbounds.Dataset([[0], [1]], HOSTILE[:2])):
        assert "&lt;img" in shown._repr_html_()
        assert "<img" not in shown._repr_html_()


def test_latex_has_the_guarantee_and_a_label_stays_text(result, table):
    tables = [result.to_latex(), mvbounds.study_to_latex(table)]
    assert at_most(result.certificate().guarantee.value).replace("%", r"\%") in tables[0]
    assert all(r"\emph{vacuous}" in one and r"\input" not in one for one in tables)


def test_latex_promises_nothing_of_a_users_bound(result):
    assert "% Each built-in bound holds" in result.to_latex()
    assert "% mvbounds has not proved empty (your own)." in result.to_latex()
    assert "% Each bound holds" in result.to_latex(bounds=["fo"])
    assert escape_latex('a--b "!`') == r"a-{}-b \texttt{\char34}!\textasciigrave{}"


def test_a_sweep_drops_nothing_that_it_is_given(result):
    rule = mvbounds.BoundRule("double", lambda evidence, delta: 2 * evidence.gibbs)
    best = 2 * result.votes.losses.min()
    swept = mvbounds.sweep(result, "size", [6], weighting=rule)
    assert swept["double"].tolist() == pytest.approx([best], abs=1e-3)
    assert {"double", "Mine"} <= set(mvbounds.sweep(result, "size", [6], bounds=[rule]))
    with pytest.raises(mvbounds.InputError, match="keeps its own"):
        mvbounds.sweep(result, "size", delta=0.001)
    with pytest.raises(mvbounds.InputError, match="no weighting “cross_fit”"):
        mvbounds.sweep(result, "size", [5], weighting="cross_fit")


def test_weights_are_drawn_for_a_rule_and_not_for_nothing(result):
    drawn = mvbounds.plot_weights(result, RULES[0]).data[0].y
    assert sorted(drawn) == pytest.approx(sorted(result.certificate("Mine").weights))
    with pytest.raises(mvbounds.InputError, match="at least one"):
        mvbounds.plot_weights(result, [])


def test_the_shared_weight_axis_has_room_for_the_tallest_bar(moons):
    figure = mvbounds.plot_weights(moons, ["fo", "uniform"])
    assert figure.layout.yaxis.range[1] >= moons.certificate("fo").weights.max()
