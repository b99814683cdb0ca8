"""Copies, repeating identifiers and dates are warned of, and honest rows are not."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mvbounds import Dataset
from mvbounds.datasets.catalog import DATASETS, load_dataset
from mvbounds.datasets.equal_rows import repeats
from mvbounds.datasets.row_checks import group_warnings, row_warnings
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import train

RNG = np.random.default_rng(0)
POINTS, LABELS = RNG.normal(size=(300, 4)), RNG.integers(2, size=300)
ORIGINAL = RNG.permutation(np.tile(np.arange(300), 3))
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


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("stamp", STAMPS)
def test_copies_are_found_behind_a_stamp(base, stamp):
    table = pd.DataFrame(BASES[base][ORIGINAL]).add_prefix("x").assign(z=STAMPS[stamp])
    assert len(BASES[base]) == len(table.drop(columns="z").drop_duplicates())
    message = row_warnings(table, LABELS[ORIGINAL])[0]
    assert "600 of 900 rows (66.7%)" in message
    assert "can be false: leave out “z”" in message
    assert "changes the distribution" in message


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, sparse.csr_matrix])
def test_copies_are_found_behind_two_unnamed_stamps(form):
    rows = np.c_[STAMPS["running"], POINTS[ORIGINAL], SECONDS % 1]
    assert "apart from “column 0”, “column 5”" in row_warnings(form(rows), LABELS[ORIGINAL])[0]
    assert train(Dataset(form(rows), LABELS[ORIGINAL]), Settings(8)).leak.column == "1"


@pytest.mark.parametrize("kind", [float, Decimal])
def test_copies_are_found_beyond_float32(kind):
    rows = POINTS.astype("f4")[ORIGINAL] * (1 + 1e-13 * np.arange(900)[:, None])
    assert "66.7%" in row_warnings(pd.DataFrame(rows).map(kind), LABELS[ORIGINAL])[0]


def test_copied_texts_wide_sparse_rows_and_odd_cells_are_found():
    wide = sparse.random(300, 5000, 0.002, "csr", random_state=0)[ORIGINAL]
    lists = pd.DataFrame({"words": [[i] for i in ORIGINAL]})
    gaps = np.where(POINTS > 1, np.nan, POINTS)[ORIGINAL]
    for rows in ([f"text {i}" for i in ORIGINAL], wide, lists, gaps):
        assert "600 of 900" in row_warnings(rows, LABELS[ORIGINAL])[0]


def test_a_small_discrete_table_pasted_many_times_is_found():
    assert row_warnings(np.tile(POINTS > 0, (5, 1)), np.tile(LABELS, 5))


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("extra", [15, 40, 95])
def test_an_oversampled_class_is_named(base, extra):
    labels = np.where(np.arange(300) < 15, "fraud", "fine")
    rows = np.r_[np.arange(300), np.random.default_rng(0).integers(15, size=extra)]
    (message,) = row_warnings(BASES[base][rows], labels[rows])
    assert message.startswith(f"{extra} of {300 + extra} rows")
    assert "labelled “fraud”." in message


def test_only_copies_in_other_groups_count():
    rows, labels = POINTS[ORIGINAL], LABELS[ORIGINAL]
    assert row_warnings(rows, labels, ORIGINAL // 2) == []
    assert "of another group" in row_warnings(rows, labels, np.arange(900) // 3)[0]


@pytest.mark.parametrize("spell", [int, float, "P{}".format])
@pytest.mark.parametrize(
    "name", ["id", "patient_id", "Customer number", "subject", "nr", "userId", "PATIENTID"]
)
def test_a_repeating_identifier_is_pointed_out(name, spell):
    table = pd.DataFrame(POINTS).assign(**{name: [spell(i // 5) for i in range(300)]})
    (message,) = row_warnings(table, LABELS)
    assert f'groups="{name}"' in message
    assert group_warnings({name: table[name]}) == [message]
    assert row_warnings(table, LABELS, np.arange(300) // 5) == []


def test_counts_codes_and_unique_ids_are_not_groups():
    many = pd.Series(np.arange(300) // 5)
    columns = dict.fromkeys(["number of rooms", "class_id", "paid", "customer age"], many)
    columns |= {"region_id": many % 4, "id": pd.Series(range(300)), "NO": many / 7}
    assert group_warnings(columns) == []


@pytest.mark.parametrize("form", [lambda d: d, lambda d: d.date, lambda d: d.astype(str)])
def test_dates_draw_a_caution(form):
    table = pd.DataFrame(POINTS).assign(seen=form(pd.date_range("2020", periods=300)))
    (message,) = row_warnings(table, LABELS)
    assert "“seen”" in message
    assert "not about the future" in message


@pytest.mark.parametrize("name", [name for name, entry in DATASETS.items() if not entry.generate])
def test_real_sets_draw_no_warning(name):
    data = load_dataset(name)
    assert data.warnings == []


def honest_draw(kind, rng):
    n, width = int(rng.choice([60, 300, 2000])), int(rng.integers(2, 12))
    normal = rng.normal(size=(n, width))
    levels = rng.integers(rng.integers(2, 8), size=(n, width))
    rows = {
        "continuous": normal,
        "rounded": normal.round(1),
        "discrete": levels,
        "counts": rng.poisson(0.5, (n, width)),
        "mixed": np.c_[levels, normal[:, 0]],
        "numbered": np.c_[levels, np.arange(n)],
        "blank": normal * (rng.random((n, 1)) < 0.7),
    }[kind]
    score = rows[:, 0] + rows[:, 1] + rng.choice([0, 1]) * rng.normal(size=n)
    return rows, score > np.quantile(score, rng.choice([0.5, 0.9, 0.97]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", ["continuous", "rounded", "discrete", "counts", "mixed", "numbered", "blank"]
)
def test_honest_draws_rarely_draw_a_warning(kind):
    rng = np.random.default_rng(0)
    assert sum(bool(row_warnings(*honest_draw(kind, rng))) for _ in range(100)) <= 2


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
