"""Networks' saved outputs, and votes tables with an id or with classes counted from 0."""

import io

import numpy as np
import pytest

from mvbounds import InputError, Votes, read_votes, result_from_votes
from mvbounds.paths import SAMPLE_DATA
from tests.helpers import INPUTS

rng = np.random.default_rng(0)
LABELS = rng.integers(4, size=200)
LOGITS = rng.normal(size=(4, 200, 4)) + 2 * np.eye(4)[LABELS]
TOP = LOGITS.argmax(axis=2).T


def saved(*array, **arrays):
    (np.save if array else np.savez)(content := io.BytesIO(), *array, **arrays)
    return io.BytesIO(content.getvalue())


@pytest.mark.parametrize(
    "arrays",
    [
        {"logits": LOGITS},
        {"probs": np.exp(LOGITS).swapaxes(0, 1)},
        {"predictions": TOP},
        {"predictions": TOP.T.astype(float)},
        {f"net {i}": scores for i, scores in enumerate(LOGITS)},
    ],
    ids=range(5),
)
def test_each_voters_top_class_votes(arrays):
    votes = read_votes(saved(labels=LABELS, **arrays))
    assert (votes.predictions.tolist(), votes.labels.tolist()) == (TOP.tolist(), LABELS.tolist())
    assert ("top class" in " ".join(votes.notes)) == ("predictions" not in arrays)


def test_labels_apart_and_named_classes():
    assert read_votes(saved(LOGITS), labels=saved(LABELS)).predictions.tolist() == TOP.tolist()
    names = np.array(list("wxyz"))
    votes = read_votes(saved(y=np.eye(4)[LABELS], out=LOGITS, classes=names, names=names))
    assert (votes.names[0], votes.predictions.tolist()) == ("w", names[TOP].tolist())
    assert votes.labels.tolist() == names[LABELS].tolist()


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"out": LOGITS}, "one set of labels"),
        ({"labels": LABELS + 1, "out": LOGITS}, "Count them from 0"),
        ({"labels": LABELS, "out": LOGITS.transpose(1, 2, 0)}, "classes seem to come before"),
        ({"labels": LABELS[:4], "out": TOP[:4]}, "exactly one of its first two axes"),
        ({"labels": LABELS, "out": TOP.astype(object)}, "pickled objects are never loaded"),
        ({"labels": LABELS % 2, "out": rng.dirichlet(np.ones(5), 200)}, "not one score for each"),
    ],
)
def test_doubtful_arrays_are_refused(arrays, cause):
    with pytest.raises(InputError, match=cause):
        read_votes(saved(**arrays))


def test_the_example_networks_are_certified_near_their_error():
    votes = read_votes(SAMPLE_DATA / "example_networks.npz")
    result = result_from_votes(votes)
    error = (result.certificate("uniform").predict(votes.predictions) != votes.labels).mean()
    assert error < result.certificate("tightest").guarantee.value < 1.3 * error
    assert result.certificate("tnd").guarantee.value > 3 * error


def test_an_id_is_no_voter_and_shifted_classes_are_refused():
    votes = read_votes(INPUTS / "votes_with_id.csv")
    assert (votes.n_voters, "“image”" in " ".join(votes.notes)) == (3, True)
    for name in ("votes_one_shifted.csv", "votes_all_shifted26.csv"):
        with pytest.raises(InputError, match="count the classes from 0"):
            read_votes(INPUTS / name)


WORDS, NUMBERS = np.array(list("zamb")), np.array([2, 0, 3, 1])


@pytest.mark.parametrize("classes", [WORDS, WORDS.astype("S"), NUMBERS, NUMBERS + 1], ids=range(4))
@pytest.mark.parametrize("labels", ["one-hot", "classes", "a row"])
def test_labels_and_scores_name_the_same_classes(classes, labels):
    given = {"one-hot": np.eye(4)[LABELS], "classes": classes[LABELS], "a row": [classes[LABELS]]}
    votes = read_votes(saved(labels=given[labels], out=LOGITS, classes=classes))
    expected = WORDS if classes.dtype.kind == "S" else classes
    assert votes.labels.tolist() == expected[LABELS].tolist()
    assert votes.predictions.tolist() == expected[TOP].tolist()


@pytest.mark.parametrize(
    "arrays",
    [
        {"labels": LABELS * 1.0, "out": LOGITS},
        {"labels": LABELS.astype(">i4"), "out": TOP.astype(">i4")},
        {"labels": LABELS, **{f"net {i}": np.eye(4, dtype=int)[c] for i, c in enumerate(TOP.T)}},
    ],
    ids=range(3),
)
@pytest.mark.parametrize("classes", [WORDS, NUMBERS + 10], ids=range(2))
def test_positions_are_looked_up_in_the_classes(arrays, classes):
    votes = read_votes(saved(classes=classes, **arrays))
    assert votes.labels.tolist() == classes[LABELS].tolist()
    assert votes.predictions.tolist() == classes[TOP].tolist()


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"labels": LABELS + 1, "out": TOP, "classes": WORDS}, "not positions"),
        ({"labels": LABELS - 1, "out": WORDS[TOP], "classes": WORDS}, "not positions"),
        ({"labels": np.eye(5)[LABELS + 1][:, :4], "out": LOGITS}, "exactly one class"),
        ({"labels": LABELS, "out": LOGITS, "classes": list("aabc")}, "each class once"),
        ({"labels": LABELS, "out": np.zeros(200, [("a", int)])}, "plain arrays"),
        (
            {"labels": WORDS[LABELS], "out": LOGITS.transpose(1, 2, 0), "classes": WORDS},
            "classes seem to come before",
        ),
    ],
)
def test_labels_that_would_be_misread_are_refused(arrays, cause):
    with pytest.raises(InputError, match=cause):
        read_votes(saved(**arrays))


def test_true_and_false_are_the_classes_of_two_scores():
    votes = read_votes(saved(labels=LABELS == 1, out=LOGITS[:3, :, :2]))
    wrong = LOGITS[:3, :, :2].argmax(axis=2) != (LABELS == 1)
    assert votes.losses == pytest.approx(wrong.mean(axis=1))


@pytest.mark.parametrize("classes", [WORDS, NUMBERS + 10], ids=range(2))
def test_a_missing_position_stays_missing(classes):
    is_scored = np.random.default_rng(1).random(TOP.shape) < 0.7
    labels = np.where(np.arange(200) < 5, np.nan, LABELS)
    is_scored[:5] = True
    votes = read_votes(saved(labels=labels, out=np.where(is_scored, TOP, np.nan), classes=classes))
    wrong = (LABELS[:, None] != TOP) & is_scored
    assert votes.losses == pytest.approx(wrong[5:].sum(axis=0) / is_scored[5:].sum(axis=0))


def test_two_voters_sigmoids_never_pass_for_one_voters_two_classes():
    labels = np.arange(200) % 2
    scores = 0.2 + 0.6 * labels[:, None] + np.random.default_rng(0).uniform(-0.1, 0.1, (200, 2))
    with pytest.raises(InputError, match=r"rise together.*rows × 2 × 1"):
        Votes(scores, labels)
    assert Votes(scores[:, :, None], labels).losses.tolist() == [0, 0]
    assert Votes(scores * [-1, 1], labels).n_voters == 1
