"""Nearest neighbours keep a sample of a large bag, which nothing outside the bag can change."""

from dataclasses import replace

import numpy as np
import pytest

from mvbounds import Dataset, run
from mvbounds.runs.cost import cost_of
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import make_bagger

MIXED = Settings(10, "mixed")


def bagger_of(labels, groups=None):
    """The only feature is the row's number."""
    rows = np.arange(len(labels))
    bagger = make_bagger(Dataset(rows[:, None].astype(float), labels), MIXED, rows)
    return replace(bagger, groups=groups)


def kept_rows(bagger, index=1):
    prepare, neighbours = bagger.fit(index)[0].model
    scaler = prepare.named_transformers_["remainder"][-1]
    return np.sort(scaler.inverse_transform(neighbours._fit_X)[:, 0].round().astype(int))


@pytest.mark.parametrize(("classes", "most"), [(2, 2000), (10, 4000), (1000, 10_000)])
@pytest.mark.parametrize("groups", [None, np.arange(20_000) // 7], ids=["rows", "groups"])
def test_a_large_bag_is_sampled_without_repeats_and_from_end_to_end(classes, most, groups):
    bagger = bagger_of(np.arange(20_000) % classes, groups)
    kept = kept_rows(bagger)
    assert len(set(kept)) == len(kept) == most
    assert bagger.bag(1)[bagger.units.of_row[kept]].all()
    assert np.mean(kept < 10_000) == pytest.approx(0.5, abs=0.05)


def test_a_small_bag_is_kept_whole_with_its_repeats():
    bagger = bagger_of(np.arange(2000) % 2)
    np.testing.assert_array_equal(np.bincount(kept_rows(bagger), minlength=2000), bagger.bag(1))


def test_no_label_outside_the_bag_changes_the_sample():
    bagger = bagger_of(np.arange(20_000) % 10)
    other = np.where(bagger.bag(1) > 0, bagger.codes, np.arange(20_000) % 50)
    np.testing.assert_array_equal(kept_rows(bagger_of(other)), kept_rows(bagger))


def test_a_rare_class_can_still_win_and_the_others_keep_their_shares():
    labels = (np.arange(100_000) % 10 == 0).astype(int)
    labels[50_000:50_012] = 2
    bagger = bagger_of(labels)
    for index in (1, 6, 11):
        kept = np.bincount(labels[kept_rows(bagger, index)])
        assert 3 <= kept[2] <= 4
        assert kept[1] == pytest.approx(200, abs=50)


@pytest.mark.slow
def test_sampled_voters_depend_on_the_seed_and_their_number_alone():
    rng = np.random.default_rng(0)
    data = Dataset(rng.random((6000, 2)), rng.integers(2, size=6000))
    few, more = run(data, 2, kind="mixed", n_jobs=1), run(data, 7, kind="mixed", n_jobs=2)
    np.testing.assert_array_equal(few.votes.codes, more.votes.codes[:, :2])
    assert more.certificate().guarantee.value >= 0.5  # the labels are coin flips
    assert len(more.model().predict(data.X[:5])) == 5  # grown again, they repeat every answer


def test_the_forecast_grows_with_the_rows_and_not_with_their_square():
    small, large = (
        cost_of(Dataset(np.arange(rows)[:, None] / 2, np.arange(rows) % 2), MIXED).slowest_voter
        for rows in (20_000, 200_000)
    )
    assert large / small == pytest.approx(10)
