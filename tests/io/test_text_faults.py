"""Headers, quoting, dates and missing labels as other programs write them."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from mvbounds import InputError, read_table, run
from mvbounds.io.extending import with_columns
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions
from tests.helpers import INPUTS, file

LABELS = {  # of the sample files whose label only its position shows
    "numeric_name.csv": "grp",
    "age_bands.csv": "status",
    "stata_dot.csv": "died",
    "r_na_label.csv": "grp",
    "r_escaped_quote.txt": "grp",
    "nohead_text2.data": "pos",
    "period_labels.data": "column 3",
}


def column(*cells):
    return file("x;kind\n" + "".join(f"{c};{'ab'[i % 2]}\n" for i, c in enumerate(cells * 2)))


@pytest.mark.parametrize(
    ("name", "features", "rows", "classes", "first"),
    [
        ("numeric_name.csv", "a 2010", 24, ["down", "up"], [0.35, 8.7]),
        ("age_bands.csv", "income 18 25 40 65", 200, ["x", "y"], [49, 43, 7, 61, 50]),
        ("stata_dot.csv", "age dose", 32, [0, 1], [27, 0.37]),
        ("r_na_label.csv", "a b", 18, ["down", "up"], [0.82, 6.5]),
        ("hash_cell.csv", "rate b", 60, ["x", "y"], [-1.8, 0]),
        ("weka_single_quotes.csv", "a b", 24, ["down", "up"], [0.35, 8.7]),
        ("r_escaped_quote.txt", "a size", 24, ["down", "up"], [0.35, '5" disk']),
    ],
)
def test_sample_files(name, features, rows, classes, first):
    data = read_table(INPUTS / name, LABELS.get(name))
    assert (list(data.X), len(data.y), data.classes.tolist()) == (features.split(), rows, classes)
    assert data.X.iloc[0].tolist() == first


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("nohead_text2.data", "could be a row of data"),
        ("period_labels.data", "“up”, “up.” differ only"),
        ("two_digit_years.csv", "two-digit years as 1950 to 2049"),
        ("hash_cell.csv", "Kept 1 missing value"),
    ],
)
def test_doubts_are_noted(name, note):
    assert note in " ".join(read_table(INPUTS / name, LABELS.get(name)).notes)


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("0001-01-01", datetime(1, 1, 1)),
        ("13/01/0001", datetime(1, 1, 13)),
        ("2 Jan 0001", datetime(1, 1, 2)),
        ("1/13/0001 12:30 AM", datetime(1, 1, 13, 0, 30)),
        ("December 31, 9999 3:00 PM", datetime(9999, 12, 31, 15)),
        ("9999-12-31 23:59:59.9999999", datetime(9999, 12, 31, 23, 59, 59, 999999)),
        ("2024.1.2 10:00+02:00", datetime(2024, 1, 2, 8)),
        ("13-Jan-50", datetime(1950, 1, 13)),
        ("13.01.49 08:00", datetime(2049, 1, 13, 8)),
    ],
)
def test_dates_of_any_year(cell, moment):
    data = read_table(column(cell, "2020-02-03"), "kind")
    assert data.X["x"].tolist()[:2] == [moment, datetime(2020, 2, 3)]
    days = (moment - datetime(1970, 1, 1)).total_seconds() / 86_400
    assert float(data.matrix[0, 0]) == pytest.approx(days, rel=1e-15)


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
def test_the_first_and_the_last_day_train_and_predict():
    model = run(read_table(INPUTS / "end_date.csv"), 3).model()
    texts = pd.DataFrame({"a": 0.5, "end": ["9999-12-31", "0001-01-01"]})
    objects = texts.assign(end=[datetime.max.date(), datetime.min.date()])
    for rows in (texts, objects):
        assert model.prepared(rows)[0][:, 1].tolist() == [2_932_896, -719_162]
        assert set(model.predict(rows)) <= {"p", "q"}


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["0", "1", ".a", ".z"], [0, 1]),
        (["0", "1", " ", "#NULL!", "####"], [0, 1]),
        (["no", "yes", "."], ["no", "yes"]),
        ([".c", ".h", ".py"], [".c", ".h", ".py"]),
        (["!", ",", "."], ["!", ",", "."]),
        (['"EU"', '"NA"', "NA"], ["EU", "NA"]),
    ],
)
def test_missing_labels_of_statistics_packages(labels, classes):
    data = read_table(column_of_labels(labels), "kind")
    assert (data.classes.tolist(), len(data.y)) == (classes, 6 * len(classes))


def column_of_labels(labels):
    rows = "".join(f"{i / 8};{label}\n" for i, label in enumerate(labels * 6))
    return file('"x";"kind"\n;\n' + rows.replace("\n", "\n;\n", 1))


def test_a_bare_na_is_a_class_among_bare_words_or_on_request():
    assert "NA" in read_table(column_of_labels(["EU", "AS", "NA"]), "kind").classes
    assert "NA" in read_table(INPUTS / "r_na_label.csv", "grp", missing_labels=[]).classes


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (["'u; v'", "w"], ["u; v", "w"]),
        ([r"'it\'s'", "'w'"], ["it's", "w"]),
        (["'tis", "dogs'"], ["'tis", "dogs'"]),
        (["'u'", '"w"'], ["'u'", "w"]),
        ([r'"say \"a;b\""', r'"C:\dir"'], ['say "a;b"', r"C:\dir"]),
        (['"C:\\"', '"5"" disk"'], ["C:\\", '5" disk']),
    ],
)
def test_quoting_is_read_and_kept(cells, read):
    content = column(*cells).read()
    assert read_table(file(content), "kind").X["x"].tolist() == read * 2
    sheet, added = read_sheet(file(content), ReadOptions()), pd.DataFrame({"new": list("pqpq")})
    extended = with_columns(content, sheet, ReadOptions(), added)[0].decode()
    assert extended.splitlines()[1:3] == [f"{cells[0]};a;p", f"{cells[1]};b;q"]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("sep=,\nx,z,kind\n1,2,a\n3,4,b\n5,6\n7,8,a\n", 5),
        ('x,kind\n1,a\n2,b\n3,a\n4,b\n5,"a\n6,b\n7,a\n', 6),
        ('x,"kind\n1,a\n2,b\n', 1),
        ("x,kind\n" + "1,a\n2,b\n" * 200 + '5,"a\n', 402),
    ],
)
def test_a_parse_error_gives_its_line_and_no_advice_on_passwords(content, line):
    with pytest.raises(InputError, match=rf"[Ll]ine {line}\b") as caught:
        read_table(file(content))
    assert "password" not in str(caught.value)


@pytest.mark.slow
def test_a_wide_table_under_a_title():
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(40, 3000)).round(5)).add_prefix("g")
    numbers = numbers.mask(rng.random(numbers.shape) < 0.02)
    text = numbers.assign(kind=["a", "b"] * 20).to_csv(
        index=False, sep=";", decimal=",", na_rep="NA"
    )
    data = read_table(file("A title\n" * 30 + text), "kind")
    assert list(data.X) == list(numbers)
    np.testing.assert_array_equal(data.X, numbers)


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ('1.5,"red,yes\n2.5,"blue",no\n', 2),  # the stray mark joins two rows
        ('1.5,"a \\"b\\" c",yes\n2.5,"one\ntwo \\"q\\"",no\n', None),
        ('1.5,"C:\\",yes\n2.5,"a \\"b\\" c",no\n', 3),
        ('1.5,"one\ntwo ""q""" ,yes\n2.5,"Big" Apple,no\n', None),
        ('1.5,"C:\\",yes\n2.5,5" disk,no\n', None),
        ('1.5,"a \\"b\\" c",yes\n2.5,"one\ntwo",no\n', None),
    ],
)
@pytest.mark.parametrize("separator", [",", "§"])
def test_quotes_that_do_not_pair_up_are_refused(rows, line, separator):
    text = f"x,c,label\n{rows}3.5,red,no\n4.5,red,yes\n".replace(",", separator)
    if line:
        with pytest.raises(InputError, match=f"on line {line} do not pair up"):
            read_table(file(text), separator=separator)
    else:
        assert len(read_table(file(text), separator=separator).y) == 4


@pytest.mark.parametrize(
    ("written", "cells"),
    [
        (r'"a \"b\" c"' + '|"one\n' + r'two \"q\""', ['a "b" c', 'one\ntwo "q"']),
        ('"see\nC:\\"|"5"" disk"', ["see\nC:\\", '5" disk']),
    ],
)
def test_a_cell_of_several_lines_does_not_change_what_a_backslash_means(written, cells):
    rows = [f"{i}.5,{cell},{'ab'[i % 2]}\n" for i, cell in enumerate(written.split("|") * 2)]
    data = read_table(file("x,c,label\n" + "".join(rows)))
    assert data.X["c"].tolist() == cells * 2


@pytest.mark.parametrize(("header", "end"), [("", "\n"), ("x,c,label\n", "")])
def test_two_joined_rows_are_seen_without_a_header_or_a_last_line_end(header, end):
    rows = '0.5,red,no\n1.5,"red,yes\n2.5,"blue",no\n3.5,red,no\n4.5,red,yes'
    with pytest.raises(InputError, match="do not pair up"):
        read_table(file(header + rows + end), header=bool(header))


@pytest.mark.parametrize("order", [1, -1])
def test_a_bare_na_is_no_label_however_late_the_first_quoted_word_comes(order):
    rows = ['1.5,"up"\n', '2.5,"down"\n'] * 10 + ["3.5,NA\n"] * 12_000
    data = read_table(file('"x","label"\n' + "".join(rows[::order])))
    assert (list(data.classes), len(data.y)) == (["down", "up"], 20)


def test_the_count_of_missing_values_is_of_the_rows_that_were_kept():
    text = "x,c,label\n" + ",a,yes\n" * 3 + "1.5,b,no\n2.5,a,no\n"
    for data in (
        read_table(file(text), drop_equal_rows=True),
        read_table(file(text)).without_equal_rows(),
    ):
        assert [note for note in data.notes if "Kept" in note] == ["Kept 1 missing value, in “x”."]
