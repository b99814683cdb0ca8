"""Run voters' jobs in threads, in order, with progress and without oversubscribing."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import islice
from numbers import Integral
from typing import TypeVar

import joblib
import sklearn
from threadpoolctl import ThreadpoolController

from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.theory.blas import one_blas_thread
from mvbounds.training.warning_filters import keeping_filters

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

    with (
        keeping_filters(),
        one_blas_thread(),  # so a linear voter rounds alike with any number of workers
        ThreadPoolExecutor(workers, initializer=start_worker) as pool,
    ):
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
