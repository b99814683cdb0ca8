"""A visitor's study. It goes on beside the pages, with each run a job of its own in the pool."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from mvbounds.dashboard.running import jobs, turns
from mvbounds.dashboard.running.admission import room_for
from mvbounds.dashboard.running.cache import ByteCache, Key
from mvbounds.dashboard.running.pool import JobPool
from mvbounds.datasets.catalog import label_of
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError, LimitError
from mvbounds.progress import Progress
from mvbounds.runs.cost import cost_of
from mvbounds.stored.results_file import combine
from mvbounds.studies.plan import Plan
from mvbounds.text import quoted

_POLL_SECONDS = 0.25
_ABSENT_SECONDS = 5  # a connection that drops and returns within this time stops nothing


@dataclass(frozen=True)
class Run:
    """One run. `owner` and `source` name its data in the cache."""

    owner: str
    source: Hashable
    plan: Plan
    repeat: int

    @property
    def key(self) -> Key:
        return self.owner, ("study run", self.source, self.plan, self.repeat)


@dataclass(eq=False)
class LiveStudy:
    """The runs that a visitor asked for, and the rows of those that are done.

    It lives in their session, and holds no data set while it rests. Only runs on bundled data go
    into the shared cache.
    """

    runs: list[Run]
    finished: dict[Run, pd.DataFrame] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    _thread: threading.Thread | None = None
    _stop: threading.Event = field(default_factory=threading.Event)
    _seen_at: float = 0.0
    status: str = ""

    @classmethod
    def of(cls, runs: list[Run], store: ByteCache, earlier: "list[LiveStudy]") -> "LiveStudy":
        """A study that begins with those of its runs that an earlier one or the cache has."""
        known = {run: rows for one in earlier for run, rows in one.finished.copy().items()}
        found = {run: known[run] if run in known else store.get(run.key) for run in runs}
        return cls(runs, {run: rows for run, rows in found.items() if rows is not None})

    @property
    def missing(self) -> list[Run]:
        return [run for run in self.runs if run not in self.finished]

    @property
    def was_started(self) -> bool:
        return self._thread is not None

    @property
    def running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def table(self) -> pd.DataFrame:
        return combine(self.finished.values())

    def start(
        self,
        data: dict[Hashable, Dataset],
        pool: JobPool,
        store: ByteCache,
        is_present: Callable[[], bool],
    ) -> None:
        """Do the missing runs, until they end, `stop` is called or the visitor has gone."""
        if self.running:
            return
        self.failures, self._seen_at = [], time.monotonic()
        self._stop.clear()
        self._thread = threading.Thread(
            target=self._advance, args=(data, pool, store, is_present), daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def wait(self, seconds: float | None = _POLL_SECONDS) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _advance(
        self,
        data: dict[Hashable, Dataset],
        pool: JobPool,
        store: ByteCache,
        is_present: Callable[[], bool],
    ) -> None:
        for run in self.missing:
            work = partial(_rows, run, data[run.source], store)
            is_large = _is_large(run.plan, data[run.source])
            while self._is_wanted(is_present):
                try:
                    with pool.attend(run.key, work, is_large=is_large) as job:
                        while not job.future.done() and self._is_wanted(is_present):
                            place = pool.place_in_queue(job)
                            self.status = f"Queued: number {place} in line." if place else ""
                            wait([job.future], _POLL_SECONDS)
                except LimitError:
                    self.status = "The server is busy. The study goes on when it has room."
                    self._stop.wait(_POLL_SECONDS)
                    continue
                if job.future.done():
                    self._keep(run, data[run.source].name, job.future.result)
                break

    def _is_wanted(self, is_present: Callable[[], bool]) -> bool:
        if is_present():
            self._seen_at = time.monotonic()
        elif time.monotonic() - self._seen_at >= _ABSENT_SECONDS:
            self.stop()
        return not self._stop.is_set()

    def _keep(self, run: Run, name: str, result: Callable[[], pd.DataFrame]) -> None:
        try:
            self.finished[run] = result()
        except Exception as error:  # one run's failure must not end the others
            if not isinstance(error, InputError):
                jobs.LOG.exception("A run of a study failed")
            cause = error if isinstance(error, InputError) else "The server's log has the cause."
            self.failures.append(f"Repeat {run.repeat} on {quoted(label_of(name))} failed. {cause}")


def _is_large(plan: Plan, data: Dataset) -> bool:
    seconds = cost_of(data, plan.settings, pools=plan.cross_fit).seconds
    size = len(data.y), plan.settings.n_voters, len(data.classes)
    return turns.is_large(*size) or seconds > turns.LARGE_SECONDS


def _rows(run: Run, data: Dataset, store: ByteCache, progress: Progress) -> pd.DataFrame:
    if (rows := store.get(run.key)) is None:
        began = time.perf_counter()
        with room_for(cost_of(data, run.plan.settings, pools=run.plan.cross_fit)) as threads:
            rows = run.plan.run(data, run.repeat, threads, progress)
        jobs.LOG.info("A run of a study took %.2f s", time.perf_counter() - began)
        if run.owner == jobs.PUBLIC:
            store.put(run.key, rows)
    return rows
