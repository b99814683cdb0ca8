"""Files that invite a wrong label, a shifted row or an ignored option."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mvbounds import InputError, read_table, read_votes
from tests.helpers import file, workbook

COUNT = 60
SIZE = np.random.default_rng(0).uniform(1, 9, COUNT).round(3)
TWO = np.arange(COUNT) % 2
TABLE = pd.DataFrame({"size": SIZE, "weight": SIZE[::-1], "kind": TWO})
CSV = TABLE.to_csv(index=False)
ARFF = "@attribute a numeric\n@attribute c {x,y}\n@data\n1,x\n2,y\n"


def read(content, *args, **options):
    return read_table(file(content), *args, **options)


def test_wekas_word_vectors_stay_sparse_and_point_to_their_class():
    words = "".join(f"@attribute w{i} numeric\n" for i in range(1, 3001))
    rows = "".join(f"{{{'0 pos,' * (i % 2)}{i + 1} 2,3000 {i % 3}}}\n" for i in range(COUNT))
    text = f"@relation r\n@attribute mood {{neg,pos}}\n{words}@data\n{rows}"
    with pytest.raises(InputError, match='target="mood"'):
        read(text)
    data = read(text, "mood")
    assert sparse.issparse(data.X)
    assert (data.X.shape, data.X[4, 4], data.X[4, 2999]) == ((COUNT, 3000), 2, 1)
    assert data.y.tolist() == ["neg", "pos"] * 30


@pytest.mark.parametrize("order", [["size", "weight", "kind"], ["weight", "size", "kind"]])
def test_joined_files_are_refused_at_the_second_header(order):
    with pytest.raises(InputError, match="header stands again on line 62"):
        read(CSV + TABLE[order].to_csv(index=False))


def test_a_short_header_shifts_no_names_in_silence():
    with pytest.raises(InputError, match="header has 2 names, but the rows have 3 cells"):
        read("a,b\n" + TABLE[["kind", "size", "kind"]].to_csv(index=False, header=False), "kind")
    assert "read as row names" in read(TABLE.to_csv(index_label=False), "kind").notes[0]


@pytest.mark.parametrize("footer", [["Total"], ["Total customers"], ["Total", "Average"]])
@pytest.mark.parametrize("as_text", [False, True])
def test_totals_are_no_class(footer, as_text):
    rows = [["id", "size", "kind"], *([f"k{i}", SIZE[i], i % 2] for i in range(COUNT))]
    rows += [[word, 300, 30] for word in footer]
    data = read(
        "\n".join(",".join(map(str, r)) for r in rows) if as_text else workbook(data=rows), "kind"
    )
    assert (data.y.tolist(), data.feature_names) == (TWO.tolist(), ["size"])
    assert any(footer[0] in note for note in data.notes)


def test_one_stray_date_does_not_set_the_order_of_many():
    rows = "".join(f"{1 + i % 12}/{1 + i % 11}/2020,{i % 2}\n" for i in range(COUNT))
    with pytest.raises(InputError, match="Set the date order"):
        read(f"day,kind\n{rows}01/13/2024,1\n", "kind")
    notes = read(f"day,kind\n{rows}01/13/2024,1\n01/14/2024,1\n", "kind").notes
    assert "Took the order month, day, year in: “day”." in notes


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1 1:0,5 2:1,5\n-1 1:2,1 2:3,5\n" * 9, "line 1 .* decimal comma"),
        ("18 3 2\n" + "1 1:0.5 2:1\n-1 1:2 3:1\n" * 9, "line 1 of the LIBSVM"),
        ("a,b 1:0.5 2:1\nb 1:2 3:1\n" * 9, "several labels"),
        ("-1,2 1:0.5 2:1\n1 1:2 3:1\n" * 9, "several labels"),
        ("<html><table>\n" + "<tr><td>1</td> <td>x</td></tr>\n" * 9, "is HTML or XML"),
        (TABLE.to_json(orient="records", lines=True), "is JSON"),
    ],
)
def test_other_formats_are_never_taken_for_a_plain_table(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


def test_a_table_that_ends_in_times_is_no_libsvm():
    rows = "".join(f"{'pq'[i % 2]} 08:{i:02} 17:{i % 5:02}\n" for i in range(COUNT))
    assert read("kind start end\n" + rows, "kind").classes.tolist() == ["p", "q"]


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (CSV, {"sheet": "Data"}),
        (workbook(data=TABLE), {"separator": ";"}),
        (TABLE.to_parquet(), {"header": False}),
        (ARFF, {"separator": ";"}),
        ("1 1:2\n0 1:3\n", {"decimal": ","}),
    ],
    ids=["csv", "xlsx", "parquet", "arff", "libsvm"],
)
@pytest.mark.parametrize("reader", [read_table, read_votes])
def test_an_option_that_cannot_apply_is_refused(reader, content, option):
    with pytest.raises(InputError, match=f"“{next(iter(option))}” cannot apply"):
        reader(file(content), **option)


def test_missing_labels_may_be_numbers_and_features_one_name():
    data = read(CSV + "1.5,2.5,-9\n", "kind", missing_labels=[-9], features="size")
    assert (data.y.tolist(), data.feature_names) == (TWO.tolist(), ["size"])


def test_equal_rows_of_a_wide_table_are_judged_by_all_columns():
    wide = (
        pd.DataFrame(np.zeros((4, 150))).add_prefix("x").assign(x149=[1, 2, 3, 3], y=[0, 0, 1, 1])
    )
    assert read(wide.to_csv(index=False)).equal_rows == 1
    assert read(wide.assign(x0=[1, 2, 3, 4]).to_csv(index=False)).equal_rows == 0


@pytest.mark.parametrize("text", [ARFF, "1 1:2\n0 1:3\n"])
def test_a_format_that_declares_its_label_needs_no_target_and_arff_no_relation_line(text):
    assert len(read(text).classes) == 2
