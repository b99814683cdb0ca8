"""The lesson's sentences follow the numbers, on ensembles where the paper's story fails too."""

import math
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import mvbounds
from mvbounds.lesson import answers, captions, frames
from mvbounds.lesson.toy import ToyVoters
from mvbounds.paths import SAMPLE_DATA
from mvbounds.progress import ignore_progress
from mvbounds.text import at_most, percent

RUNS = {
    "forest": {},
    "breast cancer": {"data": "breast_cancer"},
    "stumps": {"kind": "stumps", "n_voters": 20},
    "one voter": {"n_voters": 1},
    "half bags": {"bag_fraction": 0.5, "n_voters": 20},
    "validation": {"validation_share": 0.3, "n_voters": 20},
}
PRIORS = {"prior": np.resize([3, 1, 0], 20), "one in the prior": np.eye(20)[4]}
CASES = [*RUNS, *PRIORS, "example votes"]


@cache
def result_of(case):
    if case in PRIORS:
        return replace(result_of("half bags"), prior=PRIORS[case])
    if case == "example votes":
        files = (SAMPLE_DATA / f"example_{name}.csv" for name in ("votes", "test_votes"))
        return mvbounds.result_from_votes(*map(mvbounds.read_votes, files))
    return mvbounds.run(**{"data": "pendigits"} | RUNS[case])


def on_the_map(case):
    result = result_of(case)
    return answers.shift_on_map(result, frames.weightings_frame(result, ("uniform", "fo")))


def on_the_gap(case):
    return answers.larger_gap(frames.price_frame(result_of(case), 0, 0.05), 3000, "row")


@cache
def on_the_path(case):
    result = result_of(case)
    return answers.warning_sign(result, frames.path_frame(result, ignore_progress))


def counted_losses(result, weighting):
    """g and t, counted pair by pair from the votes."""
    votes, weights = result.votes, result.certificate(weighting).weights
    scored = votes.mask.astype(float)
    wrong = scored * (votes.codes != votes.label_codes[:, None])
    both = (wrong.T @ wrong) / (scored.T @ scored)
    return weights @ np.diag(both), weights @ both @ weights


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (0.2, 0.3, "rises from 20% to 30%"),
        (0.3, 0.2, "falls from 30% to 20%"),
        (0.20001, 0.20002, "stays at 20.1%"),
        (1, 1, "stays vacuous"),
        (0.8, 1, "was 80% and is now vacuous"),
        (1, 0.8, "was vacuous and is now 80%"),
    ],
)
def test_a_change_is_never_from_a_thing_to_itself(before, after, words):
    assert captions.change(before, after) == words


def test_the_three_overlaps_of_three_voters():
    answer = answers.overlap(ToyVoters(3, 0.2, 0.5))
    assert "20% with identical errors, 10.4% with independent ones and 0% with disjoint" in answer
    assert "the three cases are the same" in answers.overlap(ToyVoters(1, 0.2, 0.5))


@pytest.mark.parametrize(
    ("toy", "verdict"),
    [
        ((9, 0.1, 1.0), "FO is 20% and TND is 40%, so FO is tighter"),
        ((5, 0.1, None), "FO is 20% and TND is 8%, so TND is tighter"),
        ((9, 0.3, 1.0), "FO is 60% and TND is vacuous, so FO is tighter"),
        ((9, 0.6, 0.0), "FO and TND are both vacuous"),
    ],
)
def test_the_tighter_curve(toy, verdict):
    assert verdict in answers.line_or_parabola(ToyVoters(*toy).wrong_weight())


@pytest.mark.slow
@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith("one")])
def test_the_move_on_the_map_is_the_counted_one(case):
    before, after = (counted_losses(result_of(case), w) for w in ("uniform", "fo"))
    for name, old, new in zip("gt", before, after, strict=True):
        verb = "rises" if new > old else "falls"
        assert f"{name} {verb} from {percent(old)} to {percent(new)}" in on_the_map(case)
    assert ("exception" in on_the_map(case)) == (after[1] < before[1])


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("close", [True, False])
def test_the_map_has_room_for_every_weighting(case, close):
    points = frames.weightings_frame(result_of(case), ("uniform", "fo", "tnd", "best"))
    g, t = frames.map_window(points, close=close)
    assert points["gibbs"].between(*g).all()
    assert points["tandem"].between(*t).all()


@pytest.mark.parametrize(
    ("case", "alone", "paired"),
    [
        ("forest", math.exp(-1), math.exp(-2)),
        ("half bags", math.exp(-0.5), math.exp(-1)),
        ("one voter", math.exp(-1), math.exp(-1)),
        ("validation", 0.3, 0.3),
        ("example votes", 1781 / 3677, 865 / 3677),
    ],
)
def test_the_rows_that_score_follow_the_bags(case, alone, paired):
    at = frames.price_frame(result_of(case), 0, 0.05).loc[10_000]
    assert (at["n"], at["m"]) == pytest.approx((10_000 * alone, 10_000 * paired), abs=160)
    assert ("it has only m" in on_the_gap(case)) == (paired < alone)
    assert ("exception" in captions.scoring(result_of(case))) == (paired == alone)


@pytest.mark.parametrize("case", CASES)
def test_tnd_overtakes_fo_only_if_its_oracle_is_lower(case):
    g, t = counted_losses(result_of(case), "uniform")
    assert ("on, TND is the tighter bound" in on_the_gap(case)) == (4 * t < min(2 * g, 1))
    assert on_the_gap(case).startswith("Neither" if g >= 0.5 else "TND.")
    assert ("no amount of data" in on_the_gap(case)) == (g >= 0.5)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("forest", ["TND does: it rises", "FO weights raise the test error"]),
        ("half bags", ["TND does: it rises", "FO weights raise the test error"]),
        ("breast cancer", ["TND does: it rises", "FO weights make no clear difference"]),
        ("example votes", ["It takes 1 voter to hold half", "FO weights make no clear difference"]),
        ("stumps", ["Neither", "TND is vacuous at both", "it stays vacuous"]),
        ("one voter", ["exception", "nothing moves"]),
        ("one in the prior", ["exception", "nothing moves"]),
        ("prior", ["against prior weights"]),
    ],
)
def test_the_warning_and_the_harm_are_told_only_where_they_show(case, words):
    answer = on_the_path(case)
    assert [phrase for phrase in words if phrase not in answer] == []


def test_with_a_prior_the_path_starts_there_and_spares_the_voters_that_it_removes():
    result = result_of("prior")
    assert frames.path_weights(result, 0) == pytest.approx(PRIORS["prior"] / PRIORS["prior"].sum())
    almost = frames.path_weights(result, frames.FO_OPTIMUM - 1e-6)
    assert almost == pytest.approx(result.certificate("fo").weights, abs=1e-3)
    bounds = (at_most(result.certificate(w).bounds["tnd"].value) for w in ("prior", "fo"))
    assert "rises from {} to {}".format(*bounds) in on_the_path("prior")


@pytest.mark.parametrize("case", CASES)
def test_no_sentence_is_absurd(case):
    result = result_of(case)
    path = frames.path_frame(result, ignore_progress)
    told = [on_the_map(case), on_the_gap(case), on_the_path(case)]
    told += [captions.path(path, position) for position in path.index]
    told.append(captions.bags(result, frames.scored_frame(result)))
    absurd = r"(?<![\d.])1(\.0)? voters|from (\S+) to \2[ .,;]|from vacuous|\bnan\b"
    assert not re.search(absurd, " ".join(told))


@pytest.mark.parametrize("case", ["forest", "breast cancer", "example votes"])
def test_a_false_alarm_is_called_one(case):
    errors = [result_of(case).test_error(w) for w in ("uniform", "fo")]
    assert ("do not bear the warning out" in on_the_path(case)) == (errors[1] <= errors[0])


def test_with_a_prior_the_answer_starts_from_the_test_error_in_the_picture():
    start = percent(result_of("prior").test_error("prior"))
    assert f"from {start} at prior weights" in on_the_path("prior")
    assert "uniform" not in on_the_path("prior")


@pytest.mark.parametrize(
    ("weights", "voters"), [([0.1] * 10, 5), ([0.2] * 5, 3), ([0.3, 0.1, 0.6], 1), ([1], 1)]
)
def test_the_voters_that_hold_half_of_the_weight(weights, voters):
    assert frames.voters_with_half(np.array(weights)) == voters


@pytest.mark.parametrize(
    ("toy", "ending"),
    [
        ((9, 0.2, 0.0), "voting helps."),
        ((9, 0.2, 1.0), "voting gains nothing."),
        ((9, 0.6, 0.0), "voting hurts."),
        ((2, 0.5, 0.0), "75%: voting hurts. A tie counts as an error."),
    ],
)
def test_voting_helps_or_hurts(toy, ending):
    assert captions.vote(ToyVoters(*toy).wrong_weight()).endswith(ending)
