"""Zip files, Stata's files, and those of programs whose formats are only named."""

import io
import zipfile

import pandas as pd
import pytest

from mvbounds import InputError, LimitError, read_rows, read_table, read_votes
from tests.helpers import file

TEXT = "size,label\n1.5,a\n2.5,b\n0.5,a\n"
SURVEY = pd.DataFrame(
    {
        "age": [31, 45, 52, 45],
        "pay": [1.5, None, 2.25, 3.0],
        "town": ["Köln", "Rome", "Köln", ""],
        "renews": pd.Categorical(["yes", "no", "no", "yes"], ["yes", "no"]),
    }
)


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file(out.getvalue())


def stata(table, **options):
    table.to_stata(out := io.BytesIO(), write_index=False, **options)
    return out.getvalue()


@pytest.mark.parametrize("beside", [[], ["__MACOSX/._train.csv", "README.txt", ".DS_Store", "d/"]])
def test_the_one_table_in_a_zip_file_is_read(beside):
    data = read_table(zipped({"d/train.csv": TEXT} | dict.fromkeys(beside, "")))
    assert (data.X["size"].tolist(), data.y.tolist()) == ([1.5, 2.5, 0.5], ["a", "b", "a"])
    assert "Read “d/train.csv” from the zip file." in data.notes


def test_a_zip_file_may_hold_a_workbook_or_votes():
    pd.read_csv(file(TEXT)).to_excel(book := io.BytesIO(), index=False)
    assert read_table(zipped({"t.xlsx": book.getvalue()})).X["size"].tolist() == [1.5, 2.5, 0.5]
    assert read_votes(zipped({"v.csv": "label,net\na,a\nb,a\n"})).labels.tolist() == ["a", "b"]


def test_no_table_is_picked_from_several():
    with pytest.raises(InputError, match=r"several files: “train.csv”, “test.csv”. Unpack"):
        read_table(zipped({"train.csv": TEXT, "test.csv": TEXT}))
    with pytest.raises(InputError, match="cut short"):
        read_table(file(zipped({"train.csv": TEXT}).getvalue()[:-30]))


@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_stata_gives_values_gaps_and_labels(version):
    data = read_table(file(stata(SURVEY, version=version)), "renews")
    assert data.y.tolist() == ["yes", "no", "no", "yes"]
    assert data.X[["age", "pay"]].fillna(-1).to_numpy().T.tolist() == [
        [31, 45, 52, 45],
        [1.5, -1, 2.25, 3],
    ]
    assert data.X["town"].dropna().tolist() == ["Köln", "Rome", "Köln"]
    assert any("“Köln”" in note for note in data.notes) == (version < 118)


def test_an_old_stata_file_takes_an_encoding_and_keeps_it():
    content = stata(SURVEY.assign(renews=["да".encode("cp1251").decode("latin-1"), "no"] * 2))
    data = read_table(file(content), "renews", encoding="cp1251")
    assert data.classes.tolist() == ["no", "да"]
    assert not any("not Unicode" in note for note in data.notes)
    assert read_rows(file(content), data)[0].equals(data.X)


def test_what_a_small_file_unpacks_to_is_measured(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_FILE_MIB", "1")
    long = pd.DataFrame({"text": ["x" * 30_000] * 50, "label": [0, 1] * 25})
    for source in (zipped({"t.csv": long.to_csv()}), file(stata(long, version=118))):
        assert len(source.getvalue()) < 50_000
        with pytest.raises(LimitError):
            read_table(source)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS 64-bit".ljust(200, b"\0"), "an SPSS file.*CSV"),
        (b"$FL3@(#) IBM SPSS STATISTICS".ljust(200, b"\0"), "an SPSS file"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c"), "a SAS file.*CSV"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "a SAS file"),
    ],
)
def test_spss_and_sas_are_named(content, said):
    with pytest.raises(InputError, match=said):
        read_table(file(content))


def test_opendocument_is_named():
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", "<office:document-content/>")
    with pytest.raises(InputError, match=r"OpenDocument.*\.xlsx or CSV"):
        read_table(file(out.getvalue()))


def test_a_table_about_licences_is_not_taken_for_the_zip_files_licence():
    members = {"licenses.csv": TEXT, "LICENSE.txt": "MIT", "Thumbs.db": "x"}
    assert read_table(zipped(members)).y.tolist() == ["a", "b", "a"]


@pytest.mark.parametrize("header", ["size,label", '"size","label"'])
def test_joined_files_are_told_even_if_each_has_a_byte_order_mark(header):
    with pytest.raises(InputError, match="header stands again on line 5"):
        read_table(file(TEXT.replace("size,label", header).encode("utf-8-sig") * 2))
