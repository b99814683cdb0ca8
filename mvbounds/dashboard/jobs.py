"""How a page gets heavy work done: through the shared cache and pool, with visible progress."""

import secrets
import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.logger import get_logger

from mvbounds import limits
from mvbounds.dashboard.cache import ByteCache, Key
from mvbounds.dashboard.head_start import blank_chart
from mvbounds.dashboard.pool import JobPool
from mvbounds.progress import Progress

T = TypeVar("T")

PUBLIC = "everyone"

_POLL_SECONDS = 0.25  # a class that polls faster takes the GIL from the job that it waits for
_PREVIEW_SECONDS = 1.0  # the least time for which a preview stays, and that must be left for one
_CSS = " ".join(Path(__file__).with_name("waiting.css").read_text("utf-8").split())
_HIDE_STALE = f'<div class="waiting"><style>{_CSS}</style></div>'
LOG = get_logger("mvbounds")


@dataclass(frozen=True)
class Preview:
    """What a running job has to show so far, or None, and how a page draws that."""

    latest: Callable[[], Any]
    draw: Callable[[Any], None]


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
    slot: DeltaGenerator | None = None,
    preview: Preview | None = None,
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

    slot = slot or st.empty()  # made on a hit too, so that the page's elements keep their places
    found = store.get(key)
    return wait_for(key, cached_work, title, slot, preview) if found is None else found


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
) -> T:
    """Run a job. Each redraw lets Streamlit interrupt the wait when a control moves."""

    def logged_work(progress: Progress) -> T:
        began = time.perf_counter()
        value = work(progress)
        LOG.info("%s took %.2f s", title, time.perf_counter() - began)
        return value

    jobs, frame, shown, due = pool(), None, None, 0.0
    with jobs.attend(key, logged_work) as job:
        began = time.monotonic()
        while not wait([job.future], _POLL_SECONDS).done:
            if frame is None:
                frame = waiting_frame(slot)
                bar, picture = frame.empty(), frame.empty()
                blank_chart(picture)
            place = jobs.place_in_queue(job)
            status = (
                f"Queued: number {place} in line. {title} is to come." if place else f"{title}…"
            )
            bar.progress(min(job.done, 1.0), status)
            now = time.monotonic()
            ends_soon = (now - began) * (1 - job.done) < _PREVIEW_SECONDS * job.done
            if not preview or now < due or ends_soon:
                continue
            if (latest := preview.latest()) is not None and latest is not shown:
                with picture.container():
                    preview.draw(shown := latest)
                # A busy server draws slowly, and so less often.
                due = time.monotonic() + max(_PREVIEW_SECONDS, 4 * (time.monotonic() - now))
        if frame:
            slot.empty()
        return job.future.result()
