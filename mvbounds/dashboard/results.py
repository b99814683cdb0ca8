"""Results for the pages: trained once, grown or cut to size, and shared by equal requests."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds import limits
from mvbounds.dashboard import jobs
from mvbounds.dashboard.sources import Source
from mvbounds.ensembles.threads import Progress
from mvbounds.exceptions import check_delta
from mvbounds.experiments.cross_fit_run import CrossFitResult, run_cross_fit
from mvbounds.experiments.model import votes_on, with_predictions
from mvbounds.experiments.result import Result
from mvbounds.experiments.settings import Settings
from mvbounds.experiments.sweeps import SWEEPS, sweep_frame
from mvbounds.experiments.training import Ensemble, train
from mvbounds.experiments.work import core_seconds
from mvbounds.text import counted
from mvbounds.theory.bounds import BOUNDS, MAIN_BOUNDS
from mvbounds.theory.weightings import MAIN_WEIGHTINGS

T = TypeVar("T")

_ALL_CORES = -1
_SOLVING = threading.Lock()


@dataclass(frozen=True, eq=False)
class View:
    """The sidebar's result, and which of its weightings and bounds to show."""

    source: Source
    result: Result
    show_all: bool

    @property
    def weightings(self) -> tuple[str, ...]:
        return self.result.weightings if self.show_all else MAIN_WEIGHTINGS

    @property
    def bounds(self) -> tuple[str, ...]:
        applicable = self.result.certificate("uniform").bounds
        return (
            tuple(i for i in BOUNDS if applicable[i].value is not None)
            if self.show_all
            else MAIN_BOUNDS
        )

    def solve(self) -> "View":
        """Find the weights once, where thirty visitors on one link would each search for them."""
        with _SOLVING:
            for weighting in self.weightings:
                _ = self.result.certificate(weighting).bounds, self.result.holdout(weighting)
        return self

    def derive(self, name: Hashable, work: Callable[[Progress], T], title: str) -> T:
        """Further work on this result, cached for those who may see the result."""
        key = (name, self.source.key, self.result.settings, self.result.delta)
        return jobs.compute(self.source.owner, key, work, title)


def check_work(seconds: float) -> None:
    limits.WORK.check(
        seconds,
        f"This job, at about {seconds:,.0f} core-seconds,",
        "Use fewer voters, rows or repeats",
    )


def result_of(
    source: Source, settings: Settings | None, delta: float, slot: DeltaGenerator | None = None
) -> Result:
    """`settings` is None for votes that are ready."""
    key = (source.owner, ("result", source.key, settings, check_delta(delta)))
    slot = slot or st.empty()
    result = jobs.cache().get(key)
    if result is None:
        ensemble = _trained(source, settings, slot) if settings else source.ensemble
        assert ensemble
        with _SOLVING:  # those who waited for the same training share one result too
            if (result := jobs.cache().get(key)) is None:
                jobs.cache().put(key, result := Result(ensemble, delta, source.data, settings))
    return result


def cross_fit_of(source: Source, settings: Settings, delta: float) -> CrossFitResult:
    data, settings = source.data, replace(settings, bag_fraction=1.0, replace=True)
    assert data
    check_work(core_seconds(data, settings))
    crossed = jobs.compute(
        source.owner,
        ("cross-fit", source.key, settings),
        lambda progress: run_cross_fit(data, settings, delta, _ALL_CORES, progress),
        "Training the cross-fit vote",
    )
    return crossed.at(delta)


def sweep_of(
    view: View, name: str, weighting: str, bounds: tuple[str, ...], repeats: int
) -> pd.DataFrame:
    """Each point's ensemble is a job of its own, and comes from the cache if it is there."""
    base, sweep, slot = view.result, SWEEPS[name], st.empty()
    key = (
        view.source.owner,
        ("sweep", name, weighting, bounds, repeats, view.source.key, base.settings, base.delta),
    )
    if (frame := jobs.cache().get(key)) is not None:
        return frame
    if base.data and base.settings:
        check_work(repeats * sweep.ensembles * core_seconds(base.data, base.settings))

    def obtain(settings: Settings) -> Result:
        return result_of(view.source, settings, base.delta, slot)

    frame = sweep_frame(sweep, base, obtain, weighting, bounds, repeats)
    jobs.cache().put(key, frame)
    return frame


def predictions_of(view: View, weighting: str, rows: pd.DataFrame, name: Hashable) -> pd.DataFrame:
    """The certified vote on a visitor's rows. They are private even if the data set is public."""
    data, settings = view.result.data, view.result.settings
    assert data and settings
    check_work(core_seconds(data, settings, len(rows)))
    codes = jobs.compute(
        jobs.visitor(),
        ("predictions", name, view.source.key, settings),
        lambda progress: votes_on(rows, data, settings, _ALL_CORES, progress),
        "Growing the voters again, to predict",
    )
    return with_predictions(rows, data, codes, view.result.certificate(weighting))


def _trained(source: Source, settings: Settings, slot: DeltaGenerator) -> Ensemble:
    """The cache holds the largest ensemble so far of these settings. Smaller ones are its head."""
    data, store, size = source.data, jobs.cache(), settings.n_voters
    assert data
    family = (source.owner, ("ensemble", source.key, replace(settings, n_voters=1)))

    def is_enough(ensemble: Ensemble | None) -> bool:
        return ensemble is not None and ensemble.n_voters >= size

    def grow(progress: Progress) -> Ensemble:
        start = store.get(family)
        ensemble = train(
            data, settings, source.unlabelled, start=start, n_jobs=_ALL_CORES, progress=progress
        )
        _ = ensemble.votes.statistics  # counted here, in the pool
        if not is_enough(store.get(family)):
            store.put(family, ensemble)
        return ensemble

    if is_enough(largest := store.get(family)):
        return largest.head(size)
    check_work(
        core_seconds(data, settings, 0 if source.unlabelled is None else len(source.unlabelled))
    )
    job = (source.owner, ("grow", source.key, settings))
    return jobs.wait_for(job, grow, f"Training {counted(size, 'voter')}", slot)
