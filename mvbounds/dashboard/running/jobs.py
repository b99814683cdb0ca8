"""How a page gets heavy work done: through the shared cache and pool, with visible progress."""

import secrets
import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.logger import get_logger

from mvbounds import limits
from mvbounds.dashboard.internals.head_start import blank_chart
from mvbounds.dashboard.running import turns
from mvbounds.dashboard.running.cache import ByteCache, Key
from mvbounds.dashboard.running.pacing import Pacer
from mvbounds.dashboard.running.pool import JobPool
from mvbounds.progress import Progress

T = TypeVar("T")

PUBLIC = "everyone"

_POLL_SECONDS = 0.25  # a class that polls faster takes the GIL from the job that it waits for
_PREVIEW_SECONDS = 1.0  # the least time for which a preview stays, and that must be left for one
_CSS = " ".join(
    (Path(__file__).parents[1] / "internals" / "waiting.css").read_text("utf-8").split()
)
_HIDE_STALE = f'<div class="waiting"><style>{_CSS}</style></div>'
LOG = get_logger("mvbounds")


@dataclass(frozen=True)
class Preview:
    """What a running job has to show so far, or None, and how a page draws that."""

    latest: Callable[[], Any]
    draw: Callable[[Any], None]

    def draw_in(self, place: DeltaGenerator, so_far: Any) -> None:
        with place.container():
            self.draw(so_far)


@st.cache_resource(show_spinner=False)
def _preview_pacer() -> Pacer:
    """One for all visitors: a class's previews would starve the job that it waits for."""
    return Pacer()


@st.cache_resource(show_spinner=False)
def pool() -> JobPool:
    return JobPool(int(limits.RUNNING_JOBS.value))


@st.cache_resource(show_spinner=False)
def cache() -> ByteCache:
    return ByteCache(limits.CACHE_MIB.value * limits.MIB)


@st.cache_resource(show_spinner=False, scope="session", on_release=lambda v: cache().forget(v))
def visitor() -> str:
    """The cache owner of all that comes from this visitor's uploads, until they disconnect."""
    return secrets.token_hex()


def compute(
    owner: str,
    name: Hashable,
    work: Callable[[Progress], T],
    title: str,
    preview: Preview | None = None,
    *,
    is_large: bool = False,
    nbytes: float = 0.0,
) -> T:
    """The cached value, or else the value of `work` once the pool has run it.

    `title` is shown and logged, so it must hold none of a user's text.
    """
    key: Key = (owner, name)
    store = cache()

    def cached_work(progress: Progress) -> T:
        value = store.get(key)  # an equal job may have ended since the look below
        if value is None:
            store.put(key, value := work(progress))
        return value

    slot = st.empty()  # made on a hit too, so that the page's elements keep their places
    found: T | None = store.get(key)
    if found is not None:
        return found
    return wait_for(key, cached_work, title, slot, preview, is_large=is_large, nbytes=nbytes)


def take_turn(slot: DeltaGenerator, cached: object = None) -> None:
    """Wait until the pool lets this page work on a large result, which may be `cached` already."""
    if not (turn := turns.current()):
        return
    turn.is_large = True
    if turn.has_begun.is_set() or turn.is_quick_with(cached):
        return
    job, bar = turn.ask(jobs := pool()), None
    while not turn.has_begun.wait(_POLL_SECONDS):
        bar = bar or waiting_frame(slot).empty()
        bar.progress(0.0, _status("This page", jobs.place_in_queue(job)))
    if bar:
        slot.empty()


def in_turn(work: Callable[[], T]) -> Callable[[], T]:
    """Work that a page leaves for later, such as a download. A large page's goes to the pool."""
    if not (turn := turns.current()) or not turn.is_large:
        return work
    return in_pool(lambda _: work(), is_large=True)


def in_pool(work: Callable[[Progress], T], *, is_large: bool) -> Callable[[], T]:
    """Work for later that always goes to the pool, since it may train."""
    jobs, turn = pool(), turns.current()
    is_large = is_large or (turn is not None and turn.is_large)

    def queued_work() -> T:
        with jobs.attend(queued_work, work, is_large=is_large) as job:
            value: T = job.future.result()
            return value

    return queued_work


def waiting_frame(slot: DeltaGenerator) -> DeltaGenerator:
    """A place for a progress bar. While it is there, the last run's results below it are hidden."""
    both = slot.container()
    frame = both.container()
    both.markdown(_HIDE_STALE, unsafe_allow_html=True)
    return frame


def wait_for(
    key: Key,
    work: Callable[[Progress], T],
    title: str,
    slot: DeltaGenerator,
    preview: Preview | None = None,
    *,
    is_large: bool = False,
    nbytes: float = 0.0,
) -> T:
    """Run a job. Each redraw lets Streamlit interrupt the wait when a control moves.

    A large page's jobs are large too, and it gives up its turn while it waits for them.
    """

    def logged_work(progress: Progress) -> T:
        began = time.perf_counter()
        value = work(progress)
        LOG.info("%s took %.2f s", title, time.perf_counter() - began)
        return value

    jobs, frame, shown, due = pool(), None, None, 0.0
    turn = turns.current()
    on_large_page = turn is not None and turn.is_large
    with jobs.attend(key, logged_work, is_large=is_large or on_large_page, nbytes=nbytes) as job:
        if turn:
            turn.give_up()
        began = time.monotonic()
        while not wait([job.future], _POLL_SECONDS).done:
            if frame is None:
                frame = waiting_frame(slot)
                bar, picture = frame.empty(), frame.empty()
                blank_chart(picture)
            bar.progress(min(job.done, 1.0), _status(title, jobs.place_in_queue(job)))
            now = time.monotonic()
            ends_soon = (now - began) * (1 - job.done) < _PREVIEW_SECONDS * job.done
            if not preview or now < due or ends_soon:
                continue
            is_new = (latest := preview.latest()) is not None and latest is not shown
            if is_new and _preview_pacer().try_to(partial(preview.draw_in, picture, latest)):
                shown, due = latest, time.monotonic() + _PREVIEW_SECONDS
    if on_large_page:
        take_turn(slot)
    if frame:
        slot.empty()
    value: T = job.future.result()
    return value


def _status(title: str, place: int | None) -> str:
    return f"Queued: number {place} in line. {title} is to come." if place else f"{title}…"
