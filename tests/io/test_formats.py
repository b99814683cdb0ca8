"""Round trips: each format's own writer, then our reader."""

import bz2
import io

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.datasets import dump_svmlight_file

from mvbounds import InputError, load_dataset, read_table
from mvbounds.datasets.catalog import DATASETS
from mvbounds.datasets.checked import checked
from tests.helpers import file, workbook

words = st.text("abXé中 ,;'\"_%", min_size=1, max_size=5).map(lambda word: f"k{word}z")
numbers = st.floats(-1e6, 1e6, allow_subnormal=False).map(lambda value: round(value, 4))


@st.composite
def tables(draw):
    rows = draw(st.integers(4, 18))
    classes = draw(st.lists(words, min_size=2, max_size=3, unique=True))

    def column(values):
        return draw(st.lists(values, min_size=rows, max_size=rows))

    return pd.DataFrame(
        {
            "size": [0.25, *column(numbers | st.just(np.nan))[1:]],
            "count": map(float, column(st.integers(-5000, 5000))),
            "colour": column(words),
            "kind": [classes[i % len(classes)] for i in range(rows)],
        }
    )


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def as_arff(table):
    kinds = [(n, sorted(set(c)) if c.dtype == "str" else "NUMERIC") for n, c in table.items()]
    return arff.dumps({"relation": "r", "attributes": kinds, "data": table.to_numpy().tolist()})


WRITERS = {
    "csv": lambda t: t.to_csv(index=False),
    "european csv": lambda t: t.to_csv(index=False, sep=";", decimal=",").encode("utf-16"),
    "tsv": lambda t: t.to_csv(index=False, sep="\t"),
    "xlsx": lambda t: workbook(data=t),
    "xls": lambda t: workbook("xls", data=t),
    "parquet": lambda t: t.to_parquet(),
    "arff": as_arff,
}


@pytest.mark.slow
@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=15)
@given(table=tables())
def test_round_trip(form, table):
    data = read_table(file(WRITERS[form](table)), "kind")
    pd.testing.assert_frame_equal(data.X.astype({"colour": "str"}), table.iloc[:, :-1])
    assert data.y.tolist() == table["kind"].tolist()


@given(
    st.lists(st.lists(numbers | st.just(0.0), min_size=3, max_size=3), min_size=2, max_size=9),
    st.booleans(),
)
def test_libsvm_round_trip(rows, zero_based):
    X, y = np.array([[1.0, 2, 3], *rows]), np.resize([-1, 1], len(rows) + 1)
    content = saved(lambda buffer: dump_svmlight_file(X, y, buffer, zero_based=zero_based))
    data = read_table(file(bz2.compress(content)))
    np.testing.assert_allclose(data.X, X)
    assert data.y.tolist() == y.tolist()


def test_sparse_arff_with_dates_and_declared_classes():
    data = read_table(
        file(
            "% about\n@RELATION r\n@attribute 'a b' integer\n@attribute d date \"yyyy-MM-dd\"\n"
            "@attribute class "
            "{NA,None}\n@DATA\n{0 1.5,1 2020-01-02}\n{1 2021-03-04,2 None}\n{1 ?,2 ?}\n"
        )
    )
    assert (data.X["a b"].tolist(), data.y.tolist()) == ([1.5, 0], ["NA", "None"])
    assert data.X["d"].dt.year.tolist() == [2020, 2021]


def test_broken_arff_names_the_line():
    with pytest.raises(InputError, match="line 6"):
        read_table(
            file("@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n1,a\n2,100%s\n")
        )


def test_workbook_with_a_cover_a_title_and_several_sheets(people):
    def write(buffer):
        with pd.ExcelWriter(buffer) as book:
            pd.DataFrame([["Read me"]]).to_excel(
                book, sheet_name="cover", index=False, header=False
            )
            people.to_excel(book, sheet_name="all", startrow=3, startcol=2)
            book.sheets["all"]["A1"] = "Survey"
            people.head(50).to_excel(book, sheet_name="some", index=False)

    content = saved(write)
    assert (
        read_table(file(content), "größe").digest
        == read_table(file(people.to_csv()), "größe").digest
    )
    assert len(read_table(file(content), "größe", sheet="some").y) == 50
    with pytest.raises(InputError, match="“cover”, “all”, “some”"):
        read_table(file(content), "größe", sheet="none")


def test_parquet_types_keep_their_meaning():
    table = pd.DataFrame(
        {
            "flag": [True, False, True],
            "lists": [[1], [2], [3]],
            "group": pd.Categorical(["u", "v", "u"]),
            "count": pd.array([1, None, 3], "Int64"),
            "label": pd.array([10, 2, None], "Int64"),
        },
        index=[7, 3, 5],
    )
    data = read_table(file(table.to_parquet()))
    assert (list(data.X), data.classes.tolist()) == (["flag", "group", "count"], [2, 10])
    np.testing.assert_array_equal(data.matrix, [[1, 0, 1], [0, 1, np.nan]])


SHAPES = {
    "pendigits": (10_992, 16, 10),
    "letter": (20_000, 16, 26),
    "satimage": (6435, 36, 6),
    "shuttle": (58_000, 9, 7),
    "adult": (32_561, 13, 2),
    "magic": (19_020, 10, 2),
    "spambase": (4597, 57, 2),
    "mushroom": (5644, 22, 2),
    "digits": (1797, 64, 10),
    "breast_cancer": (569, 30, 2),
    "moons": (5000, 2, 2),
    "twonorm": (5000, 20, 2),
    "patients": (24_000, 4, 2),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", DATASETS)
def test_bundled_sets_are_whole_and_read_the_same_from_a_file(name):
    data = load_dataset(name)
    assert (*data.X.shape, len(data.classes)) == SHAPES[name]
    found = [(f.kind, f.column, f.consequence) for f in checked(data).findings]
    assert found == [("key", "patient_id", "repaired")] * (name == "patients")
    assert DATASETS[name].generate or checked(data) is data  # which keeps the paper's protocol
    text = data.X.join(data.y).to_csv(index=False)
    assert read_table(file(text), data.y.name).digest == data.digest


def test_label_noise_flips_that_share_of_labels():
    clean, noisy = (load_dataset("twonorm", rows=20_000, noise=noise) for noise in (0, 0.3))
    assert (clean.y != noisy.y).mean() == pytest.approx(0.3, abs=0.01)


def test_a_workbook_number_is_never_a_thousands_mark():
    content = workbook(data=[["x", "text", "kind"], [1.234, "0,5", "a"], [2.5, "1,25", "b"]])
    assert read_table(file(content), "kind").X.to_numpy().tolist() == [[1.234, 0.5], [2.5, 1.25]]
