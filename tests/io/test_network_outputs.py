"""Networks' saved outputs, and votes tables with an id or with classes counted from 0."""

import io
from pathlib import Path

import numpy as np
import pytest

from mvbounds import InputError, read_votes, result_from_votes
from mvbounds.paths import SAMPLE_DATA

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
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
        ({"labels": LABELS % 2, "out": rng.random((200, 5))}, "not one score for each"),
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
