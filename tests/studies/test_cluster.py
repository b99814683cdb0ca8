"""A real Dask cluster of separate processes, on loopback."""

import json
import os
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import psutil
import pytest

from mvbounds import BoundRule, Dataset, InputError, StudyWarning, load_dataset, read_study, study
from mvbounds.cli.commands import main
from mvbounds.studies import executors
from scripts.browser_harness import free_port

pytestmark = pytest.mark.slow

if not os.environ.get("CI"):
    pytest.importorskip("distributed", reason="needs the extra “dask”")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, a function that starts a worker, and the scheduler's process."""
    processes = []

    def start(role, *options, **environment):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        place = {"cwd": tmp_path, "env": os.environ | environment}
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, **place))
        return processes[-1]

    found = tmp_path / "scheduler.json"
    try:
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", found)
        while scheduler.poll() is None and not (found.exists() and found.stat().st_size):
            time.sleep(0.1)
        address = json.loads(found.read_text())["address"]
        yield address, partial(start, "worker", address, "--nthreads", "1", "--no-nanny"), scheduler
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_table(cluster, monkeypatch):
    address, start_worker, _ = cluster
    workers = [start_worker(), start_worker()]
    data, options = (
        [load_dataset("moons", rows=1000), load_dataset("digits")],
        {
            "n_voters": 10,
            "cross_fit": True,
            "bounds": [BoundRule("mine", lambda e, _: 3 * e.gibbs)],
        },
    )
    sent = []
    monkeypatch.setattr(Dataset, "__getstate__", lambda self: sent.append(self.name) or vars(self))

    def kill_one_midway(done):
        if done > 0.3:
            workers[0].kill()

    remote = study(data, 4, scheduler=address, progress=kill_one_midway, **options)
    weighted = remote.query("weighting != 'cross_fit'")
    assert weighted["mine"].tolist() == pytest.approx((3 * weighted["g"]).clip(upper=1).tolist())
    assert sent == ["moons", "digits"]
    assert [worker.poll() is None for worker in workers] == [False, True]
    pd.testing.assert_frame_equal(remote, study(data, 4, n_jobs=1, **options), check_exact=True)


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(InputError, match="Cannot reach"):
        study("moons", 1, scheduler=f"tcp://127.0.0.1:{free_port()}")


def test_a_cluster_that_has_no_workers_or_loses_them_says_so(cluster, monkeypatch, tmp_path):
    address, start_worker, _ = cluster
    options = {"out": tmp_path / "s.csv", "n_voters": 5, "scheduler": address}
    with monkeypatch.context() as patch:
        patch.setattr(executors, "_WORKER_SECONDS", 0.3)
        with pytest.raises(InputError, match="no workers"):
            study("moons", 1, **options)
    worker = start_worker()

    def kill(done):
        monkeypatch.setattr(executors, "_WORKER_SECONDS", 0.3)
        worker.kill()

    with pytest.raises(InputError, match="no workers"):
        study("moons", 50, progress=kill, **options)
    assert 0 < read_study(options["out"])["repeat"].nunique() < 50


def test_the_last_worker_dies_between_ending_a_run_and_handing_it_over(cluster, monkeypatch):
    from distributed import Client

    class FatalToSend:
        def __reduce__(self):
            os._exit(1)

    address, start_worker, _ = cluster
    worker = start_worker()
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(1, 120)
    monkeypatch.setattr(executors, "_attempt_on_worker", lambda *_: FatalToSend())
    monkeypatch.setattr(executors, "_WORKER_SECONDS", 0.3)
    with pytest.raises(InputError, match="no workers"):
        study("moons", 1, n_voters=5, scheduler=address)
    assert worker.wait(30) == 1


def test_a_scheduler_that_dies_is_reported_once(cluster):
    address, start_worker, scheduler = cluster
    start_worker()
    with pytest.raises(InputError, match="has gone"):
        study("moons", 50, n_voters=5, scheduler=address, progress=lambda _: scheduler.kill())


def test_a_scheduler_that_stops_answering_is_reported(cluster, monkeypatch):
    address, start_worker, scheduler = cluster
    start_worker()

    def freeze(done):
        monkeypatch.setattr(executors, "_WORKER_SECONDS", 0.3)
        monkeypatch.setattr(executors, "_ANSWER_SECONDS", 0.3)
        psutil.Process(scheduler.pid).suspend()

    with pytest.raises(InputError, match="has gone"):
        study("moons", 50, n_voters=5, scheduler=address, progress=freeze)


@pytest.mark.filterwarnings("default:A Dask worker has")
def test_a_plugin_runs_on_a_worker_whose_other_releases_are_named(cluster, tmp_path, capsys):
    address, start_worker, _ = cluster
    (old := tmp_path / "old" / "scikit_learn-0.1.dist-info").mkdir(parents=True)
    (old / "METADATA").write_text("Name: scikit-learn\nVersion: 0.1\n")
    start_worker(PYTHONPATH=os.pathsep.join([str(old.parent), *sys.path]))
    (plugin := tmp_path / "unseen" / "mine.py").parent.mkdir()
    plugin.write_text(
        "import mvbounds\n"
        "def twice(evidence, delta):\n    return 2.5 * evidence.gibbs\n"
        "RULE = mvbounds.BoundRule('mine', twice)\n"
    )
    options = ["--out", str(tmp_path / "s.csv"), "--scheduler", address, "--plugin", str(plugin)]
    assert main(["study", "moons", "--voters", "5", "--repeats", "2", *options]) == 0
    assert capsys.readouterr().err.count("A Dask worker has scikit-learn 0.1 (") == 1
    table = read_study(tmp_path / "s.csv")
    assert table["mine"].tolist() == pytest.approx((2.5 * table["g"]).tolist())


def test_the_runs_of_a_worker_with_another_mvbounds_are_not_kept(cluster, monkeypatch):
    address, start_worker, _ = cluster
    start_worker()
    monkeypatch.setattr(executors, "__version__", "99.0")
    with pytest.warns(StudyWarning, match="may grow other voters"):
        assert study("moons", 1, n_voters=5, scheduler=address).empty
