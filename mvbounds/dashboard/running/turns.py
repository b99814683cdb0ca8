"""A page about a large result is itself a job of the pool.

Whatever such a page works out grows with the result: weights, bounds, pairs, margins, curves. So
its script waits for a turn before it touches the result, and holds that turn until it ends or waits
for another job. No page has to say which of its steps are slow.

A link that was drawn before from the same result skips the queue, unless that too proved slow.
"""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from weakref import WeakKeyDictionary

from mvbounds.dashboard.running.pool import Job, JobPool

# A page about a result of this size takes about half a second.
_LARGE_SIZE = 5_000_000
_VOTES_A_PAIR = 20  # a pair of voters costs a page about as much as so many votes
_VOTES_A_ROW = 25  # and a row at least so many, since a rule sorts the rows
LARGE_SECONDS = 10  # estimated, on one core: a job that needs more is large too
_QUICK_SECONDS = 1.0  # of the page's own thread, so that a busy server does not add to them

# For each result, the links that were drawn from it, and whether each is quick to draw again.
_DRAWN: WeakKeyDictionary[object, dict[Hashable, bool]] = WeakKeyDictionary()


def is_large(rows: int, voters: int, classes: int) -> bool:
    return rows * max(voters, classes, _VOTES_A_ROW) + _VOTES_A_PAIR * voters**2 > _LARGE_SIZE


class PageTurn:
    """The place that one run of a page has in the pool."""

    def __init__(self, link: Hashable) -> None:
        self.link, self.is_large = link, False
        self.results: list[object] = []
        self.has_begun = threading.Event()
        self._place = ExitStack()

    def is_quick_with(self, result: object) -> bool:
        return result is not None and _DRAWN.get(result, {}).get(self.link, False)

    def note_drawn(self, seconds: float) -> None:
        """The first drawing fills the result's caches, so only a later one's time counts."""
        for result in set(self.results) if self.is_large else ():
            links = _DRAWN.setdefault(result, {})
            links[self.link] = self.link not in links or seconds < _QUICK_SECONDS

    def ask(self, pool: JobPool) -> Job:
        """Join the queue. The job only keeps a slot, while the page works in its own thread."""
        begun, ended = self.has_begun, threading.Event()

        def keep_slot(_: object) -> None:
            begun.set()
            ended.wait()

        self._place.callback(ended.set)
        return self._place.enter_context(pool.attend(object(), keep_slot, is_large=True))

    def give_up(self) -> None:
        self._place.close()
        self.has_begun = threading.Event()


_current: ContextVar[PageTurn | None] = ContextVar("turn", default=None)


def current() -> PageTurn | None:
    """None outside a page, as in a fragment's rerun."""
    return _current.get()


@contextmanager
def page(link: Hashable) -> Iterator[None]:
    """Around a page's script. However that ends, its turn ends too."""
    mark = _current.set(turn := PageTurn(link))
    began = time.thread_time()
    try:
        yield
        turn.note_drawn(time.thread_time() - began)
    finally:
        turn.give_up()
        _current.reset(mark)
