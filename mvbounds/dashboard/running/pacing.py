"""Keep work that may be skipped, such as a preview, to a small share of the server's time."""

import threading
import time
from collections.abc import Callable

_REST = 4  # times as long as the work took


class Pacer:
    """Runs one piece of work at a time, and rests after each. Its callers never wait."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._busy, self._rested_at = clock, threading.Lock(), clock()

    def try_to(self, work: Callable[[], object]) -> bool:
        """Whether the work was done. It is skipped during other work and the rest after that."""
        if not self._busy.acquire(blocking=False):
            return False
        try:
            if (began := self._clock()) < self._rested_at:
                return False
            work()
            self._rested_at = (ended := self._clock()) + _REST * (ended - began)
            return True
        finally:
            self._busy.release()
