"""Neighbours that give each other away withhold the guarantee. A table that is sorted does not."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import read_table
from mvbounds.checks.times import in_order_of_time, is_date
from tests.checks.tables import examined, found, noisy, visits
from tests.helpers import file, workbook
from validity.dependent_tables import sensor_log

LOG = sensor_log(np.random.default_rng(0))
X, Y = LOG.X.drop(columns="step"), LOG.y
SHUFFLED = np.random.default_rng(0).permutation(len(Y))
TIMES = pd.Series(pd.date_range("2023-12-20", periods=len(Y), freq="37min"))


def test_a_log_in_the_files_order_is_withheld_with_both_rates():
    [finding] = examined(X, Y).findings
    assert (finding.kind, finding.consequence, finding.column) == ("order", "withheld", None)
    assert finding.new_error > 1.5 * finding.seen_error > 0


@pytest.mark.parametrize(
    "when",
    [
        TIMES,
        *(TIMES.dt.strftime(form) for form in ("%F %T", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p")),
    ],
)
def test_a_shuffled_log_is_put_in_the_order_of_its_dates(when):
    rows = X.assign(when=when).take(SHUFFLED).reset_index(drop=True)
    assert found(rows, Y[SHUFFLED]) == [("order", "when")]


def test_a_row_number_or_the_index_recalls_the_order_and_without_them_it_is_gone():
    assert found(LOG.X.take(SHUFFLED).reset_index(drop=True), Y[SHUFFLED]) == [("order", "step")]
    assert found(X.take(SHUFFLED), Y[SHUFFLED]) == [("order", "the index")]
    assert not found(X.take(SHUFFLED).reset_index(drop=True), Y[SHUFFLED])


def test_a_log_that_was_sorted_by_its_label_is_still_found():
    order = np.argsort(Y, kind="stable")
    assert found(X.take(order).reset_index(drop=True), Y[order]) == [("order", None)]


@pytest.mark.parametrize(("people", "each"), [(300, 6), (12, 200), (25, 8)])
def test_a_column_beats_a_stretch(people, each):
    rows, y, person = visits(people, each, 5)
    order = np.argsort(person)
    rows, y = rows.take(order).reset_index(drop=True), y[order]
    assert found(rows, y) == [("order", None)]
    assert found(rows.assign(subject=person[order]), y) == [("key", "subject")]


def test_groups_that_are_too_short_leave_the_order_withheld():
    assert found(X.assign(session_id=np.arange(len(Y)) // 4), Y) == [("order", None)]


@pytest.mark.parametrize("by", [["y"], ["a"], ["y", "a"], ["y", "age"], ["town", "age", "a"]])
@pytest.mark.parametrize("ascending", [True, False])
def test_a_table_that_is_merely_sorted_is_no_leak(by, ascending):
    rows, y = noisy(4000)
    rows = rows.assign(y=y, age=(rows["a"] * 9).round(), town=(rows["b"] > 0).map(str))
    rows = rows.sort_values(by, ascending=ascending).reset_index(drop=True)
    assert not found(rows.drop(columns="y"), rows["y"])


def test_nor_is_one_with_a_hundred_classes_in_a_row():
    rng, y = np.random.default_rng(0), np.arange(3000) // 30
    assert not found(rng.normal(size=(100, 5))[y] + rng.normal(0, 0.3, (3000, 5)), y)


def test_dates_that_mean_nothing_are_a_note():
    rows, y = noisy(len(Y))
    [finding] = examined(rows.assign(seen=TIMES), y).findings
    assert (finding.kind, finding.consequence, finding.column) == ("dates", "note", "seen")


def test_nor_is_one_that_is_sorted_by_several_columns_which_decide_the_label_together():
    rng = np.random.default_rng(0)
    cells = np.sort(rng.integers(216, size=4000))
    rows = np.c_[cells // 36, cells // 6 % 6, cells % 6, rng.normal(size=4000)]
    assert not found(rows, rng.integers(2, size=216)[cells])


HOURS = pd.date_range("2020-01-01", periods=2000, freq="h")


@pytest.mark.parametrize(
    "clock",
    [
        {"when": HOURS.strftime("%m/%d/%y %H:%M")},
        {"when": HOURS.strftime("%b %d, %Y")},
        {"when": HOURS.strftime("%d-%b-%y %H:%M")},
        {"when": HOURS - HOURS[0]},
        {"timestamp": HOURS.strftime("%Y%m%d%H%M").astype("int64")},
        {"Date": 43831 + np.arange(2000) / 24},
        {"month": HOURS.month, "day": HOURS.day, "hour": HOURS.hour},
    ],
    ids=lambda clock: str(next(iter(clock.values()))[30]),
)
def test_any_way_of_writing_the_time_shows_the_order_of_a_shuffled_log(clock):
    log, order = (
        sensor_log(np.random.default_rng(0), 2000),
        np.random.default_rng(1).permutation(2000),
    )
    rows = log.X.drop(columns="step").assign(**clock).take(order).reset_index(drop=True)
    assert found(rows, log.y[order]) == [("order", next(iter(clock)))]


@pytest.mark.parametrize("name", ["order_date", "ORDERDATE", "shippedOn", "Day"])
@pytest.mark.parametrize("saved", ["frame", "csv", "xlsx"])
def test_a_spreadsheets_day_serials_are_dates(name, saved):
    rows, y = noisy(300)
    rows[name] = np.random.default_rng(0).integers(45292, 45658, 300)  # the days of 2024
    if saved != "frame":
        table = rows.assign(label=y)
        data = read_table(file(table.to_csv(index=False) if saved == "csv" else workbook(t=table)))
        rows, y = data.X, data.y
    [finding] = examined(rows, y).findings
    assert (finding.kind, finding.column) == ("dates", name)


@pytest.mark.parametrize("name", ["salary", "lifetime_value", "sales per day", "candidate"])
def test_amounts_as_large_as_day_serials_are_no_dates(name):
    rows, y = noisy(300)
    rows[name] = np.random.default_rng(0).integers(45292, 45658, 300)
    assert not examined(rows, y).findings


@pytest.mark.parametrize(
    "cells",
    [
        ["45292,75", "45301", None, "45292,5"],
        ["20240102", "20240110", None, "20231231"],
    ],
)
def test_dates_as_numbers_keep_their_order_in_a_column_that_was_left_as_text(cells):
    column = pd.Series(cells, dtype="str", name="date")
    assert is_date(column)
    assert in_order_of_time(column).rank().fillna(0).tolist() == [2, 3, 0, 1]


def test_a_measurement_that_is_named_like_a_time_is_no_order():
    rows, y = noisy(3000)
    assert not found(rows.rename(columns={"a": "reaction time"}), y)
