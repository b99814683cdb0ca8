"""Results for the pages: trained once, grown or cut to size, and shared by equal requests."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from mvbounds.checks.finding import Finding
from mvbounds.dashboard.running import jobs, turns
from mvbounds.dashboard.running.admission import admit, check_work, room_for
from mvbounds.dashboard.running.cache import ByteCache, Key
from mvbounds.dashboard.state.plugin import own_bounds
from mvbounds.dashboard.state.sources import ChosenData
from mvbounds.datasets.catalog import new_groups
from mvbounds.exceptions import check_delta
from mvbounds.progress import Progress
from mvbounds.reporting.names import default_weightings
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.cost import core_seconds, cost_of
from mvbounds.runs.methods.method import Method, TrainingMethod
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.runs.sweeps import SWEEPS, sweep_frame
from mvbounds.runs.training import train
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.text import counted
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.bounds.own import has_failed
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.weights.priors import check_prior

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
        """Without those of a user's bound that fails where the search for weights starts."""
        result = self.result
        every = (i for i in result.weightings if i not in result.repeats_tnd)
        start = result.weighted("uniform").bounds if result.own else {}
        return tuple(
            i
            for i in (every if self.show_all else default_weightings(result))
            if i not in start or not has_failed(start[i])
        )

    @property
    def bounds(self) -> tuple[str, ...]:
        if not self.show_all:
            return self.result.usual_bounds
        found = self.result.weighted("uniform").bounds
        return tuple(
            i for i in found if found[i].value is not None and i not in self.result.repeats_tnd
        )

    @property
    def quotable(self) -> tuple[str, ...]:
        """The bounds that "Quote the lowest bound" picks from: none of a user's own."""
        return tuple(i for i in self.bounds if i in BOUNDS)

    def is_withheld(self, *, test_rows: bool = False) -> bool:
        """Whether a check withholds the bounds that count the training rows, or the test rows."""
        has_them = test_rows and self.result.test_votes is not None
        return bool(self.result.votes.scope.withheld_on(has_them))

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

    While voters train, `preview` draws the result of the first ones, again and again. A page
    gets a large result only once it has its turn in the pool.
    """
    own, store = own_bounds(), jobs.cache()
    key = (source.owner, ("result", source.key, settings, check_delta(delta), prior, own))
    slot = st.empty()  # made on a hit too, so that the page's elements keep their places
    rows, classes = _rows(source), _classes(source)
    record = store.get(_family(source, settings)) if settings else source.record
    sized = settings or record
    assert sized
    voters = sized.n_voters
    is_large = turns.is_large(rows, voters, classes)
    result: Result | None = store.get(key)
    if result is None and settings and (record is None or record.n_voters < voters):

        def draw(first: VoteRecord) -> None:
            sizes = range(1, min(first.n_voters, voters) + 1)  # a preview takes no turn
            count = sum(not turns.is_large(rows, size, classes) for size in sizes)
            part = prior and prior[:count]
            if preview and count and (part is None or any(part)):
                preview(result_of(source, replace(settings, n_voters=count), delta, part))

        check_prior(prior, settings.voter_names)
        assert source.data
        admit(cost := cost_of(source.data, settings, _unlabelled_rows(source)))
        record = jobs.wait_for(
            (source.owner, ("grow", source.key, settings)),
            partial(_grow, store, source, settings),
            f"Training {counted(settings.n_voters, 'voter')}",
            slot,
            jobs.Preview(partial(store.get, _family(source, settings)), draw),
            is_large=is_large or cost.seconds > turns.LARGE_SECONDS,
        )
    if is_large:
        jobs.take_turn(slot, result)
    if result is None:
        assert record
        if record.n_voters > voters:  # visitors with different δ share the first voters too
            head = (source.owner, ("first voters", source.key, settings))
            record = store.get(head) or store.first(head, record.head(voters))
        # Those who waited for the same training share one result too.
        made = Result(record, delta, source.data, settings, prior=prior, own=own)
        result = store.first(key, made)
    if turn := turns.current():
        turn.results.append(result)
    return result


def ready_for(view: View, method: Method) -> View:
    """The view, with a result that has nothing left to train for this method.

    A result would do that training by itself, outside the pool and its limits.
    """
    trained = {one.id: _trained(view, one) for one in method.trainings(view.result)}
    if not trained:
        return view
    key = (view.source.owner, ("result with", *trained, view.key))
    return replace(view, result=jobs.cache().first(key, view.result.having(trained)))


def _trained(view: View, method: TrainingMethod) -> CertifiedVote:
    result = view.result
    assert result.data and result.settings
    data, settings = result.data, method.deciding_settings(result.settings)
    admit(cost := method.cost(data, settings))

    def grow(progress: Progress) -> CertifiedVote:
        with room_for(cost) as threads:
            return method.train(data, settings, result.delta, threads, progress)

    name = ("trained", method.id, view.source.key, settings)
    title = f"Training the {method.label.lower()} vote"
    is_large = cost.seconds > turns.LARGE_SECONDS
    return jobs.compute(view.source.owner, name, grow, title, is_large=is_large)


def sweep_of(
    view: View,
    name: str,
    weighting: str,
    bounds: tuple[str, ...],
    repeats: int,
    preview: Callable[[pd.DataFrame], None],
) -> tuple[pd.DataFrame, list[Finding]]:
    """The sweep's numbers, and the findings of its runs that the sidebar's run does not have.

    Each point's ensemble comes from the cache if it is there, and goes into it if not.
    """
    base, sweep, store = view.result, SWEEPS[name], jobs.cache()
    seconds = 0.0
    if base.data and base.settings:
        check_work(seconds := repeats * sweep.ensembles * core_seconds(base.data, base.settings))
    findings: list[Finding] = []

    def run(progress: Progress, settings: Settings) -> Result:
        result = Result(
            _grow(store, view.source, settings, progress), base.delta, base.data, settings
        )
        findings.extend(finding for finding in result.findings if finding not in base.findings)
        return result

    job = ("sweep", view.key, name, weighting, bounds, repeats)
    so_far = (view.source.owner, ("so far", job))
    watch = partial(store.put, so_far)
    return jobs.compute(
        view.source.owner,
        job,
        lambda p: (sweep_frame(sweep, base, run, weighting, bounds, repeats, p, watch), findings),
        "Running the sweep",
        preview=jobs.Preview(partial(store.get, so_far), preview),
        is_large=seconds > turns.LARGE_SECONDS,
    )


def on_new_groups(view: View, weighting: str, noise: float) -> HoldOut:
    """The vote's mistakes on freshly generated groups of a synthetic set."""
    source, data, settings = view.source, view.result.data, view.result.settings
    assert data and settings
    rows, labels = new_groups(data.name, noise)
    threads = admit(cost_of(data, settings, len(rows)))

    def ask(progress: Progress) -> Codes:
        model = view.result.certified().passing_model(threads, progress)
        return model.ballots(data.encoder.transform(rows)).codes

    codes = jobs.compute(
        source.owner,
        ("votes on new groups", source.key, settings),
        ask,
        "Trying the vote on new patients",
    )
    predicted = view.result.weighted(weighting).predict(data.classes[codes])
    return HoldOut.of(predicted != labels.to_numpy())


def _family(source: ChosenData, settings: Settings) -> Key:
    """The cache key of the largest ensemble so far. A smaller one is its first voters."""
    return source.owner, ("ensemble", source.key, replace(settings, n_voters=1))


def _rows(source: ChosenData) -> int:
    """All the rows that the voters vote on."""
    if data := source.data:
        tested = len(data.test.label_codes) if data.test else 0
        return len(data.y) + tested + _unlabelled_rows(source)
    assert source.record
    votes, test = source.record.votes, source.record.test_votes
    return votes.n_rows + len(votes.unlabelled_codes) + (test.n_rows if test else 0)


def _classes(source: ChosenData) -> int:
    if data := source.data:
        return len((data.test or data).classes)
    assert source.record
    return len((source.record.test_votes or source.record.votes).classes)


def _unlabelled_rows(source: ChosenData) -> int:
    return 0 if source.unlabelled is None else int(source.unlabelled.shape[0])


def _grow(
    store: ByteCache, source: ChosenData, settings: Settings, progress: Progress
) -> VoteRecord:
    """Train the voters that the cache lacks, and keep them as they come. This runs in the pool."""
    assert source.data
    family = _family(source, settings)

    def keep(record: VoteRecord) -> None:
        if (largest := store.get(family)) is None or largest.n_voters < record.n_voters:
            store.put(family, record)

    with room_for(cost_of(source.data, settings, _unlabelled_rows(source))) as threads:
        record = train(
            source.data,
            settings,
            source.unlabelled,
            start=store.get(family),
            n_jobs=threads,
            progress=progress,
            watch=keep,
        )
    _ = record.votes.statistics
    keep(record)
    return record
