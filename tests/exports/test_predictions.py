import datetime
import io
import re
import tempfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mvbounds import LimitError
from mvbounds.exports.predictions import predictions_file
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.workbook_writing import write_workbook
from mvbounds.io.tables import read_table
from mvbounds.theory.votes.decision_rule import MAJORITY
from tests.helpers import Text, workbook
from tests.io.test_other_programs import stata, zipped

LAYOUT = ColumnLayout(("size",), ("number",))


def predicted(content, classes=("low", "high")):
    """A vote that says "high", by three quarters, where the size is above 5."""

    def decide(rows):
        return MAJORITY.decide(np.where((rows[["size"]] > 5).to_numpy(), [0.25, 0.75], [1.0, 0.0]))

    return predictions_file(io.BytesIO(content), LAYOUT, classes, MAJORITY, decide)


@pytest.mark.parametrize(
    "lines",
    [
        [
            ("Kunden März", ""),
            ("", ""),
            ("ref;Name; Size", ";prediction;vote_share"),
            ('007;"Zoë";-1,50', ";low;1,0"),
            (";;", ""),
            ("", ""),
            ('008;"two\nlines";9,5', ";high;0,75"),
            ("009; - ;2", ";low;1,0"),
            ("End of list", ""),
        ],
        [
            ("id,size", ",prediction,vote_share"),
            ("01,7", ",high,0.75"),
            (",", ""),
            ("02,1", ",low,1.0"),
        ],
        [("size", ",prediction,vote_share"), ("7", ",high,0.75"), ("", ""), ("1", ",low,1.0")],
        [
            ("size\tprediction", "\tprediction (2)\tvote_share"),
            ("7\tx", "\thigh\t0.75"),
            ("1\t", "\tlow\t1.0"),
        ],
    ],
)
def test_each_line_comes_back_as_written(lines):
    file = predicted("".join(line + "\n" for line, _ in lines).encode("cp1252"))
    assert file.content == "".join(f"{a}{b}\r\n" for a, b in lines).encode("utf-8-sig")


def test_the_new_columns_stand_under_their_names_in_ragged_files():
    for text in (
        b"size,b\nx,7,1\ny,1,2\nz,1,3\nv,1,4\nw,1,5\n",
        b"size,b\n7,1\n1,2,,\n1,3\n1,4\n1,5\n",
    ):
        table = pd.read_csv(io.BytesIO(predicted(text).content), index_col=False)
        assert table[["size", "prediction"]].values.tolist() == [[7, "high"], *[[1, "low"]] * 4]


def test_text_never_becomes_a_formula():
    file = predicted(b"=who,size\n=1+1,7\n@me,-1\n", classes=["-low", "=high"])
    assert file.content.decode("utf-8-sig").split() == [
        "'=who,size,prediction,vote_share",
        "'=1+1,7,'=high,0.75",
        "'@me,-1,'-low,1.0",
    ]


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_a_workbook_comes_back_as_a_workbook(suffix):
    day = datetime.datetime(2024, 3, 1)
    rows = [["Leads"], [], ["ref", "size", "day"], ["007", 7, day], [], [], [Text("=1+1"), 1.5]]
    file = predicted(workbook(suffix, data=rows))
    page = openpyxl.load_workbook(io.BytesIO(file.content)).active
    assert [list(row[:3]) for row in page.values] == [[*row, *[None] * 3][:3] for row in rows]
    assert [cell.value for cell in page["D"]][2:] == ["prediction", "high", None, None, "low"]
    assert (file.suffix, page["A7"].data_type, page["E4"].value) == (".xlsx", "s", 0.75)
    assert page["C4"].number_format == "dd.mm.yyyy"


def test_parquet_and_arff_keep_their_blank_rows():
    file = predicted(pd.DataFrame({"id": ["a", None, "c"], "size": [7, None, 1]}).to_parquet())
    assert pd.read_parquet(io.BytesIO(file.content)).prediction.fillna("").tolist() == [
        "high",
        "",
        "low",
    ]
    head = b"@relation r\n@attribute size numeric\n@attribute b numeric\n@data\n"
    lines = predicted(head + b"7,1\n?,?\n1,2\n", classes=[0, 1]).content.split()
    assert lines[1:] == [b"7,1,1,0.75", b",,,", b"1,2,0,1"]


def test_a_total_row_neither_makes_an_id_a_feature_nor_passes_in_silence():
    rows = "".join(f"{10400 + 3 * i},{i % 9},{'ab'[i % 2]}\n" for i in range(60))
    content = f"Customer ID,size,kind\n{rows}Total,231,\n".encode()
    assert list(read_table(io.BytesIO(content), "kind").X) == ["size"]
    assert any("may be a total" in note for note in predicted(content).notes)


LONG_ID, FINE = 12345678901234567, 0.1 + 0.2


def test_a_workbook_comes_back_with_every_digit_and_touches_no_disk(monkeypatch):
    book = write_workbook(
        "S", [], [[(v, "General") for v in row] for row in (["id", "size"], [LONG_ID, FINE])]
    )

    def refuse(*args, **options):
        raise AssertionError("A temporary file was made.")

    monkeypatch.setattr(tempfile, "_mkstemp_inner", refuse)  # under every kind of temporary file
    with pytest.raises(AssertionError):
        openpyxl.Workbook().save(io.BytesIO())
    content = predicted(book).content
    cells = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert re.findall("<v>(.*?)</v>", cells)[:2] == ["12345678901234567", "0.30000000000000004"]
    assert list(openpyxl.load_workbook(io.BytesIO(content)).active.values) == [
        ("id", "size", "prediction", "vote_share"),
        (LONG_ID, FINE, "low", 1),
    ]


@pytest.mark.parametrize(
    "content",
    [
        f"id,size\n{LONG_ID},{FINE}\n,7\n".encode(),
        f"@attribute id numeric\n@attribute size numeric\n@data\n{LONG_ID},{FINE}\n?,7\n".encode(),
        zipped({"new.csv": f"id,size\n{LONG_ID},{FINE}\n,7\n"}).getvalue(),
        stata(pd.DataFrame({"id": [str(LONG_ID), ""], "size": [FINE, 7]})),
    ],
    ids=["CSV", "ARFF", "zip", "Stata"],
)
def test_text_comes_back_with_every_digit(content):
    lines = predicted(content).content.decode("utf-8-sig").splitlines()
    assert lines[1].startswith("12345678901234567,0.30000000000000004,low,")


def test_stata_numbers_come_back_as_stata_shows_them():
    table = pd.DataFrame({"id": [2.0**54 + 4, None], "size": np.float32([0.1, 7.5])})
    lines = predicted(stata(table)).content.decode("utf-8-sig").splitlines()
    assert lines[1:] == ["18014398509481988,0.1,low,1", ",7.5,high,0.75"]


def parquet(table, **options):
    pq.write_table(table, out := io.BytesIO(), **options)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_comes_back_as_it_was(encoding):
    table = pa.table(
        {"id": [LONG_ID, None], "size": [FINE, 7], "name": ["a", "b"], "tags": [["a"], []]}
    )
    content = parquet(table, use_dictionary=False, column_encoding={"name": encoding})
    assert pq.read_table(io.BytesIO(predicted(content).content)).select(range(4)) == table


CELL = "x" * 30_000
REPEATED = {
    "text": pa.array([CELL]),
    "long text": pa.array([CELL], pa.large_string()),
    "text view": pa.array([CELL], pa.string_view()),
    "category": pa.array([CELL]).dictionary_encode(),
    "bytes": pa.array([CELL.encode()]),
    "long bytes": pa.array([CELL.encode()], pa.large_binary()),
    "bytes of one length": pa.array([CELL.encode()], pa.binary(len(CELL))),
    "JSON": pa.array([CELL], pa.json_()),
    "list": pa.array([[CELL]]),
    "list of numbers": pa.array([[0] * 5_000]),
    "record": pa.array([{"a": 1, "b": CELL}]),
    "map": pa.array([[("a", CELL)]], pa.map_(pa.string(), pa.string())),
}


@pytest.mark.parametrize("kind", [*REPEATED, "shared prefix"])
def test_a_large_parquet_cell_is_measured_before_it_is_repeated(kind, monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_FILE_MIB", "1")
    monkeypatch.setenv("MVBOUNDS_MAX_CELLS", "100000")
    cells = pa.concat_arrays([REPEATED.get(kind, REPEATED["text"])] * 300)
    prefixed = {"use_dictionary": False, "column_encoding": {"cell": "DELTA_BYTE_ARRAY"}}
    content = parquet(
        pa.table({"size": range(300), "cell": cells}), **({} if kind in REPEATED else prefixed)
    )
    with pytest.raises(LimitError):
        predicted(content)
