"""A few rows entered twice do not hide an identifier, and chance repeats make none."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import read_table
from mvbounds.checks.identifiers import is_identifier
from mvbounds.datasets.row_checks import RowChecks


def customers(name, numbers, twice):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: numbers, "a": rng.normal(size=len(numbers))})
    table["label"] = rng.integers(2, size=len(table))
    return pd.concat([table, table.iloc[twice]]).sort_index(ignore_index=True)


@pytest.mark.parametrize("twice", [[5], [2000], slice(0, None, 50)])
def test_rows_entered_twice_do_not_hide_an_identifier(twice, tmp_path):
    numbers = np.cumsum(np.random.default_rng(1).integers(1, 5, 4000))
    for name, ids in [("customer_id", numbers**2), ("Kunde", numbers)]:
        table = customers(name, ids, twice)
        table.to_csv(tmp_path / "table.csv", index=False)
        assert list(read_table(tmp_path / "table.csv").X) == ["a"]
    assert "“Kunde”" in RowChecks(table[["Kunde", "a"]], table["label"]).identifiers[0]


def test_a_short_running_number_with_a_repeat_is_an_identifier():
    assert is_identifier("Kunde", pd.Series([*range(40), 7]))


@pytest.mark.parametrize("span", [5, 100, 4000, 50_000, 190_000, 10**7])
def test_numbers_that_repeat_by_chance_are_features(span):
    draws = np.random.default_rng(0).integers(span, size=(50, 4000))
    assert not any(is_identifier("income", pd.Series(column)) for column in draws)


@pytest.mark.parametrize("hole", [np.nan, np.inf])
@pytest.mark.parametrize("rows", [[0], [-1], slice(0, None, 8)])
@pytest.mark.parametrize(
    ("name", "numbers"),
    [("id", np.arange(1000) ** 2), ("id", np.arange(30)), ("Kunde", np.arange(50))],
)
def test_blank_cells_do_not_hide_an_identifier(name, numbers, rows, hole, tmp_path):
    table = customers(name, numbers.astype(float), [])
    table.iloc[rows, 0] = hole
    table.to_csv(tmp_path / "table.csv", index=False)
    assert list(read_table(tmp_path / "table.csv").X) == ["a"]


@pytest.mark.parametrize("blanks", [0, 1, 100])
def test_a_frames_column_that_is_named_id_draws_a_warning_whatever_its_range(blanks):
    table = customers("id", np.arange(1000.0) ** 2, [])
    table.iloc[:blanks, 0] = np.nan
    assert "“id”" in RowChecks(table[["id", "a"]], table["label"]).identifiers[0]


@pytest.mark.parametrize("span", [30, 100, 900])
def test_a_mostly_blank_feature_is_no_running_number(span):
    draws = np.full((200, 1000), np.nan)
    draws[:, :25] = np.random.default_rng(0).integers(span, size=(200, 25))
    assert not any(is_identifier("days", pd.Series(column)) for column in draws)
