import bz2
import io
import os
import subprocess
import sys
import zipfile
import zlib

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mvbounds
from mvbounds import limits
from tests.helpers import file

MIB = limits.MIB

# The address space may grow by 400 MiB from what the imports took, less than a file may unpack to.
CAPPED = """
import io, resource, sys, psutil, mvbounds
mvbounds.read_table(io.BytesIO(b"x,label\\n1,a\\n2,b\\n"))
cap = psutil.Process().memory_info().vms + 400 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        mvbounds.read_table(path)
    except mvbounds.LimitError as error:
        print(error)
"""


def gzip_bomb():
    return zlib.compress(b"0,1\n" * (4 * MIB), wbits=31) * 40


def workbook(fill):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    fill(book.active)
    book.save(buffer)
    return buffer


def workbook_bomb():
    buffer = workbook(lambda sheet: sheet.append([1, 2]))
    with (
        zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings2.xml", "w", force_zip64=True) as member,
    ):
        for _ in range(520):
            member.write(bytes(MIB))
    return buffer.getvalue()


def parquet_bomb():
    column = pa.DictionaryArray.from_arrays(pa.array([0] * 5000, pa.int32()), ["x" * (MIB // 2)])
    buffer = io.BytesIO()
    pq.write_table(pa.table({"a": column, "b": range(5000)}), buffer, store_schema=False)
    return buffer.getvalue()


def far_corner(sheet):
    sheet["A1"], sheet["XFD1048576"] = "a", "b"


BOMBS = {
    "gzip": (gzip_bomb, "FILE_MIB"),
    "bzip2": (lambda: bz2.compress(bytes(32 * MIB)) * 20, "FILE_MIB"),
    "workbook": (workbook_bomb, "FILE_MIB"),
    "far corner": (lambda: workbook(far_corner).getvalue(), "CELLS"),
    "parquet": (parquet_bomb, "FILE_MIB"),
    "libsvm": (lambda: b"1 1:1 99999999999:1\n-1 2:1\n", "CELLS"),
    "wide libsvm": (lambda: b"1 1:1 90000000:1\n-1 2:1\n", "COLUMNS"),
    "sparse arff that a string makes dense": (
        lambda: (
            b"@relation r\n@attribute s string\n"
            + b"".join(b"@attribute a%d numeric\n" % i for i in range(30_000))
            + b"@data\n"
            + b"{0 1}\n" * 30_000
        ),
        "CELLS",
    ),
    "endless line": (lambda: zlib.compress(b"," * (30 * MIB), wbits=31), "COLUMNS"),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on address space")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    for name, (make, _) in BOMBS.items():
        (tmp_path / name).write_bytes(make())
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *BOMBS],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"MVBOUNDS_MAX_FILE_MIB": "512"},
    )
    named = [line.rpartition("MVBOUNDS_MAX_")[2] for line in done.stdout.splitlines()]
    assert named == [f"{limit}." for _, limit in BOMBS.values()], done.stderr


def test_the_profile_and_the_variables_set_the_limits(monkeypatch):
    assert (limits.FILE_MIB.value, limits.CELLS.value) == (1024, 200_000_000)
    with pytest.raises(mvbounds.LimitError, match=r"5,000 voters.*MVBOUNDS_MAX_VOTERS"):
        mvbounds.run("moons", n_voters=5001)
    monkeypatch.setenv("MVBOUNDS_PROFILE", "hosted")
    many_classes = "x,kind\n" + "".join(f"{i / 2},c{i % 101}\n" for i in range(999))
    with pytest.raises(mvbounds.LimitError, match="100 classes"):
        mvbounds.read_table(file(many_classes), "kind")
    monkeypatch.setenv("MVBOUNDS_MAX_CLASSES", "200")
    assert len(mvbounds.read_table(file(many_classes), "kind").classes) == 101
    monkeypatch.setenv("MVBOUNDS_MAX_CLASSES", "lots")
    with pytest.raises(mvbounds.InputError, match="must be a number"):
        mvbounds.read_table(file(many_classes), "kind")
