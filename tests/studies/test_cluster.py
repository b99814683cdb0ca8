"""A real Dask cluster of separate processes, on loopback."""

import json
import os
import subprocess
import sys
import time

import pandas as pd
import pytest

from mvbounds import BoundRule, Dataset, InputError, load_dataset, study
from mvbounds.studies import executors
from scripts.browser_harness import free_port

if not os.environ.get("CI"):
    pytest.importorskip("distributed", reason="needs the extra “dask”")


@pytest.fixture
def cluster(tmp_path):
    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen([*command, *local], cwd=tmp_path, stderr=subprocess.DEVNULL)

    found = tmp_path / "scheduler.json"
    processes = [start("scheduler", "--port", "0", "--scheduler-file", found)]
    try:
        while processes[0].poll() is None and not (found.exists() and found.stat().st_size):
            time.sleep(0.1)
        address = json.loads(found.read_text())["address"]
        processes += [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_table(cluster, monkeypatch):
    address, workers = cluster
    data, options = (
        [load_dataset("moons"), load_dataset("digits")],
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

    remote = study(data, 8, scheduler=address, progress=kill_one_midway, **options)
    assert remote["mine"].notna().any()
    assert sent == ["moons", "digits"]
    assert [worker.poll() is None for worker in workers] == [False, True]
    pd.testing.assert_frame_equal(remote, study(data, 8, n_jobs=1, **options), check_exact=True)


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(InputError, match="Cannot reach"):
        study("moons", 1, scheduler=f"tcp://127.0.0.1:{free_port()}")
