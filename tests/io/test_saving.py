"""Every output is saved by one function: whole, and in the place of the named file."""

import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.mishaps import kill_a_save
from mvbounds import InputError
from mvbounds.io.saving import write_atomically


def test_two_writers_at_once_leave_the_whole_file_of_the_last(tmp_path, monkeypatch):
    both_have_written, sync = threading.Barrier(2, timeout=30), os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (both_have_written.wait(), sync(file)))
    contents = [b"a" * 100_000, b"b" * 10]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_atomically, [tmp_path / "out"] * 2, contents))
    assert (tmp_path / "out").read_bytes() in contents
    assert [file.name for file in tmp_path.iterdir()] == ["out"]


def test_a_link_stays_a_link_and_its_target_keeps_its_permissions(tmp_path):
    target, link = tmp_path / "private", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o640)


def test_a_full_disk_leaves_the_old_file_and_no_part(tmp_path, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(tmp_path / "out", b"new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"out": b"old"}


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "out").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write any file
    with pytest.raises(InputError, match="read-only"):
        write_atomically(tmp_path / "out", b"new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"out": b"old"}


def test_the_next_save_of_a_file_clears_the_part_that_a_killed_one_left(tmp_path):
    for name in ("out", "other"):
        kill_a_save(tmp_path / name)
    assert len(list(tmp_path.glob(".*"))) == 2
    write_atomically(tmp_path / "out", b"new")
    assert len(list(tmp_path.glob(".*"))) == 1
    write_atomically(tmp_path / "other", b"new")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["other", "out"]


@pytest.mark.parametrize(("owner", "step", "writes"), [(os, "fsync", 1), (Path, "replace", 2)])
def test_a_save_outlives_another_in_its_midst(owner, step, writes, tmp_path, monkeypatch):
    """It is written again only if the other comes just between its closing and its renaming."""
    real, calls = getattr(owner, step), []

    def interrupted(*arguments):
        calls.append(step)
        if len(calls) == 1:
            write_atomically(tmp_path / "out", b"other")
        return real(*arguments)

    monkeypatch.setattr(owner, step, interrupted)
    write_atomically(tmp_path / "out", b"last")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"out": b"last"}
    assert len(calls) - 1 == writes
