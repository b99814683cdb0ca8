"""Run voters' jobs in threads, in order, with progress and without oversubscribing."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from numbers import Integral
from typing import TypeVar

import joblib
import sklearn
from threadpoolctl import ThreadpoolController

from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress

Item = TypeVar("Item")
Out = TypeVar("Out")


def count_workers(n_jobs: int | None) -> int:
    """scikit-learn's convention: None is one worker, and −1 is one per core."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"The number of jobs must be 1 or more, or −1 for all, not {n_jobs!r}.")
    return int(joblib.effective_n_jobs(n_jobs or 1))


def in_threads(
    work: Callable[[Item], Out],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: Progress = ignore_progress,
) -> Iterator[Out]:
    """Yield `work(item)` in order. Only a few items run ahead of the consumer."""
    workers, config = count_workers(n_jobs), sklearn.get_config()

    def start_worker() -> None:  # both of these settings belong to the thread
        sklearn.set_config(**config)
        _libraries().limit(limits=1, user_api="openmp")

    with _ONE_BLAS_THREAD.hold(), ThreadPoolExecutor(workers, initializer=start_worker) as pool:
        waiting = iter(items)
        ahead: deque[Future[Out]] = deque()
        try:
            for done in range(1, len(items) + 1):
                room = 3 * workers - len(ahead)
                ahead.extend(pool.submit(work, item) for item in islice(waiting, room))
                yield ahead.popleft().result()
                progress(done / len(items))
        finally:
            pool.shutdown(cancel_futures=True)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


class _SharedBlasLimit:
    """BLAS has one thread count for the process, so overlapping jobs must share the limit.

    One thread also makes a linear voter round the same way whatever the number of workers.
    """

    def __init__(self) -> None:
        self._lock, self._holders, self._limit = threading.Lock(), 0, ExitStack()

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


_ONE_BLAS_THREAD = _SharedBlasLimit()
