"""Copies become groups, however few, and rows that are equal by chance do not."""

from decimal import Decimal
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mvbounds import load_dataset
from mvbounds.checks.copies import equal_rows
from mvbounds.checks.rows import Rows
from mvbounds.datasets.equal_rows import repeats
from tests.checks.tables import examined, found, noisy, same_groups

RNG = np.random.default_rng(0)
POINTS, LABELS = RNG.normal(size=(300, 4)), RNG.integers(2, size=300)
ORIGINAL = RNG.permutation(np.r_[:300, :300, :200, :100])
BASES = {"continuous": POINTS, "discrete": RNG.integers(4, size=(300, 12))}
SECONDS = 1.7e9 + RNG.uniform(0, 3e7, 900)
STAMPS = {
    "running": np.arange(900),
    "large": 10**9 + 20 * RNG.permutation(900),
    "text": [f"r{i}" for i in RNG.permutation(900)],
    "seconds": SECONDS,
    "datetime": pd.to_datetime(SECONDS, unit="s", utc=True),
    "day": pd.to_datetime(SECONDS, unit="s").date,
}


@pytest.mark.parametrize(("stamp", "base"), [*zip(STAMPS, cycle(BASES))])
def test_copies_are_found_behind_a_stamp(base, stamp):
    table = pd.DataFrame(BASES[base][ORIGINAL]).add_prefix("x").assign(z=STAMPS[stamp])
    assert len(BASES[base]) == len(table.drop(columns="z").drop_duplicates())
    assert same_groups(examined(table, LABELS[ORIGINAL]).groups, ORIGINAL)


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, sparse.csr_matrix])
def test_copies_are_found_behind_two_unnamed_stamps(form):
    rows = np.c_[STAMPS["running"], POINTS[ORIGINAL], SECONDS % 1]
    result = examined(form(rows), LABELS[ORIGINAL])
    assert (result.findings[0].kind, same_groups(result.groups, ORIGINAL)) == ("copies", True)


@pytest.mark.parametrize("tags", [[1, 2, 3], ["jan", "feb"], pd.date_range("2024", periods=4)])
def test_repeated_exports_are_found(tags):
    rows = pd.DataFrame(POINTS).add_prefix("x")
    table = pd.concat([rows.assign(export=tag) for tag in tags])
    finding = examined(table, np.tile(POINTS[:, 0] > 0, len(tags))).findings[0]
    assert (finding.kind, finding.names) == ("copies", ("export",))


@pytest.mark.parametrize("kind", [float, Decimal])
def test_copies_are_found_beyond_float32(kind):
    rows = POINTS.astype("f4")[ORIGINAL] * (1 + 1e-13 * np.arange(900)[:, None])
    assert same_groups(examined(pd.DataFrame(rows).map(kind), LABELS[ORIGINAL]).groups, ORIGINAL)


def test_copied_texts_wide_sparse_rows_and_odd_cells_are_found():
    wide = sparse.random(300, 5000, 0.002, "csr", random_state=0)[ORIGINAL]
    lists = pd.DataFrame({"words": [[i] for i in ORIGINAL]})
    gaps = np.where(POINTS > 1, np.nan, POINTS)[ORIGINAL]
    for rows in ([f"text {i}" for i in ORIGINAL], wide, lists, gaps):
        assert same_groups(examined(rows, LABELS[ORIGINAL]).groups, ORIGINAL)


@pytest.mark.parametrize("count", [1, 5, 200])
def test_however_few(count):
    X, y = noisy(5000)
    rows = np.r_[:5000, :count]
    result = examined(X.take(rows), y[rows])
    assert (result.findings[0].rows, same_groups(result.groups, rows)) == (2 * count, True)


def test_a_small_discrete_table_pasted_many_times_is_found():
    assert found(np.tile(POINTS > 0, (5, 1)), np.tile(LABELS, 5)) == [("copies", None)]


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("extra", [15, 95, 400])
def test_an_oversampled_class_is_found(base, extra):
    rows = np.r_[np.arange(300), np.random.default_rng(0).integers(15, size=extra)]
    assert same_groups(examined(BASES[base][rows], rows < 15).groups, rows)


def test_one_very_common_row_stays_apart_from_the_copies_beside_it():
    rows = np.r_[POINTS[ORIGINAL], np.full((400, 4), 0.5)]
    groups = examined(rows, np.r_[LABELS[ORIGINAL], np.zeros(400, int)]).groups
    assert same_groups(groups, np.r_[ORIGINAL, 300 + np.arange(400)])


def test_only_copies_in_other_groups_count():
    rows, labels = POINTS[ORIGINAL], LABELS[ORIGINAL]
    assert not found(rows, labels, ORIGINAL // 2)
    assert found(rows, labels, np.arange(900) // 3) == [("copies", None)]


def test_natural_repeats_are_no_copies():
    rng = np.random.default_rng(0)
    sex, plan, coin, quantity = rng.integers([2, 3, 2, 8], size=(3000, 4)).T
    spend = rng.gamma(2, 50, 3000).round(2) * (rng.random(3000) > 0.4)
    price, code = rng.choice([9.99, 19.99, 4.5, 7.25, 30], 3000), rng.integers(1000, size=12_000)
    orders, amount = (
        np.c_[quantity + 1, price, (quantity + 1) * price],
        rng.integers(10**5, size=2000),
    )
    letter = load_dataset("letter")
    for rows, labels in [
        (np.c_[sex, plan, spend], coin),
        (orders, coin),
        (orders, quantity > 3),
        (pd.DataFrame({"postcode": [f"P{k}" for k in code]}), code < 500),
        (amount[:, None], amount > 50_000),
        (letter.X, letter.y),
    ]:
        assert ("copies", None) not in found(rows, labels)


@pytest.mark.parametrize("equal_columns", [0, 4, 30])
def test_repeats_agree_with_a_plain_loop(equal_columns):
    drawn = np.random.default_rng(0).integers(3, size=(500, 6))
    rows = np.hstack([np.ones((500, equal_columns)), drawn]).tolist()
    expected = [row in rows[:i] for i, row in enumerate(rows)]
    assert repeats(list(np.transpose(rows))).tolist() == expected
    assert repeats(list(np.transpose(rows).astype(int))).tolist() == expected


def test_repeats_take_all_gaps_and_both_zeros_as_equal():
    columns = [[0.0, -0.0, np.nan, -np.nan], pd.Categorical(["a", "a", None, None])]
    assert repeats(columns).tolist() == [False, True, False, True]


@pytest.mark.parametrize(
    "moments",
    [
        1.7e9 + np.arange(900),
        np.append(0, 20_000_000 + np.arange(899)),
        1e40 * np.arange(900),
        1e-60 * np.arange(900),
    ],
)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_rows_that_only_float32_takes_for_equal_are_not(moments, form):
    rows = Rows.of(form(np.column_stack([moments, np.ones(900)])), np.zeros(900))
    assert len(set(equal_rows(rows.matrix, range(rows.matrix.shape[1])))) == 900


def test_readings_a_second_apart_are_no_copies():
    rng = np.random.default_rng(0)
    seconds = 1.7e9 + np.repeat(rng.permutation(10_000)[:300] * 256, 3) + np.tile([0, 7, 19], 300)
    table = pd.DataFrame({"reading": rng.permutation(seconds) + 0.5})
    assert examined(table, np.repeat([0, 1], [850, 50])).groups is None


def test_many_copies_with_noise_in_their_last_digits_are_still_copies():
    original = np.repeat(np.arange(300), 8)[np.random.default_rng(0).permutation(2400)]
    rows = POINTS.astype("f4")[original] * (1 + 1e-12 * np.arange(2400)[:, None])
    assert same_groups(examined(pd.DataFrame(rows), LABELS[original]).groups, original)
