"""One visitor cannot hurt the others."""

import gc
from itertools import product

import numpy as np
import pytest

import mvbounds
from mvbounds.dashboard.running.admission import admit, room_for
from mvbounds.datasets.catalog import DATASETS
from mvbounds.runs.cost import cost_of
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import train
from mvbounds.training.kinds import VOTER_KINDS
from tests.dashboard.test_pages import trained, upload, visit, words  # noqa: F401


@pytest.fixture
def hosted(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_PROFILE", "hosted")


def random_classes(rows, classes):
    rng = np.random.default_rng(0)
    return mvbounds.Dataset(rng.random((rows, 2)), rng.integers(classes, size=rows))


HUGE = {"rows": "400000", "voters": "2", "kind": "Mixed learners"}
STUDY = {"study": "A new study", "study_data": "Moons", "study_repeats": "1"}


@pytest.mark.parametrize(
    ("page", "link", "limit"),
    [
        ("bounds", {"data": "Twonorm", "rows": "90000", "voters": "1000"}, "MAX_WORK"),
        ("bounds", HUGE, "MAX_VOTER_SECONDS"),
        ("study", HUGE | STUDY, "MAX_VOTER_SECONDS"),
    ],
)
def test_work_past_a_limit_is_never_begun(hosted, trained, monkeypatch, page, link, limit):  # noqa: F811
    monkeypatch.setenv("MVBOUNDS_MAX_VOTER_SECONDS", "1")
    said = words(visit(page, **link))
    assert (f"environment variable MVBOUNDS_{limit}" in said, trained) == (True, [])


def test_a_small_file_that_would_need_gigabytes_is_refused(hosted):
    with pytest.raises(mvbounds.LimitError, match="MVBOUNDS_MAX_JOB_MIB"):
        admit(cost_of(random_classes(600_000, 100), Settings(4, "extra")))


def test_jobs_that_wait_for_their_turn_count_towards_the_memory(hosted):
    large = cost_of(random_classes(450_000, 2), Settings(200, "stumps"))
    with room_for(large), room_for(large):
        with pytest.raises(mvbounds.LimitError, match="busy"), room_for(large):
            pass
        with room_for(cost_of(mvbounds.load_dataset("pendigits"), Settings())) as threads:
            assert threads >= 1
    with room_for(large) as threads:
        assert threads >= 1


def test_the_memory_estimate_covers_a_real_tree():
    data = random_classes(5000, 100)
    tree = mvbounds.run(data, 1, kind="extra").model("uniform").voters[0].model.tree_
    real = tree.value.nbytes + tree.__getstate__()["nodes"].nbytes
    assert real <= cost_of(data, Settings(1, "extra")).bytes_per_thread <= 2 * real


def test_every_bundled_set_is_admitted(hosted):
    for data, kind in product(map(mvbounds.load_dataset, DATASETS), VOTER_KINDS):
        assert admit(cost_of(data, Settings(kind=kind), pools=True)) >= 1


def test_uploads_count_towards_two_bounds_and_a_refusal_loses_nothing(monkeypatch, people):
    gc.collect()
    monkeypatch.setenv("MVBOUNDS_VISITOR_MIB", "1")
    small = people.to_csv(index=False).encode()
    app = upload(upload(visit("data"), small), small + b"\n" * 2**20, "big.csv", confirms=False)
    assert "MVBOUNDS_VISITOR_MIB" in words(app)
    assert "Using mine.csv" in words(app)
    monkeypatch.delenv("MVBOUNDS_VISITOR_MIB")
    monkeypatch.setenv("MVBOUNDS_UPLOADS_MIB", "15")
    large = small + b"\n" * 8 * 2**20
    upload(app, large, confirms=False)
    assert "MVBOUNDS_UPLOADS_MIB" in words(upload(visit("data"), large, confirms=False))
    app.button("remove_table").click().run()
    gc.collect()
    assert "Using mine.csv" in words(upload(visit("data"), large, confirms=False))


def test_the_ensembles_on_the_way_are_those_of_smaller_runs(moons):
    seen = []
    train(moons.data, Settings(12), start=moons.record.head(2), n_jobs=2, watch=seen.append)
    assert [ensemble.n_voters for ensemble in seen] == [3, 5, 10]
    for ensemble in seen:
        smaller = mvbounds.run(moons.data, ensemble.n_voters)
        assert ensemble.votes.digest == smaller.votes.digest
        assert ensemble.test_votes.digest == smaller.test_votes.digest
