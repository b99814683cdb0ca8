"""A results file loses nothing: to a second study, to a cut, or to a failed write."""

import errno
import os
import subprocess
import sys

import pandas as pd
import pytest

from mvbounds import BoundRule, InputError, load_dataset, read_study, study
from mvbounds.paths import STORED_STUDY
from mvbounds.reporting.study_tables import describe_study
from mvbounds.stored.results_file import whole_runs
from tests.helpers import file

MOONS = load_dataset("moons", rows=300)
QUICK = {"n_voters": 3, "n_jobs": 1}
OWN = {"bounds": [BoundRule("mine", lambda e, _: 2.1 * e.gibbs, label="Größe")], "prior": [1, 2, 3]}


@pytest.mark.slow
def test_a_second_study_on_a_file_is_refused_until_the_first_ends(tmp_path):
    out, link, others = tmp_path / "s.csv", tmp_path / "link.csv", []
    link.symlink_to(out)
    command = [sys.executable, "-m", "mvbounds", "study", "digits", "--repeats", "1", "--voters"]

    def intrude(done):
        if not others:
            others.append(subprocess.run([*command, "3", "--out", out], capture_output=True))
        with pytest.raises(InputError, match="Another study is writing"):
            study("digits", 1, link, **QUICK)

    study(MOONS, 2, out, progress=intrude, **QUICK)
    assert (others[0].returncode, b"Another study is writing" in others[0].stderr) == (2, True)
    study("breast_cancer", 1, link, **QUICK)
    assert whole_runs(read_study(out)) == {("moons", 0), ("moons", 1), ("breast_cancer", 0)}


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"cross_fit": True}, OWN, {"validation_share": 0.3}])
def test_a_file_cut_anywhere_in_a_run_resumes_to_the_whole_file(tmp_path, options):
    out = tmp_path / "s.csv"
    study(MOONS, 2, out, **QUICK, **options)
    whole = out.read_bytes()
    ends = [i + 1 for i, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (60, ends[0] + 30, ends[-7], ends[-3], ends[-2], ends[-2] - 200, len(whole) - 4):
        out.write_bytes(whole[:cut])
        study(MOONS, 2, out, **QUICK, **options)
        assert out.read_bytes() == whole, cut


@pytest.mark.slow
def test_no_cut_reads_as_another_figure(tmp_path):
    table = study(MOONS, 1, tmp_path / "s.csv", **QUICK, **OWN)
    whole = (tmp_path / "s.csv").read_bytes()
    start, letter = whole.rindex(b"\n", 0, -1), whole.rindex("ö".encode())
    for cut in (*range(start + 1, len(whole), 97), letter + 1, len(whole) - 3):
        pd.testing.assert_frame_equal(read := read_study(file(whole[:cut])), table[:-1])
    assert "rows are missing from 1 run" in describe_study(read)
    assert "missing" not in describe_study(table)


def test_a_file_that_lacks_only_its_last_line_break_is_whole():
    assert len(whole_runs(read_study(file(STORED_STUDY.read_bytes().rstrip())))) == 200


@pytest.mark.slow
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_full_disk_keeps_the_earlier_runs_and_leaves_no_draft(tmp_path, monkeypatch, n_jobs):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill(done):
        monkeypatch.setattr(os, "fsync", fail)

    with pytest.raises(InputError, match=r"Cannot write .* No space left"):
        study(MOONS, 6, tmp_path / "s.csv", n_voters=3, n_jobs=n_jobs, progress=fill)
    assert not list(tmp_path.glob("*.part"))
    assert len(whole_runs(read_study(tmp_path / "s.csv"))) == 1


@pytest.mark.parametrize("out", ["", ".", "..", "folder", "no/such.csv", "x" * 300, "a\0.csv"])
def test_a_path_that_is_no_file_is_refused_and_leaves_nothing(tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="Cannot write"):
        study(MOONS, 1, out, **QUICK)
    assert [path.name for path in tmp_path.rglob("*")] == ["folder"]
