"""A sentence that states an outcome follows the numbers, also where the effect is absent."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mvbounds import Votes, result_from_votes, run, study
from mvbounds.lesson import captions as of_lesson, frames as lesson
from mvbounds.lesson.oracle import WrongWeight
from mvbounds.progress import ignore_progress
from mvbounds.reporting import captions as of_runs, frames, pair_captions
from mvbounds.reporting.basis import basis
from mvbounds.reporting.margins import margins_caption, margins_frame
from mvbounds.reporting.pair_frames import PairView, error_table, voter_order
from mvbounds.reporting.study_tables import describe_study
from mvbounds.reporting.tables import describe, missing_reasons
from mvbounds.text import at_most
from tests.helpers import make_votes


@pytest.fixture(scope="module")
def pendigits():
    return run("pendigits")


def test_the_path_runs_from_uniform_through_the_fo_optimum_to_one_voter(pendigits):
    frame = lesson.path_frame(pendigits, ignore_progress)
    for position, weighting in ((0, "uniform"), (lesson.FO_OPTIMUM, "fo"), (100, "best")):
        assert frame.loc[position, "tnd"] == pytest.approx(
            pendigits.certificate(weighting).bounds["tnd"].value
        )
    assert frame.loc[0, "fo"] > frame.loc[lesson.FO_OPTIMUM, "fo"] < frame.loc[100, "fo"]
    sentence = of_lesson.path(frame, lesson.FO_OPTIMUM)
    assert all(words in sentence for words in ("FO falls", "TND rises", "test error rises"))


def test_w_on_test_rows_limits_the_test_error(pendigits):
    wrong = WrongWeight.of(pendigits.test_votes, pendigits.certificate("uniform").weights)
    assert pendigits.test_error("uniform") <= wrong.majority_wrong <= wrong.c_bound
    histogram = lesson.histogram_frame(wrong)
    assert histogram.query("w >= 0.5")["chance"].sum() == pytest.approx(wrong.majority_wrong)


def test_the_map_is_blank_exactly_where_no_voters_exist():
    frame = lesson.winner_frame()
    possible = (frame["gibbs"] ** 2 <= frame["tandem"]) & (frame["tandem"] <= frame["gibbs"])
    assert (frame["c2"].notna() == possible).all()
    assert (frame["c2"] - frame["tnd"]).max() <= 1e-12


def test_the_error_table_counts_the_shared_rows(moons):
    votes = moons.votes
    wrong = (votes.codes != votes.label_codes[:, None])[votes.mask[:, 2] & votes.mask[:, 7]]
    expected = [[((wrong[:, 2] == a) & (wrong[:, 7] == b)).sum() for b in (0, 1)] for a in (0, 1)]
    assert (table := error_table(votes, 2, 7)).to_numpy().tolist() == expected
    assert f"Both are wrong on {expected[1][1]} of" in pair_captions.pair(table)


def test_clustering_puts_a_mixed_ensemble_in_blocks_by_family():
    result = run("satimage", 15, kind="mixed")
    view = PairView.of(result.votes)
    families = np.array(
        [name.split()[0] for name in view.names[voter_order(result, view, "Clustering", "tnd")]]
    )
    assert (families[1:] != families[:-1]).sum() <= 6


def sweep_of(values, fo, tnd, error):
    frame = pd.DataFrame({"value": values, "fo": fo, "tnd": tnd, "test_error": error})
    return of_runs.sweep(frame, ["fo", "tnd"], "δ")


def test_a_sweep_names_a_minimum_inside_and_says_what_stays():
    assert sweep_of([1e-6, 0.5, 1], [1, 1, 1], [0.5, 0.25, 0.375], [0.25, 0.2, 0.125]) == (
        "With δ from 0.000001 to 1, FO stays vacuous; TND goes from 50% to 37.5%, and is least at "
        "0.5 (25%); the test error goes from 25% to 12.5%."
    )
    assert sweep_of([1], [0.5], [1], [np.nan]).endswith("at which FO is 50%; TND is vacuous.")


def test_a_sweep_names_its_lowest_curve():
    curves = {"fo": [0.5, 0.4], "c2": [0.9, 0.8], "tnd": [0.6, 0.5], "mtnd": [0.55, 0.25]}
    frame = pd.DataFrame({"value": [1, 9], **curves, "test_error": np.nan})
    caption = of_runs.sweep(frame, list(curves), "voters")
    assert caption.endswith("; MTND goes from 55% to 25%.")
    assert "C-bound" not in caption


def test_the_lowest_bound_is_not_claimed_above_a_lower_holdout_bound(pendigits):
    for result in (pendigits, run("breast_cancer", test_share=0.5, labelled_share=0.2)):
        frame = frames.bounds_frame(result, ["uniform", "tnd"], ["fo", "tnd"])
        least = min(result.holdout(w).bound(0.05) for w in ("uniform", "tnd"))
        assert f"goes down to {at_most(least)}" in of_runs.bounds(result, frame)


def test_chance_explains_the_spread_of_like_voters_and_not_that_of_families():
    rng = np.random.default_rng(0)
    hard = rng.uniform(0, 0.5, (3000, 2))
    alike, families = (
        PairView.of(Votes((rng.random((3000, 40)) < hard[:, kinds]) * 1, np.arange(3000) // 2999))
        for kinds in ([0] * 40, [0, 1] * 20)
    )
    # With a correlation near 0, sampling gives it a variance of about 1 / rows.
    expected = 1 / 3000 / families.off_diagonal("correlation").var()
    assert families.chance["correlation"].share == pytest.approx(expected, rel=0.3)
    assert alike.chance["correlation"].share > 0.85
    assert "read no pattern" in pair_captions.heatmap(alike, "correlation")
    assert "the pattern is real" in pair_captions.heatmap(families, "correlation")
    assert ["is real" in pair_captions.at_a_glance(v) for v in (alike, families)] == [False, True]


def test_an_empty_heatmap_says_why():
    view = PairView.of(run("mushroom", 10).votes)
    assert "make no error at all" in pair_captions.heatmap(view, "correlation")


@pytest.mark.parametrize(("wrong", "rescued"), [([1, 1], False), ([1, 2], True)])
def test_a_won_tie_is_not_promised_to_the_margin_bound(wrong, rescued):
    labels = np.arange(300) % 3
    offsets = np.random.default_rng(0).permuted(np.tile([0, 0, *wrong], (300, 1)), axis=1)
    result = result_from_votes(Votes((labels[:, None] + offsets) % 3, labels))
    caption = margins_caption(margins_frame(result))
    assert ("the margin bound need not" in caption) == rescued


def test_only_a_looser_form_is_called_the_lambda_form(moons):
    c2, tnd = (moons.certificate(w) for w in ("c2", "tnd"))
    assert c2.search.value == pytest.approx(c2.guarantee.value)
    assert tnd.search.value > tnd.guarantee.value
    looser, same = of_runs.traces(frames.trace_frame(moons, ["tnd", "c2"])).split("has no λ form")
    assert ("TND" in looser, "C2" in looser, "C2" in same) == (True, False, True)


def test_the_best_voter_is_one_that_the_prior_keeps(moons):
    worst = frames.weights_frame(moons, [])["loss"].idxmax()
    frame = frames.weights_frame(replace(moons, prior=np.eye(15)[worst]), ["uniform", "fo"])
    assert "that the prior keeps is 100% under FO" in of_runs.weight_and_loss(frame, ["fo"])


def test_one_voter_and_one_pair_are_singular(moons):
    assert "1 voter (random-forest tree) " in describe(moons.head(1))
    assert of_runs.effects(moons.head(1)).startswith("A lone voter")
    view = PairView.of(moons.head(2).votes)
    assert pair_captions.heatmap(view, "tandem").startswith("In the only pair")


def test_a_few_pairs_are_not_ranked_and_none_is_both_most_and_least_alike(moons):
    view = PairView.of(moons.head(3).votes)
    assert not view.can_be_ranked()
    assert not pd.concat(view.extremes()).duplicated().any()


def test_a_study_names_each_setting_that_is_not_the_default():
    plain = {"n_voters": 2, "n_jobs": 1}
    odd = {"max_depth": 3, "test_share": 0.4, "seed": 7, "bag_fraction": 0.5, "replace": False}
    assert describe_study(study("breast_cancer", 1, **plain)).endswith("δ = 0.05")
    assert describe_study(study("breast_cancer", 1, **plain, **odd)).endswith(
        "drawn without replacement · tree depth 3 · test share 0.4 · first seed 7"
    )


def test_a_change_gives_both_guarantees_and_warns_of_another_confidence(moons):
    before, after = replace(moons, delta=0.5).certified("tnd"), moons.certified("fo")
    old, new = (at_most(vote.certificate.guarantee.value) for vote in (before, after))
    assert f"The guarantee goes from {old} to {new}" in of_runs.change(before, after)
    assert "The confidence goes from 50% to 95%" in of_runs.change(before, after)


def test_a_bound_is_called_not_applicable_only_where_it_is():
    result = result_from_votes(make_votes(scored=1))
    [reason] = missing_reasons(result, ["uniform", "fo", "tnd"], ["fo", "direct"])
    assert reason.startswith("Not applicable at FO, TND weights: Direct. Read it at Uniform")


def test_a_missing_direct_bound_names_only_a_control_that_the_data_has(moons):
    [trained] = missing_reasons(moons, ["uniform"], ["direct"])
    assert "Set “Validation share”" in trained
    votes = Votes([[0, 0], [1, 1]], [0, 1], mask=np.eye(2, dtype=bool))
    [given] = missing_reasons(result_from_votes(votes), ["uniform"], ["direct"])
    assert ("every voter's prediction" in given, "Validation" in given) == (True, False)


def test_picking_is_said_to_cost_only_where_delta_was_split(moons):
    assert "splits δ 2 ways" in basis(moons.certified("tightest"))
    assert "δ" not in basis(moons.certified("tnd"))
