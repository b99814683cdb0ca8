import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest

from mvbounds import Dataset, InputError, StudyWarning, load_dataset, read_study, run, study
from mvbounds.cli.commands import main
from mvbounds.io.writing import to_csv
from mvbounds.paths import STORED_STUDY
from mvbounds.reporting import study_frames as views
from mvbounds.studies.plan import Plan
from tests.helpers import file

MOONS = load_dataset("moons", rows=500)
QUICK = {"n_voters": 5, "n_jobs": 1}


@pytest.fixture(scope="module")
def stored():
    return read_study(STORED_STUDY)


@pytest.mark.slow
def test_a_row_is_the_run_with_that_seed_and_the_file_holds_it_exactly(tmp_path):
    named = Dataset(MOONS.X, MOONS.y, "=NA")
    table = study(
        [named, "breast_cancer"],
        2,
        tmp_path / "s.csv",
        seed=7,
        cross_fit=True,
        max_depth=5,
        **QUICK,
    )
    row = table.query("dataset == '=NA' and repeat == 1 and weighting == 'fo'").iloc[0]
    direct = run(MOONS, seed=8, max_depth=5, **QUICK)
    assert (row["guarantee"], row["test_error"]) == (
        direct.certificate("fo").guarantee.value,
        direct.test_error("fo"),
    )
    pd.testing.assert_frame_equal(read_study(tmp_path / "s.csv"), table, check_exact=True)
    assert "\n'=NA," in (tmp_path / "s.csv").read_text()


@pytest.mark.slow
def test_a_killed_study_resumes_and_ends_with_the_same_file(tmp_path, monkeypatch):
    killed, whole = tmp_path / "killed.csv", tmp_path / "whole.csv"
    arguments = ["study", "moons", "--voters", "5", "--repeats", "10", "--out"]
    process = subprocess.Popen(
        [sys.executable, "-m", "mvbounds", *arguments, killed, "--jobs", "2"]
    )
    while process.poll() is None and not (killed.exists() and killed.read_text().count("\n") > 10):
        time.sleep(0.005)
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.wait()
    done = set(read_study(killed)["repeat"])
    assert 0 < len(done) < 10
    deadline = time.monotonic() + 60
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            while worker.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)

    ran, original = [], Plan.run
    monkeypatch.setattr(Plan, "run", lambda self, data, r: ran.append(r) or original(self, data, r))
    assert main([*arguments, str(killed), "--jobs", "1"]) == 0
    assert set(ran) == set(range(10)) - done
    main([*arguments, str(whole), "--jobs", "1"])
    assert killed.read_bytes() == whole.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"n_voters": 6}, "n_voters is 5 there and 6 here"),
        ({"seed": 1}, "seed"),
        ({"delta": 0.1}, "delta"),
        ({"max_depth": 3}, "max_depth"),
        ({"max_features": 1}, "max_features"),
        ({"data": load_dataset("moons", rows=501)}, "has changed"),
    ],
)
def test_other_settings_are_never_mixed_in(tmp_path, change, cause):
    options = {"data": MOONS, "repeats": 1, "out": tmp_path / "s.csv.gz", **QUICK}
    study(**options)
    before = options["out"].read_bytes()
    with pytest.raises(InputError, match=cause):
        study(**options | change)
    assert options["out"].read_bytes() == before
    assert before.startswith(b"\x1f\x8b")


def test_a_file_that_is_no_study_is_not_overwritten(tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="not a results file"):
        study(MOONS, 1, tmp_path / "mine.csv", **QUICK)
    assert (tmp_path / "mine.csv").read_text() == "a,b\n1,2\n"


def test_one_failed_run_loses_no_other_and_is_tried_again(tmp_path, monkeypatch):
    original = Plan.run
    with monkeypatch.context() as patch:
        patch.setattr(
            Plan, "run", lambda self, data, r: 1 / 0 if r == 1 else original(self, data, r)
        )
        with pytest.warns(StudyWarning, match="Repeat 1 on “moons” failed. ZeroDivisionError"):
            assert set(study(MOONS, 3, tmp_path / "s.csv", **QUICK)["repeat"]) == {0, 2}
    assert set(study(MOONS, 3, tmp_path / "s.csv", **QUICK)["repeat"]) == {0, 1, 2}


class Fatal(Dataset):
    """Ends any worker process that tries to train on it."""

    @property
    def matrix(self):
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.slow
def test_a_run_that_kills_its_process_loses_no_other():
    with pytest.warns(StudyWarning, match="“fatal” failed. Its process died"):
        table = study([MOONS, Fatal(MOONS.X, MOONS.y, "fatal")], 1, n_voters=5, n_jobs=2)
    assert set(table["dataset"]) == {"moons"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda t: t.assign(format_version=3), "Upgrade"),
        (lambda t: t.assign(repeat="x"), "“repeat” is damaged"),
        (lambda t: t.assign(n_voters=t["repeat"]), "mixes runs"),
        (lambda t: pd.concat([t, t]), "twice"),
        (lambda t: t.assign(warnings="[oops"), "“warnings” is damaged"),
        (lambda t: t.assign(format_version=2).drop(columns="warnings"), "lacks"),
        (lambda t: t[1:], "incomplete"),
    ],
)
def test_damaged_files_are_refused(stored, damage, cause):
    with pytest.raises(InputError, match=cause):
        read_study(file(to_csv(damage(stored.query("repeat < 2")))))


def test_a_results_file_that_a_spreadsheet_saved_again_opens(stored):
    saved = stored.to_csv(index=False, sep=";", decimal=",").encode("utf-16")
    pd.testing.assert_frame_equal(read_study(file(saved)), stored)
    assert read_study(file(to_csv(stored[:0]))).empty


def test_the_stored_study_reproduces_the_paper(stored):
    comparison = views.comparison_frame(stored)
    assert (len(comparison), set(comparison["runs"])) == (36, {50})
    assert (
        (comparison["mean"] - comparison["published"]).abs() < 2 * comparison["published_sd"]
    ).all()


@pytest.mark.parametrize(
    "change",
    [
        {"n_voters": 50},
        {"bag_fraction": 0.5},
        {"max_depth": 9},
        {"data_sha256": "0", "train_rows": 99},
    ],
)
def test_published_means_appear_only_where_comparable(stored, change):
    assert views.comparison_frame(stored.assign(**change)).empty


def test_ratios_when_an_error_is_zero():
    table = pd.DataFrame(
        {
            "dataset": "d",
            "repeat": [0, 1, 2, 3] * 2,
            "weighting": ["uniform"] * 4 + ["fo"] * 4,
            "test_error": [0.1, 0, 0, 0.1, 0.3, 0, 0.2, 0],
            "bound_labels": "",
        }
    )
    ratios = views.ratios_frame(table, ["uniform", "fo"])
    np.testing.assert_allclose(ratios["ratio"], [3, 1, np.nan, np.nan])
    assert ratios["off_axis"].tolist() == ["", "", "worse", "better"]
