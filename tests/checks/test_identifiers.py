"""A few rows entered twice do not hide an identifier, and chance repeats make none."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import read_table
from mvbounds.checks.identifiers import identifiers_among, is_identifier, names_units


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
    assert identifiers_among(table) == ["Kunde"]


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
@pytest.mark.parametrize("name", ["id", "Customer number", "account_no", "PATIENTID"])
def test_a_column_that_is_named_like_an_id_is_one_whatever_its_range(name, blanks):
    table = customers(name, np.arange(1000.0) ** 2, [])
    table.iloc[:blanks, 0] = np.nan
    assert identifiers_among(table) == [name]


@pytest.mark.parametrize("kind", ["str", object, "category"])
def test_text_that_hardly_repeats_is_one_in_any_type(kind):
    table = pd.DataFrame({"who": [f"a{i}" for i in range(300)], "town": ["x", "y"] * 150})
    assert identifiers_among(table.astype(kind)) == ["who"]


def test_counts_and_codes_name_no_units():
    many = pd.Series(np.arange(300) // 5)
    columns = dict.fromkeys(["number of rooms", "class_id", "paid", "customer age"], many)
    columns |= {"region_id": many % 4, "NO": many / 7, "userId": many}
    assert [name for name, column in columns.items() if names_units(name, column)] == ["userId"]


@pytest.mark.parametrize("span", [30, 100, 900])
def test_a_mostly_blank_feature_is_no_running_number(span):
    draws = np.full((200, 1000), np.nan)
    draws[:, :25] = np.random.default_rng(0).integers(span, size=(200, 25))
    assert not any(is_identifier("days", pd.Series(column)) for column in draws)


@pytest.mark.parametrize("step", [1, -1])
def test_numbers_that_follow_the_rows_are_an_identifier_under_any_name(step):
    numbers = np.random.default_rng(0).choice(10**8, 3000, replace=False)
    assert is_identifier("Kundennummer", pd.Series(np.sort(numbers)[::step]))
    assert not is_identifier("Kundennummer", pd.Series(numbers))
    assert not is_identifier("age", pd.Series(np.sort(numbers % 80)[::step]))
