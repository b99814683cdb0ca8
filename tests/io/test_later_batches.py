"""A model's later batches, in another form than training's, and its own output read again."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest

from mvbounds import InputError, read_rows, read_table
from mvbounds.datasets.dataset import Dataset
from mvbounds.exports.predictions import predictions_file
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.theory.votes.decision_rule import MAJORITY
from tests.helpers import file, workbook
from tests.io.test_new_rows import model_of, seen_by

WAITS = pd.DataFrame({"wait": pd.to_timedelta([6, 12, 36], unit="h"), "y": ["a", "b", "a"]})


def waits_workbook():
    hours = [[datetime.timedelta(hours=h), y] for h, y in zip([6, 12, 36], "aba", strict=True)]
    return file(workbook(data=[["wait", "y"], *hours]))


@pytest.mark.parametrize("source", [waits_workbook, lambda: file("wait,y\n6:00,a\n12:00,b\n")])
def test_typed_durations_are_hours_after_a_file_that_was_read_in_hours(source):
    data = read_table(source(), "y")
    matrix, doubts = seen_by(data, pd.read_excel(waits_workbook()))
    assert (matrix[:, 0].tolist(), doubts) == ([6, 12, 36], [])
    rows, _ = read_rows(io.BytesIO(WAITS.to_parquet()), like=data)
    assert rows["wait"].tolist() == [6, 12, 36]


def test_times_are_days_after_typed_durations():
    data = read_table(io.BytesIO(WAITS.to_parquet()), "y")
    assert data.matrix[:, 0].tolist() == [0.25, 0.5, 1.5]
    for new in (waits_workbook(), file("wait,id\n6:00,1\n12:00,2\n36:00,3\n")):
        assert read_rows(new, like=data)[0]["wait"].tolist() == [0.25, 0.5, 1.5]


def test_a_file_may_spell_out_the_booleans_of_a_frame():
    data = Dataset(pd.DataFrame({"on": [True, False], "n": [1, 5]}), pd.Series(["a", "b"]), "")
    rows, _ = read_rows(file("on,n\nTRUE,1\n,2\nFalse,3\n"), like=data)
    np.testing.assert_array_equal(rows["on"], [1, np.nan, 0])
    with pytest.raises(InputError, match="“n” must hold numbers"):
        read_rows(file("on,n\nTRUE,TRUE\nFalse,False\n"), like=data)


@pytest.mark.parametrize("word", ["?", " ?", "NA", ""])
def test_what_was_a_category_in_training_is_no_gap_in_a_file(word):
    data = Dataset(pd.DataFrame({"job": [word, "cook"], "n": [1, 5]}), pd.Series(["a", "b"]), "")
    rows, _ = read_rows(file(f"job,n\n{word},1\ncook,5\nnull,5\n"), like=data)
    np.testing.assert_array_equal(data.encoder.transform(rows)[:, 0], [0, 1, np.nan])


def test_check_takes_a_frames_labels_as_it_takes_a_files():
    def table(start):
        return "n,y\n" + "".join(f"{i + start},{['None', 'Bad'][i > 29]}\n" for i in range(60))

    model = model_of(read_table(file(table(0.25)), "y", missing_labels=["open"]))
    text = table(0.5) + "3,open\n" * 20
    new = pd.read_csv(file(text), keep_default_na=False)
    assert "Left out 20 rows without a label" in model.check(new, new["y"]).statement
    with pytest.raises(InputError, match="“None” is a class, which pandas reads as missing"):
        model.check(new, pd.read_csv(file(text))["y"])


def test_ones_and_zeros_stand_for_the_booleans_of_a_file():
    data = read_table(file("on,n,y\nTRUE,1,a\nFALSE,5,b\n"), "y")
    assert seen_by(data, pd.DataFrame({"on": [1, 0], "n": 1}))[0][:, 0].tolist() == [1, 0]
    rows, _ = read_rows(file("on,n\n1,1\n0,1\n"), like=data)
    assert rows["on"].tolist() == ["TRUE", "FALSE"]


def test_codes_that_nearly_pass_for_numbers_leave_no_trace_of_that():
    data = read_table(file("code;n;y\n" + "A1;0,5;a\n007;2;b\n1.125;3;a\n" * 4), "y")
    assert not any("thousands" in note for note in data.notes)
    assert ColumnLayout.of(data).point_grouped == ()


def test_a_date_that_could_be_either_says_that_it_follows_training():
    data = read_table(file("day,n,y\n01/13/2024,1,a\n01/14/2024,5,b\n"), "y")
    rows, notes = read_rows(file("day,n\n02/01/2024,1\n"), like=data)
    assert rows["day"][0] == pd.Timestamp("2024-02-01")
    assert "Took training's order, month, day, year, in: “day”." in notes


def test_one_column_of_decimal_commas_is_not_cut_in_two():
    data, new = read_table(file("size;y\n1,5;a\n30,5;b\n"), "y"), "size\n31,5\n2,7\n"
    with pytest.raises(InputError, match="set the separator"):
        read_rows(file(f"Sizes\n{new}"), like=data)
    assert read_rows(file(new), like=data)[0]["size"].tolist() == [31.5, 2.7]


def output(source, classes=("a", "b")):
    def decide(rows):
        return MAJORITY.decide(np.tile([1.0, 0.0], (len(rows), 1)))

    layout = ColumnLayout(("n",), ("number",))
    return io.BytesIO(predictions_file(source, layout, classes, MAJORITY, decide).content)


def test_predictions_keep_a_merged_cell_in_each_of_its_rows():
    rows = [["area", "n"], ["N", 1], [None, 2], [None, 3], ["S", 4], [None, 5]]
    back = pd.read_excel(output(file(workbook(merges=[(1, 2, 0), (4, 5, 0)], data=rows))))
    assert back["area"].fillna("").tolist() == ["N", "N", "", "S", "S"]


def test_an_empty_prediction_keeps_its_place_between_spaces():
    back = pd.read_csv(output(file("m n\n1 2\n3 4\n"), (None, "b")), sep=r"\s+")
    assert back["prediction"].isna().all()
    assert back["vote_share"].tolist() == [1, 1]
