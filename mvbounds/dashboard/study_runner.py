"""A study on the page. Each run is a job of its own, so other visitors get their turns."""

import os
from dataclasses import dataclass, field

import joblib
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard import jobs, results, uploads
from mvbounds.dashboard.sources import ChosenData
from mvbounds.datasets import Dataset
from mvbounds.exceptions import InputError, LimitError
from mvbounds.paths import STORED_STUDY, STUDY_VARIABLE
from mvbounds.runs import core_seconds
from mvbounds.studies import Plan, combine, read_results
from mvbounds.text import quoted


@dataclass
class LiveStudy:
    """A study that a visitor started. It lives in their session, with every finished run."""

    plan: Plan
    sources: list[ChosenData]
    repeats: int
    finished: list[pd.DataFrame] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    running: bool = True

    def __post_init__(self) -> None:
        if len({_data(source).name for source in self.sources}) < len(self.sources):
            raise InputError("Your table has the name of a bundled data set. Rename the file.")

    @property
    def total(self) -> int:
        return self.repeats * len(self.sources)

    @property
    def attempted(self) -> int:
        return len(self.finished) + len(self.failures)

    def table(self) -> pd.DataFrame:
        return combine(self.finished)

    def stop(self) -> None:
        self.running = False

    def advance(self) -> None:
        """Do the remaining runs, a repeat at a time. A click on Stop interrupts this."""
        overall, slot = st.empty(), st.empty()
        while self.attempted < self.total:
            overall.progress(
                self.attempted / self.total, f"Run {self.attempted + 1} of {self.total}"
            )
            repeat, position = divmod(self.attempted, len(self.sources))
            self._run(self.sources[position], repeat, slot)
        self.stop()

    def _run(self, source: ChosenData, repeat: int, slot: DeltaGenerator) -> None:
        data, plan = _data(source), self.plan
        try:
            rows = jobs.compute(
                source.owner,
                ("study run", source.key, plan, repeat),
                lambda progress: plan.run(data, repeat, -1, progress),
                "Running a repeat",
                slot,
            )
        except LimitError:
            raise  # the server is busy: the study goes on at the next rerun
        except Exception as error:  # one run's failure must not end the others
            jobs.LOG.exception("A run of a study failed")
            cause = error if isinstance(error, InputError) else "The server's log has the cause."
            self.failures.append(f"Repeat {repeat} on {quoted(data.name)} failed. {cause}")
        else:
            self.finished.append(rows)


def estimate_seconds(plan: Plan, sources: list[ChosenData], repeats: int) -> float:
    """Wall-clock time on an idle server. It refuses a study that is past the cap on work."""
    work = (
        repeats * sum(core_seconds(_data(s), plan.settings) for s in sources) * (1 + plan.cross_fit)
    )
    results.check_work(work)
    return work / joblib.cpu_count()


def stored_study() -> pd.DataFrame:
    """The study that ships, or the one that the operator named."""
    path = os.environ.get(STUDY_VARIABLE) or STORED_STUDY
    return jobs.compute(
        jobs.PUBLIC, ("study", str(path)), lambda _: read_results(path), "Reading the study"
    )


def uploaded_study(upload: uploads.Upload) -> pd.DataFrame:
    name = ("study", upload.identity)
    return jobs.compute(
        jobs.visitor(), name, lambda _: read_results(upload.open()), "Reading the study"
    )


def _data(source: ChosenData) -> Dataset:
    assert source.data
    return source.data
