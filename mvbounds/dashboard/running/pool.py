"""One bounded, fair pool for all of the server's heavy work.

A job is an ordinary function that reports its progress. Each report is a checkpoint, at which the
job is cancelled if nobody waits for it any more, or goes to the back of the queue if it has had
its turn and others are waiting. A visitor waits for one job at a time, so turns among jobs are
turns among visitors.

Large jobs never take the last slot, so a small one waits for no queue of them.
"""

import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mvbounds import limits
from mvbounds.dashboard.running.freeing import return_free_memory
from mvbounds.progress import Progress


class _Abandoned(BaseException):
    """Unwinds a job that nobody waits for, past any `except Exception` in its work."""


def _let_go(error: BaseException | None) -> None:
    """An error lies in a cycle, where it would keep its job's tables until the next collection."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


@dataclass(eq=False)
class Job:
    key: Hashable
    work: Callable[[Progress], Any]
    is_large: bool = False
    nbytes: float = 0.0  # what it holds from its beginning to its end, even between its turns
    future: Future[Any] = field(default_factory=Future)
    done: float = 0.0
    waiters: int = 0
    left_at: float = 0.0
    turn_began: float | None = None
    resume: threading.Event = field(default_factory=threading.Event)


class JobPool:
    """`grace` lets a job outlive the moment between a page's rerun and its next request."""

    def __init__(self, slots: int, turn: float = 2.0, grace: float = 0.5) -> None:
        self._slots, self._turn, self._grace = slots, turn, grace
        self._lock = threading.Lock()
        self._jobs: dict[Hashable, Job] = {}
        self._queue: deque[Job] = deque()

    @contextmanager
    def attend(
        self,
        key: Hashable,
        work: Callable[[Progress], Any],
        *,
        is_large: bool = False,
        nbytes: float = 0.0,
    ) -> Iterator[Job]:
        """Wait on the job with this key, starting it unless it is already under way."""
        with self._lock:
            self._drop_unwanted()
            job = self._jobs.get(key)
            if job is None:
                limits.JOBS.check(
                    len(self._jobs) + 1, "The server is busy: one more job", "Try again"
                )
                job = self._jobs[key] = Job(key, work, is_large, nbytes)
                self._queue.append(job)
            job.waiters += 1
            self._give_turns()
        try:
            yield job
        finally:
            with self._lock:
                job.waiters -= 1
                job.left_at = time.monotonic()

    def place_in_queue(self, job: Job) -> int | None:
        """1 for the next to run, and None for a job that is not queued."""
        with self._lock:
            return self._queue.index(job) + 1 if job in self._queue else None

    def _is_abandoned(self, job: Job) -> bool:
        return not job.waiters and time.monotonic() - job.left_at >= self._grace

    def _drop_unwanted(self) -> None:
        for job in [j for j in self._queue if j.turn_began is None and self._is_abandoned(j)]:
            self._queue.remove(job)
            del self._jobs[job.key]
            job.future.cancel()

    def _may_run(self, job: Job) -> bool:
        running = [one for one in self._jobs.values() if one not in self._queue]
        if len(running) >= self._slots:
            return False
        if job.is_large and sum(one.is_large for one in running) >= max(1, self._slots - 1):
            return False
        if job.turn_began is not None or not job.nbytes:
            return True
        held = sum(one.nbytes for one in self._jobs.values() if one.turn_began is not None)
        return not held or held + job.nbytes <= limits.JOB_MIB.value * limits.MIB

    def _give_turns(self) -> None:
        self._drop_unwanted()
        while job := next(filter(self._may_run, self._queue), None):
            self._queue.remove(job)
            is_new, job.turn_began = job.turn_began is None, time.monotonic()
            if is_new:
                threading.Thread(target=self._run, args=(job,), daemon=True).start()
            else:
                job.resume.set()

    def _run(self, job: Job) -> None:
        try:
            result = job.work(lambda done: self._checkpoint(job, done))
        except _Abandoned:
            job.future.cancel()
        except BaseException as error:  # every waiter is told, and the next request tries afresh
            _let_go(error)
            self._retire(job)
            job.future.set_exception(error)
        else:
            self._retire(job)
            job.future.set_result(result)

    def _retire(self, job: Job) -> None:
        return_free_memory()
        with self._lock:
            del self._jobs[job.key]
            self._give_turns()

    def _checkpoint(self, job: Job, done: float) -> None:
        job.done = done
        with self._lock:
            if self._is_abandoned(job) and done < 1:
                del self._jobs[job.key]
                self._give_turns()
                raise _Abandoned
            if (
                not self._queue
                or done >= 1
                or time.monotonic() - (job.turn_began or 0) < self._turn
            ):
                return
            job.resume.clear()
            self._queue.append(job)
            self._give_turns()
        job.resume.wait()
