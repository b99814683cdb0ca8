"""Where a study's runs execute: on local cores, or on a Dask cluster. Each run uses one thread."""

import asyncio
import os
import pickle
import queue
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import joblib
import pandas as pd
import psutil

from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.studies.plan import Plan
from mvbounds.training.threads import count_workers
from mvbounds.version import __version__, versions

Task = tuple[Dataset, int]

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 20  # long enough for a worker to start, or to be restarted
_ANSWER_SECONDS = 40  # on top of those, since a silent scheduler may only be busy
_INSTALL = f"Install mvbounds {__version__} and the same libraries on every machine."
_RESUME = "Then start the study again: a results file keeps the finished runs."
_GONE = "The Dask scheduler at “{}” has gone or dropped the runs. See that it is up. " + _RESUME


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
        return Outcome(data.name, repeat, None, _cause(error))


def on_local_cores(plan: Plan, tasks: Sequence[Task], n_jobs: int | None) -> Generator[Outcome]:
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


def _in_processes(plan: Plan, tasks: Sequence[Task], workers: int) -> Generator[Outcome]:
    with joblib.parallel_config(
        "loky", inner_max_num_threads=1, initializer=_die_with, initargs=(os.getpid(),)
    ):
        parallel = joblib.Parallel(
            workers, return_as="generator_unordered", batch_size=1, max_nbytes=None
        )
    outcomes = parallel(joblib.delayed(attempt)(plan, *task) for task in tasks)
    try:
        for outcome in outcomes:  # noqa: UP028, since `yield from` would close it with a warning
            yield outcome
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib's advice on the cancelled runs
            outcomes.close()


def on_cluster(plan: Plan, tasks: Sequence[Task], scheduler: str) -> Generator[Outcome]:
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
        runs = {_submit(client, sent[d], d.name, r): (d.name, r) for d, r in tasks}
        said = set()
        for future in _as_they_end(client, list(runs), scheduler):
            try:
                theirs, outcome = future.result()
            except CancelledError as error:
                raise InputError(_GONE.format(scheduler)) from error
            except distributed.KilledWorker as error:
                yield Outcome(*runs[future], None, _cause(error))
            except Exception as error:  # the run did not even begin
                yield Outcome(*runs[future], None, f"{_INSTALL} {_cause(error)}")
            else:
                if (release := theirs.get("mvbounds")) != __version__:
                    cause = f"A worker has mvbounds {release}, which may grow other voters."
                    outcome = Outcome(*runs[future], None, f"{cause} {_INSTALL}")
                elif (message := _other_releases(theirs)) and message not in said:
                    said.add(message)
                    warnings.warn(message, stacklevel=4)
                yield outcome


def _submit(client: Any, packed: Any, name: str, repeat: int) -> Future[Any]:
    """A run that is done only when its result has arrived here.

    Dask's own future is done while the result is still on the worker. If the last worker dies
    then, asking for the result waits for ever.
    """
    on_worker = client.submit(_attempt_on_worker, packed, name, repeat, pure=False)
    return _in_background(client, on_worker.result)


def _in_background(client: Any, call: Callable[[], Any]) -> Future[Any]:
    """Start a call that would block. On the client's event loop, Dask returns an awaitable."""

    async def awaited() -> Any:
        return await call()

    return asyncio.run_coroutine_threadsafe(awaited(), client.loop.asyncio_loop)


def _as_they_end(client: Any, futures: list[Future[Any]], scheduler: str) -> Generator[Future[Any]]:
    """Dask itself would wait for ever, in silence, on a cluster without workers or answers."""
    ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(ended.put)
    left = len(futures)
    while left:
        with suppress(queue.Empty):
            yield ended.get(timeout=1)
            left -= 1
            continue
        workers = _in_background(client, partial(client.wait_for_workers, 1, _WORKER_SECONDS))
        if not wait([workers], _WORKER_SECONDS + _ANSWER_SECONDS).done:
            raise InputError(_GONE.format(scheduler))
        try:
            workers.result()
        except TimeoutError as error:
            raise InputError(
                f"The Dask cluster at “{scheduler}” has had no workers for {_WORKER_SECONDS} "
                f"seconds. Start some with `dask worker {scheduler}`. {_RESUME}"
            ) from error
        except Exception as error:  # Dask has no one type for a connection that has closed
            raise InputError(_GONE.format(scheduler)) from error


def _other_releases(theirs: dict[str, str]) -> str:
    """What to say of a worker with these releases, or "" if they are this process's own."""
    other = [
        f"{name} {theirs.get(name)} ({ours} here)"
        for name, ours in versions().items()
        if theirs.get(name) != ours
    ]
    advice = "Its runs may differ from local ones. Install the same releases on every machine."
    return f"A Dask worker has {', '.join(other)}. {advice}" if other else ""


def _attempt_on_worker(packed: bytes, name: str, repeat: int) -> tuple[dict[str, str], Outcome]:
    """The worker's releases, and the run.

    Unpickle inside the task. Dask would otherwise do it on another thread, and two threads that
    import this package's modules at once can deadlock.
    """
    try:
        plan, data = pickle.loads(packed)
    except Exception as error:  # other releases, or a module of the user's that is not there
        return versions(), Outcome(name, repeat, None, f"A worker cannot load it. {_cause(error)}")
    return versions(), attempt(plan, data, repeat)


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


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
