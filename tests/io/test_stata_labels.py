"""Stata's value labels: which columns are numbers, and that later files agree with training."""

import io

import numpy as np
import pandas as pd
import pytest

from mvbounds import load_model, read_rows, read_table, run
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.tables import labelled_rows
from tests.helpers import file
from tests.io.test_other_programs import stata
from tests.io.test_workbooks import has_note, predicted

AGES = {89: "89 or older"}
COLOURS = {1: "red", 2: "green", 3: "blue"}
SCALE = {1: "disagree", 5: "agree"}


def survey(values, labels, name="x"):
    table = pd.DataFrame({name: values, "label": np.arange(len(values)) % 2})
    return file(stata(table, value_labels={name: labels}, version=118))


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([*range(88, 40, -2), 89, 30], AGES),
        ([1, 2, 5, 3, 4, 5], SCALE),
        ([0, 3, 1, 0], {0: "None"}),
        ([0, 55, 100, 7], {0: "0%", 100: "100%"}),
        (np.float32([1.125, 89, 2.5, 89]), AGES),
    ],
)
def test_a_labelled_number_among_unlabelled_ones_keeps_its_value(values, labels):
    assert read_table(survey(values, labels)).X["x"].tolist() == list(values)


def test_only_a_label_that_plainly_says_so_is_missing_and_the_rest_are_named():
    labels = {-9: "Refused", 998: "N/A", 999: "Missing"}
    data = read_table(survey([31, -9, 999, None, 998, 20], labels))
    assert data.X["x"].fillna(0).tolist() == [31, -9, 0, 0, 0, 20]
    assert has_note(data, "In “x”, kept the numbers that are labelled “Refused”. If one stands")
    assert has_note(data, "Read “Missing”, “N/A” as missing in: “x”")


def test_a_labelled_missing_value_stays_missing():
    content = survey(np.int8([31, 77, 89, 20]), {89: "old", 77: "Refused"}).getvalue()
    # In a byte, 102 is .a, and a table of labels writes that as 2,147,483,622.
    content = content.replace(b"\x1f" + bytes(4) + b"M", b"\x1f" + bytes(4) + b"f")
    content = content.replace(b"M\0\0\0Y\0\0\0", b"\xe6\xff\xff\x7fY\0\0\0")
    assert read_table(file(content)).X["x"].fillna(0).tolist() == [31, 0, 89, 20]


def test_a_fully_labelled_column_holds_categories_also_in_a_file_with_a_new_code():
    data = read_table(survey([3, 1, None, 2], COLOURS))
    assert data.X["x"].astype(object).fillna("").tolist() == ["blue", "red", "", "green"]
    rows, notes = read_rows(survey([2, 7, 1], COLOURS), data)
    assert rows["x"].tolist() == ["green", "7", "red"]
    assert "In “x”, new categories count as missing: “7”." in notes


def test_a_second_file_with_labelled_values_alone_gives_their_numbers():
    data = read_table(survey([31, 89, 45, 20], AGES))
    assert read_rows(survey([89, 89], AGES, "X"), data)[0]["x"].tolist() == [89, 89]


@pytest.mark.parametrize(
    ("labels", "meant"),
    [({1: "2010", 2: "2015"}, [2015, 2010]), ({1: "8:30", 2: "9:00"}, [9, 8.5])],
)
def test_labels_that_are_numbers_are_those_numbers_in_both_files(labels, meant):
    data = read_table(survey([2, 1, 2, 1], labels))
    assert data.X["x"].tolist() == meant * 2
    assert read_rows(survey([2, 1], labels), data)[0]["x"].tolist() == meant


def test_a_target_has_the_same_classes_whichever_values_a_file_holds():
    labels = SCALE | {9: "Refused"}
    data = read_table(survey([1, 2, 9, 5, 3, 1, 2, 5], labels), "x", missing_labels=["Refused"])
    assert data.y.tolist() == ["disagree", "2", "agree", "3", "disagree", "2", "agree"]
    layout, options = ColumnLayout.of(data), ReadOptions()
    sheet = layout.read(survey([5, 1], labels), options)
    assert labelled_rows(sheet, options, "", layout, data.classes)[1].tolist() == [
        "agree",
        "disagree",
    ]


def test_predictions_give_back_the_numbers_of_a_measure_and_the_labels_of_categories():
    table = pd.DataFrame({"age": [89, None, 31, 999], "car": [3, None, 1, 1]})
    table["label"] = [0, None, 1, 0]
    content = stata(table, value_labels={"age": AGES | {999: "Missing"}, "car": COLOURS})
    data = read_table(file(content))
    assert data.X["age"].fillna(0).tolist() == [89, 31, 0]
    written = pd.read_csv(io.BytesIO(predicted(file(content), data)), dtype=str).fillna("")
    assert written["age"].tolist() == ["89", "", "31", "999"]
    assert written["car"].tolist() == ["blue", "", "red", "red"]


def test_a_label_means_what_it_meant_in_training_however_a_later_file_numbers_it():
    data = read_table(survey([1, 2, 3, 9], COLOURS))
    later = survey([4, 3, 2, 1, 9], {1: "amber", 2: "blue", 3: "green", 4: "red"})
    assert read_rows(later, data)[0]["x"].fillna(0).tolist() == [1, 2, 3, 0, 9]


def test_one_unlabelled_value_does_not_change_what_labels_that_are_numbers_mean():
    doses = {1: "10", 2: "20"}
    data = read_table(survey([1, 2, 1, 2], doses))
    assert read_rows(survey([2, 1, 9], doses), data)[0]["x"].tolist() == [20, 10, 9]


def test_a_saved_model_reads_the_labels_that_pandas_gives(tmp_path):
    ages = [*range(88, 40, -2), 89, 89, 30, 89]
    run(read_table(survey(ages, AGES), features=["x"]), 3).model().save(tmp_path / "model.skops")
    rows, doubts = load_model(tmp_path / "model.skops").prepared(
        pd.read_stata(survey([89, 50], AGES))
    )
    assert (rows[:, 0].tolist(), doubts) == ([89, 50], [])
