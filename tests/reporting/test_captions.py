"""A sentence that states an outcome follows the numbers, also where the effect is absent."""

import numpy as np
import pytest

from mvbounds import run
from mvbounds.lesson import captions as of_lesson, frames as lesson
from mvbounds.lesson.oracle import WrongWeight
from mvbounds.lesson.toy import ToyVoters
from mvbounds.progress import ignore_progress
from mvbounds.reporting import captions as of_runs
from mvbounds.reporting.pair_frames import PairView, error_table, voter_order


@pytest.fixture(scope="module")
def pendigits():
    return run("pendigits")


def test_the_papers_effect_is_told_only_where_it_shows(pendigits):
    assert of_runs.effect_of(pendigits, "fo").startswith("FO weights raise")
    assert "no clear difference" in of_runs.effect_of(pendigits, "tnd")
    assert "no clear difference" in of_runs.effect_of(run("breast_cancer"), "fo")


@pytest.mark.parametrize(
    ("toy", "verdict"),
    [((0.2, 0.0), "helps"), ((0.2, 1.0), "gains nothing"), ((0.6, 0.0), "hurts")],
)
def test_voting_helps_or_hurts(toy, verdict):
    assert of_lesson.vote(ToyVoters(9, *toy).wrong_weight()).endswith(f"voting {verdict}.")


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
    assert error_table(votes, 2, 7).to_numpy().tolist() == expected


def test_clustering_puts_a_mixed_ensemble_in_blocks_by_family():
    result = run("satimage", 15, kind="mixed")
    view = PairView.of(result.votes)
    families = np.array(
        [name.split()[0] for name in view.names[voter_order(result, view, "Clustering", "tnd")]]
    )
    assert (families[1:] != families[:-1]).sum() <= 6
