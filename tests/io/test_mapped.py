"""A large plain file is read in place. That must never change what it reads as."""

import pandas as pd
import pytest

from mvbounds import read_table
from mvbounds.io.formats import content as source
from tests.data.test_delimited import SAVED_AS, csv
from tests.helpers import file

FORMS = SAVED_AS | {
    "clean": csv,
    "end-of-file mark": lambda t: csv(t) + "\x1a",
    "padded with NUL": lambda t: csv(t).replace("\n", "\0\n"),
    "libsvm": lambda _: "".join(f"{i % 2} 1:{i / 8} 3:{i % 5}\n" for i in range(40)),
    "arff": lambda _: "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1.5,a\n2.5,b\n",
    "parquet": lambda t: t.to_parquet(),
}


@pytest.fixture(autouse=True)
def every_file_is_large(monkeypatch):
    monkeypatch.setattr(source, "_WORTH_MAPPING", 1)


@pytest.mark.parametrize("form", FORMS)
def test_a_path_reads_like_its_bytes(people, form, tmp_path):
    ascii_only = people.rename(columns={"größe": "size"}).replace(r"[^ -~]", "x", regex=True)
    (path := tmp_path / "table").write_bytes(content := file(FORMS[form](ascii_only)).read())
    mapped, copied = read_table(path), read_table(file(content))
    pd.testing.assert_frame_equal(mapped.X.join(mapped.y), copied.X.join(copied.y))
    assert mapped.notes == copied.notes


@pytest.mark.parametrize(
    ("content", "is_mapped"),
    [(b"x,y\n1,a\n", True), (b"x,y\r\n1,a\r\n", False), ("x,y\n1,é\n".encode(), False)],
)
def test_only_text_that_needs_no_conversion_is_mapped(content, is_mapped, tmp_path):
    (path := tmp_path / "table").write_bytes(content)
    assert (source.map_plain_text(path) is not None) == is_mapped
