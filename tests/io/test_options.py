"""What the user sets is never overruled, in the first file or in later rows."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from mvbounds import InputError, read_rows, read_table, run
from tests.helpers import file

DAYS = [f"{i % 11 + 2:02}/01/2024" for i in range(30)]
JANUARY = [datetime(2024, 1, i % 11 + 2) for i in range(30)]
THOUSANDS = [f"{i % 4 + 1}.250" for i in range(30)]


def table(cells, top=""):
    return file(top + "x;kind\n" + "".join(f"{c};{'ab'[i % 2]}\n" for i, c in enumerate(cells)))


@pytest.mark.parametrize(
    ("mark", "stray", "first"), [(",", "1.5", 1250), (".", "1,5", 1.25), (".", "1.000,5", 1.25)]
)
def test_one_stray_number_rescales_no_other(mark, stray, first):
    data = read_table(table([*THOUSANDS, stray]), "kind", decimal=mark)
    assert data.X["x"][0] == first
    assert data.X["x"].isna().tolist() == [False] * 30 + [True]
    assert f"“{stray}” on line 32" in " ".join(data.notes)


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        (["01/02/2024", "01/13/2024"], {"day_first": True}),
        (["01/02/2024 3:30 PM", "13/01/2024 3:30 PM"], {"day_first": False}),
        (["1", "2.5"], {"decimal": ","}),
        (["1", "2,5"], {"decimal": "."}),
    ],
)
def test_many_cells_against_an_option_are_refused(cells, option):
    with pytest.raises(InputError, match=f"“{cells[1]}” on line 3 .*{next(iter(option))}"):
        read_table(table(cells * 5), "kind", **option)


def test_the_line_counts_titles_gaps_and_breaks_in_cells():
    text = 'sep=;\nTitle\nx;note;kind\n1;"u\nv";a\n\n;;\n2;w;b\n3.5;w;a\n'
    with pytest.raises(InputError, match=r"“3\.5” on line 9 "):
        read_table(file(text), "kind", decimal=",")


def test_a_workbook_keeps_its_numbers_and_names_its_rows(tmp_path):
    cells = {"x": [1.234, "2,5", 1.234e-05, "1.250"], "day": ["01/13/2024"] * 4, "kind": [0, 1] * 2}
    pd.DataFrame(cells).to_excel(path := tmp_path / "book.xlsx", index=False, startrow=2)
    assert read_table(path, "kind", decimal=",").X["x"].tolist() == [1.234, 2.5, 1.234e-05, 1250]
    with pytest.raises(InputError, match="on row 4 "):
        read_table(path, "kind", day_first=True)


@pytest.mark.parametrize(
    ("cells", "stray", "option", "first"),
    [
        (DAYS, "01/13/2024", {"day_first": True}, JANUARY[0]),
        (THOUSANDS, "1.5", {"decimal": ","}, 1250),
    ],
)
def test_an_option_holds_for_later_rows(cells, stray, option, first):
    data = read_table(table(cells), "kind", **option)
    rows, notes = read_rows(table([*cells, stray]), data)
    assert rows["x"][0] == first
    assert f"“{stray}” on line 32" in " ".join(notes)
    with pytest.raises(InputError, match=f"“{stray}” on line 2 "):
        read_rows(table([stray]), data)
    model = run(data, 3, groups=False).model()
    typed, [finding] = model.prepared(pd.DataFrame({"x": [*cells, stray]}))
    assert (finding.kind, finding.consequence) == ("unread cells", "repaired")
    assert f"“{stray}” on row 31" in finding.warning
    np.testing.assert_array_equal(typed, [*data.matrix, [np.nan]])
    with pytest.raises(InputError, match=f"“{stray}” on row 1 "):
        model.predict(pd.DataFrame({"x": [stray]}))


def test_a_later_option_comes_before_an_earlier_one():
    data = read_table(table(DAYS), "kind", day_first=True)
    assert read_rows(table(DAYS), data, day_first=False)[0]["x"][0] == datetime(2024, 2, 1)


def test_an_order_that_training_showed_yields_to_a_whole_file_but_not_to_a_stray():
    data = read_table(table([*DAYS, "13/01/2024"]), "kind")
    assert read_rows(table([*DAYS, "01/13/2024"]), data)[0]["x"].tolist() == [*JANUARY, pd.NaT]
    rows, notes = read_rows(table(["01/02/2024", "01/13/2024", "01/14/2024"]), data)
    assert rows["x"].dt.day.tolist() == [2, 13, 14]
    assert "Unlike in training" in " ".join(notes)


def test_header_separator_and_encoding_hold():
    numbers = "1,2,3\n" + "4,5,0\n2,7,1\n" * 5
    assert list(read_table(file(numbers), "3", header=True).X) == ["1", "2"]
    assert len(read_table(table([1, 2, 3]), "column 2", header=False).y) == 4
    both = "sep=;\nx;y,kind\n1;2,a\n3;4,b\n"
    assert list(read_table(file(both), "kind", separator=",").X) == ["x;y"]
    times = file("a\t12:30\nb\t13:45\n" * 5)
    assert read_table(times, "column 1", separator="\t").X.iloc[0, 0] == 12.5
    accents = "x,kind\n1,a\n2,é\n"
    assert read_table(file(accents.encode()), "kind", encoding="cp1252").classes[1] == "Ã©"
    with pytest.raises(InputError, match="line 3 has the byte 0xe9"):
        read_table(file(accents.encode("cp1252")), "kind", encoding="utf-8")
