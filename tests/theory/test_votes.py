import json

import numpy as np
import pandas as pd
import pytest

from mvbounds import InputError, Votes, certify
from mvbounds.theory.votes import pairs
from mvbounds.theory.weights.weightings import WEIGHTINGS
from tests.helpers import make_votes, random_votes


@pytest.mark.parametrize("classes", [2, 5])
def test_pair_statistics_match_a_plain_loop(classes, monkeypatch):
    monkeypatch.setattr(pairs, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(pairs, "_LEAST_BLOCK_ROWS", 37)
    predictions, labels, mask, _ = random_votes(rows=300, errors=[0.3] * 4, classes=classes)
    counts = Votes(predictions, labels, mask).statistics.errors
    for i in range(4):
        for j in range(4):
            rows = [r for r in range(300) if mask[r, i] and mask[r, j]]
            a, b = ([bool(predictions[r, v] != labels[r]) for r in rows] for v in (i, j))
            assert counts.shared[i, j] == len(rows)
            assert counts.tandem[i, j] == sum(map(min, a, b)) / len(rows)
            assert counts.split[i, j] == sum(x != y for x, y in zip(a, b, strict=True)) / len(rows)
            assert counts.correlation()[i, j] == pytest.approx(np.corrcoef(a, b)[0, 1])
        assert counts.loss[i] == (predictions[:, i] != labels)[mask[:, i]].mean()


def test_unlabelled_rows_join_the_disagreement_and_nothing_else():
    predictions, labels, mask, spare = random_votes(rows=300, unlabelled=5000)
    votes = Votes(predictions, labels, mask, unlabelled=spare)
    rows = np.vstack([predictions[mask[:, 0] & mask[:, 2]], spare])
    assert votes.statistics.pooled.split[0, 2] == (rows[:, 0] != rows[:, 2]).mean()
    with_them, without = (
        certify(v, "uniform").bounds for v in (votes, Votes(predictions, labels, mask))
    )
    assert with_them["dis"].value < without["dis"].value
    assert all(with_them[i] == without[i] for i in without if i != "dis")


def test_the_head_of_votes_is_the_smaller_ensemble():
    predictions, labels, mask, spare = random_votes(unlabelled=50)
    whole = Votes(predictions, labels, mask, unlabelled=spare)
    certify(whole)
    smaller = Votes(predictions[:, :2], labels, mask[:, :2], unlabelled=spare[:, :2])
    assert certify(whole.head(2), "dis").to_dict() == certify(smaller, "dis").to_dict()


@pytest.mark.parametrize("classes", [["no", "yes"], [False, True], [-1, 1], [0.5, 1.5]])
def test_any_kind_of_label_gives_the_same_bounds(classes):
    predictions, labels, mask, _ = random_votes()
    named = Votes(np.array(classes)[predictions], np.array(classes)[labels], mask)
    assert named.classes.tolist() == classes
    assert certify(named).bounds == certify(Votes(predictions, labels, mask)).bounds


def test_more_classes_than_a_byte_holds():
    labels = np.arange(1200) % 300
    votes = Votes(np.column_stack([labels, labels[::-1]]), labels)
    assert votes.statistics.errors.loss.tolist() == [0, 1]
    assert votes.predictions[:, 0].tolist() == labels.tolist()


def test_cells_outside_the_mask_may_hold_anything():
    frame = pd.DataFrame({"a": ["x", None, "y"], "b": ["junk", "y", "x"]})
    votes = Votes(frame, ["x", "y", "y"], [[1, 0], [0, 1], [1, 1]])
    assert (votes.names, votes.classes.tolist()) == (("a", "b"), ["x", "y"])
    assert votes.statistics.errors.loss.tolist() == [0, 0.5]


EDGES = {
    "one voter": lambda: make_votes(errors=[0.1]),
    "no errors": lambda: make_votes(errors=[0, 0, 0]),
    "noise": lambda: make_votes(errors=[0.5] * 5),
    "identical": lambda: Votes(np.tile(random_votes()[0][:, :1], 6), random_votes()[1]),
    "always wrong": lambda: Votes(1 - np.tile(np.arange(50)[:, None] % 2, 3), np.arange(50) % 2),
    "one class": lambda: Votes(np.ones((50, 3)), np.ones(50)),
    "pairs share nothing": lambda: make_votes(rows=30, errors=[0.1] * 40, scored=0.3),
    "nobody is scored": lambda: make_votes(scored=0),
    "many rows": lambda: make_votes(rows=70_000, scored=1),
}


@pytest.mark.slow
@pytest.mark.parametrize("edge", EDGES)
def test_edge_cases_give_numbers_or_reasons(edge):
    votes = EDGES[edge]()
    for weighting in set(WEIGHTINGS) - (set() if len(votes.classes) == 2 else {"dis"}):
        certificate = certify(votes, weighting)
        json.dumps(certificate.to_dict(), allow_nan=False)
        assert certificate.weights.sum() == pytest.approx(1)
        assert all(b.reason or 0 < b.value < 1 for b in certificate.bounds.values())


def test_n_and_m_count_voters_of_weight_zero():
    predictions, labels, mask, _ = random_votes(scored=1)
    mask[10:, 2] = False
    moments = certify(Votes(predictions, labels, mask), [1, 1, 0]).moments
    assert (moments.rows, moments.pair_rows, moments.kl) == (10, 10, pytest.approx(np.log(1.5)))


def test_ties_go_to_the_first_class_despite_rounding():
    certificate = certify(make_votes(), [0.1, 0.2, 0.3])
    assert "".join(certificate.predict([[*"bba"], [*"aab"], [*"cbb"]])) == "aab"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((pd.DataFrame([[0, 1, 0], [1, 1, 0]]), [0, 1, 0]), "transposed"),
        ((pd.DataFrame([[0.2, 0.9], [0.7, 0.1]]), [0, 1]), "probabilities"),
        ((np.zeros((2, 2, 2)), [0, 1]), "exactly one of its first two axes"),
        (([["0"], ["1"]], [0, 1]), "mix text"),
        (([["Cat"], ["dog"]], ["cat", "dog"]), "spelled unlike"),
        (([[-1], [1]], [0, 1]), "spelled unlike"),
        (([[np.nan], [1]], [0, 1]), "pass a mask"),
        (([["a"], ["b"]], ["a", np.nan]), "row 2 is missing"),
        (([[0], [1]], [0, 1], [[2], [1]]), "mask must be True"),
        (([[0], [1]], [0, 1], [True, True]), "shape"),
        (([[0], [1, 1]], [0, 1]), "differ in length"),
        (([], []), "one per row"),
    ],
)
def test_bad_votes_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Votes(*arguments)


@pytest.mark.parametrize("delta", [0, 1, -0.1, 5, float("nan"), "0.05", None, True])
def test_delta_must_lie_between_zero_and_one(delta):
    with pytest.raises(ValueError, match="above 0 and below 1"):
        certify(make_votes(), delta=delta)


@pytest.mark.parametrize("weighting", ["nope", [1, 1], [1, -1, 1], [0, 0, 0], [1, np.nan, 1], None])
def test_bad_weights_are_refused(weighting):
    with pytest.raises(InputError, match="weight"):
        certify(make_votes(), weighting)
