"""Single scores, booleans and labels in a table, from a file and from arrays alike."""

import io
import tracemalloc

import numpy as np
import pytest

import mvbounds
from tests.helpers import file

RNG = np.random.default_rng(0)
LABELS = RNG.integers(2, size=60)
LOGITS = RNG.normal(2 * LABELS[:, None] - 1, 1, (60, 3))
SIGMOIDS, SAID = 1 / (1 + np.exp(-LOGITS)), (LOGITS > 0).astype(int)
FORMS = {
    "a column each": {f"net{i}": SIGMOIDS[:, [i]] for i in range(3)},
    "flat logits": {f"net{i}": LOGITS[:, i] for i in range(3)},
    "booleans": {f"net{i}": LOGITS[:, i] > 0 for i in range(3)},
    "one table": {"outputs": SIGMOIDS},
    "voters first": {"outputs": SIGMOIDS.T[:, :, None]},
    "both classes": {"outputs": np.dstack([1 - SIGMOIDS, SIGMOIDS])},
    "classes, voters first": {"outputs": SAID.T},
}


def npz(**arrays):
    np.savez_compressed(saved := io.BytesIO(), **arrays)
    return file(saved.getvalue())


@pytest.mark.parametrize("arrays", FORMS.values(), ids=FORMS)
def test_votes_takes_what_read_votes_takes(arrays):
    read = mvbounds.read_votes(npz(labels=LABELS, **arrays))
    given = mvbounds.Votes(arrays.get("outputs", arrays), np.eye(2)[LABELS])
    assert read.predictions.tolist() == given.predictions.tolist() == SAID.tolist()
    assert (read.names, read.notes) == (given.names, given.notes)


def test_one_score_is_the_second_classs_and_a_note_says_so():
    words = np.array(["ham", "spam"])
    votes = mvbounds.Votes(SIGMOIDS, words[LABELS])
    assert votes.predictions.tolist() == words[SAID].tolist()
    assert "probability of the second class, “spam”" in votes.notes[0]
    with pytest.raises(mvbounds.InputError, match="tells two classes apart"):
        mvbounds.Votes({"net": SIGMOIDS[:, 0]}, np.arange(60) % 3)


@pytest.mark.parametrize(
    "form", ["{y}", "{y:.18e}", "digit\n{y:.1f}", "truth\n{y}", "id,label\n{i},{y}"]
)
def test_labels_may_come_as_csv(form):
    *header, line = form.split("\n")
    lines = [*header, *(line.format(i=i, y=y) for i, y in enumerate(LABELS))]
    votes = mvbounds.read_votes(npz(outputs=SIGMOIDS), labels=file("\n".join(lines)))
    assert votes.labels.tolist() == LABELS.tolist()


@pytest.mark.parametrize("header", ["label", "digit"])
def test_a_header_never_makes_up_for_a_missing_label(header):
    lines = [header, *map(str, LABELS[:30]), "", *map(str, LABELS[31:])]
    with pytest.raises(mvbounds.InputError, match="59"):
        mvbounds.read_votes(npz(outputs=SAID), labels=file("\n".join(lines)))


def test_a_voter_that_codes_the_classes_otherwise_is_refused():
    said = np.column_stack([np.tile(SAID, 3), 2 * SAID[:, 0] - 1])
    with pytest.raises(mvbounds.InputError, match="“voter 10” code the classes otherwise"):
        mvbounds.certify(mvbounds.Votes(said, LABELS))
    with pytest.raises(mvbounds.InputError, match="“voter 10” code the classes otherwise"):
        mvbounds.read_votes(npz(labels=LABELS, v=said))


def test_a_small_file_of_huge_arrays_is_refused_before_a_table_is_built(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_CELLS", "100000")
    saved = npz(labels=np.zeros(500_000, np.int8), outputs=np.zeros((3, 500_000), np.int8))
    tracemalloc.start()
    with pytest.raises(mvbounds.LimitError):
        mvbounds.read_votes(saved)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * 2_000_000


@pytest.mark.parametrize("form", ["{y}", "label\n{y}", ",label\n{i},{y}"])
def test_labels_may_have_spaces_and_stand_beside_an_index_without_a_name(form):
    *header, line = form.split("\n")
    words = np.array(["black cat", "white dog"])[LABELS].tolist()
    lines = [*header, *(line.format(i=i, y=y) for i, y in enumerate(words))]
    votes = mvbounds.read_votes(npz(outputs=SIGMOIDS), labels=file("\n".join(lines)))
    assert votes.labels.tolist() == words
