"""Results for the pages: trained once, grown or cut to size, and shared by equal requests."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from mvbounds.dashboard import jobs
from mvbounds.dashboard.admission import admit, check_work, room_for
from mvbounds.dashboard.cache import ByteCache, Key
from mvbounds.dashboard.plugin import own_bounds
from mvbounds.dashboard.sources import ChosenData
from mvbounds.datasets import new_groups
from mvbounds.exceptions import check_delta
from mvbounds.progress import Progress
from mvbounds.reporting import default_bounds, default_weightings
from mvbounds.runs import (
    SWEEPS,
    CertifiedVote,
    Ensemble,
    Result,
    Settings,
    core_seconds,
    run_cross_fit,
    sweep_frame,
    train,
    votes_on,
)
from mvbounds.text import counted
from mvbounds.theory import BOUNDS, HoldOut, check_prior

T = TypeVar("T")

_SOLVING: WeakKeyDictionary[Result, threading.Lock] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class View:
    """The sidebar's result, and which of its weightings and bounds to show."""

    source: ChosenData
    result: Result
    show_all: bool

    @property
    def weightings(self) -> tuple[str, ...]:
        return self.result.weightings if self.show_all else default_weightings(self.result)

    @property
    def bounds(self) -> tuple[str, ...]:
        applicable = self.result.weighted("uniform").bounds
        return (
            tuple(i for i in self.result.rules if applicable[i].value is not None)
            if self.show_all
            else default_bounds(self.result)
        )

    @property
    def quotable(self) -> tuple[str, ...]:
        """The bounds that "Quote the tightest bound" picks from: never the operator's own."""
        return tuple(i for i in self.bounds if i in BOUNDS)

    @property
    def key(self) -> Hashable:
        """All that decides the result."""
        result = self.result
        prior = None if result.prior is None else result.prior.tobytes()
        return self.source.key, result.settings, result.delta, prior

    def solve(self) -> "View":
        """Find the weights under a lock, so that visitors who share a result search only once."""
        with _SOLVING.setdefault(self.result, threading.Lock()):
            for weighting in self.weightings:
                _ = self.result.weighted(weighting).bounds, self.result.holdout(weighting)
        return self

    def derive(self, name: Hashable, work: Callable[[Progress], T], title: str) -> T:
        """Further work on this result, cached for those who may see the result."""
        return jobs.compute(self.source.owner, (name, self.key), work, title)


def result_of(
    source: ChosenData,
    settings: Settings | None,
    delta: float,
    prior: tuple[float, ...] | None = None,
    preview: Callable[[Result], None] | None = None,
) -> Result:
    """The cached or newly trained result. `settings` is None for a votes table.

    While voters train, `preview` draws the result of the first ones, again and again.
    """
    own, store = own_bounds(), jobs.cache()
    key = (source.owner, ("result", source.key, settings, check_delta(delta), prior, own))
    slot = st.empty()  # made on a hit too, so that the page's elements keep their places
    if (result := store.get(key)) is not None:
        return result
    ensemble = _at_hand(store, source, settings) if settings else source.ensemble
    if ensemble is None:
        assert settings

        def draw(first: Ensemble) -> None:
            count = min(first.n_voters, settings.n_voters)
            part = prior and prior[:count]
            if preview and (part is None or any(part)):
                preview(result_of(source, replace(settings, n_voters=count), delta, part))

        check_prior(prior, list(map(str, range(settings.n_voters))))
        assert source.data
        admit(source.data, settings, _unlabelled_rows(source))
        ensemble = jobs.wait_for(
            (source.owner, ("grow", source.key, settings)),
            partial(_grow, store, source, settings),
            f"Training {counted(settings.n_voters, 'voter')}",
            slot,
            jobs.Preview(partial(store.get, _family(source, settings)), draw),
        )
    # Those who waited for the same training share one result too.
    return store.first(key, Result(ensemble, delta, source.data, settings, prior=prior, own=own))


def ready_for(view: View, method: str) -> View:
    """The view, with a result that has nothing left to train for this method.

    A result would train its cross-fit vote by itself, outside the pool and its limits.
    """
    source, result = view.source, view.result
    if method not in ("cross_fit", "tightest") or not result.data or not result.settings:
        return view
    data, settings = (
        result.data,
        replace(result.settings, bag_fraction=1.0, replace=True, validation_share=0),
    )
    admit(data, settings, cross_fit=True)

    def grow(progress: Progress) -> CertifiedVote:
        with room_for(data, settings, cross_fit=True) as threads:
            return run_cross_fit(data, settings, result.delta, threads, progress)

    name = ("cross-fit", source.key, settings)
    crossed = jobs.compute(source.owner, name, grow, "Training the cross-fit vote")
    key = (source.owner, ("result with cross-fit", view.key))
    return replace(view, result=jobs.cache().first(key, replace(result, cross_fit=crossed)))


def sweep_of(
    view: View,
    name: str,
    weighting: str,
    bounds: tuple[str, ...],
    repeats: int,
    preview: Callable[[pd.DataFrame], None],
) -> tuple[pd.DataFrame, list[str]]:
    """The sweep's numbers, and the warnings of its runs that the sidebar's run does not have.

    Each point's ensemble comes from the cache if it is there, and goes into it if not.
    """
    base, sweep, store = view.result, SWEEPS[name], jobs.cache()
    if base.data and base.settings:
        check_work(repeats * sweep.ensembles * core_seconds(base.data, base.settings))
    doubts: list[str] = []

    def run(progress: Progress, settings: Settings) -> Result:
        result = Result(
            _grow(store, view.source, settings, progress), base.delta, base.data, settings
        )
        doubts.extend(w for w in result.warnings if w not in (*base.warnings, *doubts))
        return result

    job = ("sweep", view.key, name, weighting, bounds, repeats)
    so_far = (view.source.owner, ("so far", job))
    watch = partial(store.put, so_far)
    return jobs.compute(
        view.source.owner,
        job,
        lambda p: (sweep_frame(sweep, base, run, weighting, bounds, repeats, p, watch), doubts),
        "Running the sweep",
        preview=jobs.Preview(partial(store.get, so_far), preview),
    )


def on_new_groups(view: View, weighting: str, noise: float) -> HoldOut:
    """The vote's mistakes on freshly generated groups of a synthetic set."""
    source, data, settings = view.source, view.result.data, view.result.settings
    assert data and settings
    rows, labels = new_groups(data.name, noise)
    codes = jobs.compute(
        source.owner,
        ("votes on new groups", source.key, settings),
        partial(votes_on, rows, data, settings, admit(data, settings, len(rows))),
        "Trying the vote on new patients",
    )
    predicted = view.result.weighted(weighting).predict(data.classes[codes])
    return HoldOut.of(predicted != labels.to_numpy())


def _family(source: ChosenData, settings: Settings) -> Key:
    """The cache key of the largest ensemble so far. A smaller one is its first voters."""
    return source.owner, ("ensemble", source.key, replace(settings, n_voters=1))


def _at_hand(store: ByteCache, source: ChosenData, settings: Settings) -> Ensemble | None:
    largest = store.get(_family(source, settings))
    is_enough = largest is not None and largest.n_voters >= settings.n_voters
    return largest.head(settings.n_voters) if is_enough else None


def _unlabelled_rows(source: ChosenData) -> int:
    return 0 if source.unlabelled is None else int(source.unlabelled.shape[0])


def _grow(store: ByteCache, source: ChosenData, settings: Settings, progress: Progress) -> Ensemble:
    """Train the voters that the cache lacks, and keep them as they come. This runs in the pool."""
    assert source.data
    family = _family(source, settings)

    def keep(ensemble: Ensemble) -> None:
        if (largest := store.get(family)) is None or largest.n_voters < ensemble.n_voters:
            store.put(family, ensemble)

    with room_for(source.data, settings, _unlabelled_rows(source)) as threads:
        ensemble = train(
            source.data,
            settings,
            source.unlabelled,
            start=store.get(family),
            n_jobs=threads,
            progress=progress,
            watch=keep,
        )
    _ = ensemble.votes.statistics
    keep(ensemble)
    return ensemble
