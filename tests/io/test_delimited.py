import bz2
import gzip

import numpy as np
import pandas as pd
import pytest

from mvbounds import InputError, read_rows, read_table
from tests.helpers import file


def csv(table, **options):
    return table.to_csv(**{"index": False} | options)


def grouped(table, thousands, decimal):
    marks = str.maketrans({",": thousands, ".": decimal})
    spelled = table[["height", "income"]].map(
        lambda v: f"{v:,}".translate(marks), na_action="ignore"
    )
    return table.assign(**spelled)


def with_line(text, position, line):
    lines = text.split("\n")
    return "\n".join([*lines[:position], line, *lines[position:]])


SAVED_AS = {
    "semicolons and decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "commas in the titles too": lambda t: (
        "Lab, Berlin, 2\nA, b, c\n" + csv(t, sep=";", decimal=",")
    ),
    "spaces and decimal commas": lambda t: csv(t, sep=" ", decimal=",", na_rep="NA"),
    "tabs": lambda t: csv(t, sep="\t"),
    "bars": lambda t: csv(t, sep="|"),
    "aligned with spaces": lambda t: t.to_string(index=False),
    "thousands commas": lambda t: csv(grouped(t, ",", ".")),
    "thousands points": lambda t: csv(grouped(t, ".", ","), sep=";"),
    "thousands spaces": lambda t: csv(grouped(t, "\u202f", ","), sep=";"),
    "thousands apostrophes": lambda t: csv(grouped(t, "'", ".")),
    "rupees": lambda t: csv(t.assign(income=t["income"].map("₹{:,}".format, na_action="ignore"))),
    "currency": lambda t: csv(t.assign(income=t["income"].map("${:,}".format, na_action="ignore"))),
    "byte-order mark": lambda t: csv(t).encode("utf-8-sig"),
    "utf-16": lambda t: csv(t, sep="\t").encode("utf-16"),
    "utf-16 without a mark": lambda t: csv(t).encode("utf-16-be"),
    "windows-1252": lambda t: csv(t).encode("cp1252"),
    "crlf": lambda t: csv(t, lineterminator="\r\n"),
    "cr": lambda t: csv(t, lineterminator="\r"),
    "title": lambda t: "Survey, spring wave\n\n" + csv(t),
    "padded title": lambda t: "Survey;;;\nRows;600;;\n;;;\n" + csv(t, sep=";"),
    "sep line": lambda t: "sep=;\n" + csv(t, sep=";"),
    "group names": lambda t: "Body,Money,,\n" + csv(t),
    "units": lambda t: with_line(csv(t), 1, "m,EUR,,"),
    "empty rows": lambda t: with_line(with_line(csv(t), 9, ",,,"), 300, "  ") + ",,,\n\n",
    "empty columns": lambda t: "".join(f",{line},,\n" for line in csv(t).splitlines()),
    "trailing separator on data": lambda t: csv(t).replace("\n", ",\n").replace(",\n", "\n", 1),
    "footer": lambda t: csv(t) + "End of export\n",
    "padded cells": lambda t: csv(t).replace(",", " ,  ").replace("\n", " \n"),
    "padded quotes": lambda t: csv(t, quoting=1).replace('","', '", "'),
    "row index": lambda t: csv(t, index=True),
    "R row names": lambda t: csv(t, index=True, index_label=False),
    "gzip": lambda t: gzip.compress(csv(t).encode()),
    "bzip2": lambda t: bz2.compress(csv(t).encode()),
    **{
        f"missing as {m}": lambda t, m=m: csv(t, na_rep=m)
        for m in ("NA", "?", "#N/A", "null", "-", "None")
    },
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(people, form):
    data = read_table(file(SAVED_AS[form](people)), "größe")
    pd.testing.assert_frame_equal(data.X.astype({"town": "str"}), people.iloc[:, :-1])
    assert (data.y.name, data.y.tolist()) == ("größe", people["größe"].tolist())


@pytest.mark.parametrize("columns", [slice(None), slice(2, None)])
def test_a_missing_header_loses_no_row(people, columns):
    data = read_table(
        file(csv(people.iloc[:, columns], header=False)),
        f"column {people.iloc[:, columns].shape[1]}",
    )
    assert len(data.y) == len(people)
    assert any("no header" in note for note in data.notes)


@pytest.mark.parametrize(
    "header", ["0,1,2,3", "0,1,2,target", "2019,2020,2021,kind", "2010,2015,2017,kind"]
)
def test_numbers_can_name_columns(header):
    rows = [f"{i / 7},{i % 5},{i * 3 % 11},{'ab'[i % 2]}" for i in range(40)]
    data = read_table(file("\n".join([header, *rows])), header.split(",")[-1])
    assert [*data.X.columns, data.y.name] == header.split(",")


def labelled(*labels, times=6):
    return file(
        "x,kind\n" + "".join(f"{i / 8},{label}\n" for i, label in enumerate(labels * times))
    )


@pytest.mark.parametrize(
    "classes",
    [
        ["EU", "NA"],
        ["Mild", "None"],
        ["+", "-"],
        ["007", "7b"],
        ["+1", "-1"],
        [2, 10],
        ["False", "True"],
        ["!", "?", "a"],
    ],
)
def test_labels_keep_their_spelling_and_no_class_is_lost(classes):
    data = read_table(labelled(*classes), "kind")
    assert (data.classes.tolist(), len(data.y)) == (classes, 6 * len(classes))


@pytest.mark.parametrize(
    "labels", [("a", "b", ""), ("a", "b", "?"), (0, 1, "NA"), ("a", "b", "#N/A")]
)
def test_rows_without_a_label_are_counted(labels):
    data = read_table(labelled(*labels), "kind")
    assert data.classes.tolist() == list(labels[:2])
    assert any("6 rows without a label" in note for note in data.notes)


def test_the_user_can_say_what_means_no_label():
    assert any("Kept “NA”" in note for note in read_table(labelled("a", "b", "NA"), "kind").notes)
    assert len(read_table(labelled("a", "b", "NA"), "kind", missing_labels=["NA"]).classes) == 2
    assert len(read_table(labelled("a", "b", "?"), "kind", missing_labels=[]).classes) == 3


def test_doubtful_labels_are_pointed_out():
    notes = " ".join(
        read_table(
            labelled("Yes", "yes", "no", " no", "big cat", "big  cat", times=2), "kind"
        ).notes
    )
    assert "“Yes”, “yes” differ only" in notes
    assert "“big  cat”, “big cat” differ only" in notes
    assert "one class: “no”" in notes
    assert "Rare classes" in notes


def test_categories_that_differ_in_case_are_pointed_out():
    notes = read_table(file("town,kind\nRome,a\nrome,b\nRome,b\n"), "kind", header=True).notes
    assert any("differ in case or spacing in: “town”" in note for note in notes)


@pytest.mark.parametrize(
    "title", ["Exported by,Anna\n\n", "Exported by,Anna,\n,,\n", "# made by x, y, z\n"]
)
@pytest.mark.parametrize("values", [("red", "big"), (1.5, 2.5)])
def test_a_title_as_wide_as_the_table(title, values):
    rows = "".join(f"{values[i % 2]},{values[i // 2 % 2]},{'ab'[i % 2]}\n" for i in range(40))
    data = read_table(file(f"{title}colour,size,kind\n{rows}"), "kind")
    assert (list(data.X), len(data.y)) == (["colour", "size"], 40)


def test_identifiers_repeats_and_strays_are_all_noted(people):
    table = people.assign(customer_id=np.arange(600) * 7, name=[f"n{i}" for i in range(600)])
    table = table.astype({"height": object})[["customer_id", "name", "town", *people]]
    table.loc[3, "height"] = "about 2"
    data = read_table(file(csv(table)), "größe")
    assert list(data.X) == ["town", "height", "income", "town (2)"]
    assert np.isnan(data.X["height"][3])
    for expected in ("“customer_id”, “name”", "repeated column names “town”", "“about 2”"):
        assert any(expected in note for note in data.notes)
    assert list(read_table(file(csv(table)), "größe", features=["customer_id"]).X) == [
        "customer_id"
    ]


def test_a_few_numbers_and_a_word_are_categories():
    rows = "".join(f"{'more' if i % 20 == 19 else i % 3},{i % 2}\n" for i in range(60))
    assert read_table(file("doors,kind\n" + rows), "kind").encoder.categories == {
        "doors": ("0", "1", "2", "more")
    }


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y/%m/%d %H:%M"]
)
def test_dates_are_read_as_dates(form):
    days = pd.date_range("2021-01-01", periods=40, freq="11D")
    table = pd.DataFrame({"day": days.strftime(form), "kind": [0, 1] * 20})
    assert read_table(file(csv(table)), "kind").X["day"].tolist() == days.tolist()


def test_ambiguous_numbers_and_dates_ask_and_take_an_answer():
    numbers, dates = "x;kind\n1,234;a\n987;b\n", "x,kind\n01/02/2024,a\n03/04/2024,b\n"
    with pytest.raises(InputError, match=r"“1,234”.*ambiguous.*decimal"):
        read_table(file(numbers), "kind")
    with pytest.raises(InputError, match=r"“01/02/2024”.*ambiguous"):
        read_table(file(dates), "kind")
    assert [read_table(file(numbers), "kind", decimal=m).X["x"][0] for m in ",."] == [1.234, 1234]
    assert [
        read_table(file(dates), "kind", day_first=f).X["x"][0].month for f in (True, False)
    ] == [2, 1]


@pytest.mark.parametrize("separator", ";\t|")
def test_other_columns_settle_an_ambiguous_one(separator):
    data = read_table(file("x;z;kind\n1.234;0,5;a\n987;1,25;b\n".replace(";", separator)), "kind")
    assert data.X["x"].tolist() == [1234, 987]
    with pytest.raises(InputError, match="ambiguous"):
        read_rows(file("x,z\n2.789,1\n802,2\n"), data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b,kind\n", "no rows"),
        ("kind\na\nb\n", "only the column"),
        ("x,kind\n1,a\n2,a\n", "only one class"),
        ("x,price\n" + "".join(f"{i % 3},{i * 1.37}\n" for i in range(50)), "continuous"),
        ("x,z,kind\n1,2,a\n3,4,b\n5,6\n7,8,a\n", "Line 4 has 2 cells"),
        (bytes(range(1, 256)) * 9, "not a table"),
        (gzip.compress(b"x,kind\n" * 99, mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04broken", "cannot be read"),
        (b"PAR1\0broken", "cannot be read"),
    ],
)
def test_unusable_files_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(file(content), "price" if cause == "continuous" else "kind")


def test_the_target_is_found_by_name_or_listed(people):
    assert read_table(file("Class,x\na,1\nb,2\n")).y.name == "Class"
    with pytest.raises(InputError, match='target="kind"'):  # beside an x, y is a coordinate
        read_table(file("x,y,kind\n1,2,a\n3,4,b\n"))
    with pytest.raises(InputError, match="“height”, “income”"):
        read_table(file(csv(people)), target="weight")


def test_new_rows_may_change_case_but_not_turn_dates_into_numbers():
    data = read_table(file("day,x,kind\n2020-01-15,0.5,a\n2020-03-01,1.5,b\n"), "kind")
    assert read_rows(file("X,Day\n2.5,2021-01-01\n"), data)[0]["x"].tolist() == [2.5]
    with pytest.raises(InputError, match="dates in one table"):
        read_rows(file("x,day\n2.5,43845\n"), data)


def test_new_rows_are_typed_like_the_training_table():
    data = read_table(file("code,x,kind\n1,0.5,a\n2,1.5,b\nx,2.5,a\nz,3.5,b\n"), "kind")
    rows, notes = read_rows(file("x;code;extra\n2,5;2;u\nNA;9;v\n"), data)
    np.testing.assert_array_equal(data.encoder.transform(rows), [[1, 2.5], [np.nan, np.nan]])
    assert any("new categories count as missing: “9”" in note for note in notes)
    with pytest.raises(InputError, match="lack the columns “code”"):
        read_rows(file("x,w\n1,2\n"), data)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("classes", [["São", "é"], ["ÉÈ", "€5"]])
def test_accents_survive_in_short_files(classes, encoding):
    content = "x,kind\n" + "".join(f"0.{i},{classes[i % 2]}\n" for i in range(9))
    assert read_table(file(content.encode(encoding)), "kind").classes.tolist() == classes


def test_copied_rows_can_be_dropped(people):
    copied = csv(pd.concat([people] * 3))
    assert read_table(file(copied), "größe").equal_rows == 1800 - len(people.drop_duplicates())
    dropped = read_table(file(copied), "größe", drop_equal_rows=True)
    assert dropped.digest == read_table(file(csv(people.drop_duplicates())), "größe").digest


PLAIN = [f"{i / 7},{i % 5},{i % 3},{'ab'[i % 2]}" for i in range(40)]
GAPPY = [",,,,a", ",2,,,b", *(f"{i},{row}" for i, row in enumerate(PLAIN))]
DOORS = ["more,more,a" if i % 10 == 0 else f"{i % 3},{i % 4},{'ab'[i % 2]}" for i in range(60)]
SPILT = [f"{'ab'[i % 2]},{i % 7},," if i != 5 else "b,too long,see,below" for i in range(60)]


@pytest.mark.parametrize(
    ("header", "target", "rows"),
    [
        (["p,q,r,s,kind"], "kind", GAPPY),
        ([], "column 5", GAPPY[1:]),
        (["doors,seats,kind"], "kind", DOORS),
        (["kind,size,,"], "kind", SPILT),
        (["a,b,c,kind"], "kind", ["<LOD,<LOD,<LOD,a", *PLAIN]),
        *(([], "column 4", [odd, *PLAIN]) for odd in ("oops,3,4,a", "9,3,4,rare", "?,3,4,rare")),
    ],
)
def test_an_odd_row_of_data_is_no_title_header_or_row_of_units(header, target, rows):
    assert len(read_table(file("\n".join(header + rows)), target).y) == len(rows)
