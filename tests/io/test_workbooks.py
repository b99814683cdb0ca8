"""Excel and Parquet files as people have them."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest

from mvbounds import InputError, read_rows, read_table
from mvbounds.exports.predictions import predictions_file
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.theory.votes.decision_rule import MAJORITY
from tests import helpers
from tests.helpers import INPUTS

TABLE = [["name", "size", "label"], *([f"n {i % 3}", i + 0.5, i % 2] for i in range(12))]
both_formats = pytest.mark.parametrize("suffix", ["xlsx", "xls"])


def workbook(*options, **sheets):
    return helpers.file(helpers.workbook(*options, **sheets))


def predicted(source, data):
    def decide(rows):
        return MAJORITY.decide(np.tile([0.25, 0.75], (len(rows), 1)))

    return predictions_file(source, ColumnLayout.of(data), data.classes, MAJORITY, decide).content


def values(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).active.values)


def has_note(data, text):
    return any(text in note for note in data.notes)


def test_a_strict_workbook_with_dates_from_1904_durations_and_times():
    data = read_table(INPUTS / "strict.xlsx")
    assert data.X.shape == (40, 3)
    assert data.X["d"][0] == pd.Timestamp("2020-01-01")
    assert data.X["dur"].tolist() == [1.5 * i for i in range(40)]
    assert data.X["t"].tolist() == pytest.approx([i % 24 + i / 60 for i in range(40)])
    assert has_note(data, "Read times as hours in: “dur”, “t”")
    rows = values(predicted(INPUTS / "strict.xlsx", data))
    assert rows[2][2:] == (datetime.time(1, 1), "q", "q", 0.75)


def test_a_hidden_sheet_is_read_only_on_request():
    data = read_table(INPUTS / "hidden.xls")
    assert list(data.X) == ["a", "t"] and has_note(data, "Read the sheet “Data”")
    assert data.X["t"].tolist() == pytest.approx([i % 24 + i / 60 for i in range(40)])
    hidden = read_table(INPUTS / "hidden.xls", sheet="old")
    assert list(hidden.X) == ["stale", "t"] and has_note(hidden, "hidden sheet “old”")


def test_formatted_empty_cells_do_not_count_towards_the_limits(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_PROFILE", "hosted")
    data = read_table(INPUTS / "formatted_empty.xlsx")
    assert data.X.shape == (40, 2) and not has_note(data, "empty columns")
    book, out = openpyxl.load_workbook(workbook(data=TABLE)), io.BytesIO()
    book.active["XFD1048576"].number_format = "0.0"
    book.save(out)
    data = read_table(io.BytesIO(out.getvalue()))
    assert [len(row) for row in values(predicted(io.BytesIO(out.getvalue()), data))] == [5] * 13


@both_formats
def test_a_merge_fills_its_own_rows_only(suffix):
    rows = [TABLE[0], [], ["a", 1, 0], [None, 2, 1], [None, 3, 0], ["b", 4, 1], ["b", 5, 1]]
    data = read_table(workbook(suffix, [(2, 3, 0)], data=rows))
    assert data.X["name"].astype(object).fillna("").tolist() == ["a", "a", "", "b", "b"]


def test_a_label_of_formulas_without_values_is_refused():
    with pytest.raises(InputError, match='target="outcome_flag"'):  # not the column before it
        read_table(INPUTS / "formula.xlsx")
    with pytest.raises(InputError, match="“outcome_flag” holds formulas saved without their val"):
        read_table(INPUTS / "formula.xlsx", "outcome_flag")


def test_other_formulas_without_values_are_named():
    data = read_table(INPUTS / "formula.xlsx", target="rooms")
    assert list(data.X) == ["a"] and has_note(data, "without their values as missing in: “outc")
    with pytest.raises(InputError, match="“data” holds formulas saved without"):
        read_table(workbook(data=[["a", "b"], ["=1", "=2"]]))
    assert len(read_table(workbook(data=[*TABLE, ["Total", "=1", "=2"]])).y) == 12


def test_a_formula_whose_value_is_empty_text_is_saved():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(workbook(data=[*TABLE, ["n 1", 3, '=""']])) as old,
        zipfile.ZipFile(out, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'r="C14"', b'r="C14" t="str"'))
    assert len(read_table(io.BytesIO(out.getvalue())).y) == 12


@both_formats
@pytest.mark.parametrize(
    "footer", [[["Total", 72, 6]], [[], ["Source: our survey"]], [["Sum", 72, 6], [], ["By us"]]]
)
def test_a_footer_is_no_row_and_gets_no_prediction(suffix, footer):
    data = read_table(workbook(suffix, data=TABLE + footer))
    assert data.y.tolist() == [0, 1] * 6 and has_note(data, "below the table")
    rows = values(predicted(workbook(suffix, data=TABLE + footer), data))
    assert [row[3] for row in rows] == ["prediction", *[1] * 12, *[None] * len(footer)]
    assert rows[-1][0] == footer[-1][0]


def test_rows_that_resemble_a_footer_are_kept():
    data = read_table(workbook(data=[*TABLE, ["Total", 1, 0], ["n 1", 2, 0], ["Total", 2, 1]]))
    assert len(data.y) == 15
    assert len(read_rows(workbook(data=[*TABLE, ["n 2"]]), like=data)[0]) == 13


@both_formats
def test_a_cover_sheet_is_passed_over(suffix):
    cover = [["Title", "Survey"], ["Author", "Sales"], ["Version", 3], ["Status", "final"]]
    data = read_table(workbook(suffix, about=cover, data=TABLE))
    assert len(data.y) == 12 and has_note(data, "Read the sheet “data”")
    assert len(read_table(workbook(suffix, few=TABLE[:5], data=TABLE)).y) == 4
    assert len(read_rows(workbook(suffix, new=TABLE[:2], data=TABLE), like=data)[0]) == 1


def test_int96_dates_reach_the_year_9999():
    data = read_table(INPUTS / "int96.parquet")
    assert data.X["c"][:2].tolist() == [pd.Timestamp("9999-12-31"), pd.Timestamp("2020-01-02")]
    written = pq.read_table(io.BytesIO(predicted(INPUTS / "int96.parquet", data)))
    assert written["c"][0].as_py() == datetime.datetime(9999, 12, 31)


def test_a_parquet_index_is_not_guessed_as_the_label():
    with pytest.raises(InputError, match='target="species"'):
        read_table(INPUTS / "named_index.parquet")
    assert read_table(INPUTS / "named_index.parquet", target="site").y.name == "site"


def test_only_an_encrypted_file_gets_advice_on_passwords():
    old = workbook("xls", data=TABLE).getvalue()
    wrapped = old.replace("Workbook".encode("utf-16-le"), "Whatever".encode("utf-16-le"))
    # The record after the first becomes FILEPASS, which marks an encrypted .xls.
    locked = old.replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x00\x00")
    for content in (locked, wrapped + "EncryptedPackage".encode("utf-16-le").ljust(512, b"\0")):
        with pytest.raises(InputError, match=r"encrypted.*password"):
            read_table(io.BytesIO(content))
    for name in ("merged.xlsx", "hidden.xls", "int96.parquet"):
        with pytest.raises(InputError, match="cannot be read") as refusal:
            read_table(io.BytesIO((INPUTS / name).read_bytes()[:900]))
        assert "password" not in str(refusal.value)
