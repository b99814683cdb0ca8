"""Where a study's runs execute: on local cores, or on a Dask cluster. Each run uses one thread."""

import os
import pickle
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from typing import NamedTuple

import joblib
import pandas as pd
import psutil

from mvbounds.datasets import Dataset
from mvbounds.ensembles import count_workers
from mvbounds.exceptions import InputError
from mvbounds.studies.plan import Plan

Task = tuple[Dataset, int]

_CONNECT_SECONDS = 10


class Outcome(NamedTuple):
    """A run's rows, or why it failed."""

    dataset: str
    repeat: int
    rows: pd.DataFrame | None
    failure: str = ""


def attempt(plan: Plan, data: Dataset, repeat: int) -> Outcome:
    try:
        return Outcome(data.name, repeat, plan.run(data, repeat))
    except Exception as error:  # one run's failure must not end the others
        return Outcome(data.name, repeat, None, f"{type(error).__name__}: {error}")


def on_local_cores(plan: Plan, tasks: Sequence[Task], n_jobs: int | None) -> Iterator[Outcome]:
    """One process per core, with BLAS and OpenMP held to a thread each."""
    workers = min(count_workers(n_jobs), len(tasks))
    if workers <= 1:
        yield from (attempt(plan, *task) for task in tasks)
        return
    left = {(data.name, repeat): (data, repeat) for data, repeat in tasks}
    try:
        for outcome in _in_processes(plan, tasks, workers):
            del left[outcome.dataset, outcome.repeat]
            yield outcome
    except BrokenExecutor:
        # A dead process takes the others down and does not say whose run it had, so each of the
        # remaining runs goes alone.
        for (name, repeat), task in left.items():
            try:
                yield from _in_processes(plan, [task], workers)
            except BrokenExecutor:
                yield Outcome(name, repeat, None, "Its process died, perhaps out of memory.")


def _in_processes(plan: Plan, tasks: Sequence[Task], workers: int) -> Iterator[Outcome]:
    with joblib.parallel_config(
        "loky", inner_max_num_threads=1, initializer=_die_with, initargs=(os.getpid(),)
    ):
        parallel = joblib.Parallel(
            workers, return_as="generator_unordered", batch_size=1, max_nbytes=None
        )
    return parallel(joblib.delayed(attempt)(plan, *task) for task in tasks)


def on_cluster(plan: Plan, tasks: Sequence[Task], scheduler: str) -> Iterator[Outcome]:
    """Each data set is sent once, inside a task, so the scheduler can remake it on any worker."""
    try:
        import cloudpickle  # comes with Dask, and sends a user's functions whole
        import dask
        import distributed
    except ImportError as error:
        raise InputError("A scheduler needs the extra “dask”: pip install '.[dask]'.") from error
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at “{scheduler}”: {error}") from error
    with client:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            sent = {
                data: client.submit(
                    bytes, cloudpickle.dumps((plan, data)), key=f"data-{uuid.uuid4().hex}"
                )
                for data in dict.fromkeys(data for data, _ in tasks)
            }
        runs = {
            client.submit(_attempt_packed, sent[data], repeat, pure=False): (data.name, repeat)
            for data, repeat in tasks
        }
        for future in distributed.as_completed(runs, loop=client.loop):
            try:
                yield future.result()
            except (Exception, CancelledError) as error:  # such as a run that kills its workers
                yield Outcome(*runs[future], None, f"{type(error).__name__}: {error}")


def _attempt_packed(packed: bytes, repeat: int) -> Outcome:
    """Unpickle inside the task. Dask would otherwise do it on another thread, and two threads
    that import this package's modules at once can deadlock."""
    plan, data = pickle.loads(packed)
    return attempt(plan, data, repeat)


def _die_with(parent: int) -> None:
    """Exit when the study's process is gone: a killed study cannot stop its own workers."""

    def watch(study: psutil.Process) -> None:
        try:
            while study.is_running() and study.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        except psutil.NoSuchProcess:
            pass
        os._exit(1)

    threading.Thread(target=watch, args=(psutil.Process(parent),), daemon=True).start()
