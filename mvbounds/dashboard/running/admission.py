"""Which jobs the server takes on. A job can be cancelled only between voters, so each is short."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import joblib

from mvbounds import limits
from mvbounds.exceptions import LimitError
from mvbounds.runs.cost import Cost

_BYTES_TO_WRITE = 8  # a cell is a pointer, and text is copied as it is joined and encoded
_LOCK = threading.Lock()
_HELD: list[float] = []  # the bytes of each training that has begun


def check_work(seconds: float) -> None:
    limits.WORK.check(
        seconds,
        f"This job, at about {seconds:,.0f} core-seconds,",
        "Use fewer voters, rows or repeats",
    )


def can_write(cells: int, characters: float) -> bool:
    return _writing_mib(cells, characters) <= limits.JOB_MIB.value


def check_writing(cells: int, characters: float, remedy: str) -> None:
    """Refuse a download whose cells and text would not fit: it may repeat a name in every row."""
    needed = _writing_mib(cells, characters)
    limits.JOB_MIB.check(needed, f"Writing this file, at about {needed:,.0f} MiB,", remedy)


def _writing_mib(cells: int, characters: float) -> float:
    return _BYTES_TO_WRITE * (cells + characters) / limits.MIB


def admit(cost: Cost) -> int:
    """Refuse a training that is past a limit, or give the number of threads that memory allows."""
    check_work(cost.seconds)
    least = (cost.shared_bytes + cost.bytes_per_thread) / limits.MIB
    limits.JOB_MIB.check(
        least,
        f"This job, at about {least:,.0f} MiB,",
        "Use fewer rows, classes or voters, or set a tree depth",
    )
    limits.VOTER_SECONDS.check(
        cost.slowest_voter,
        f"One of these voters, at about {cost.slowest_voter:,.1f} seconds,",
        "Use fewer rows, or another kind of voter",
    )
    room = limits.JOB_MIB.value * limits.MIB - cost.shared_bytes
    return max(1, int(min(joblib.cpu_count(), room / cost.bytes_per_thread)))


@contextmanager
def room_for(cost: Cost, model_bytes: float = 0.0) -> Iterator[int]:
    """`admit`, around the training itself. It keeps its votes, and any model, between its turns."""
    threads, needed = admit(cost), cost.shared_bytes + model_bytes
    with _LOCK:
        if sum(_HELD) + needed > limits.RUNNING_JOBS.value * limits.JOB_MIB.value * limits.MIB:
            raise LimitError(
                "The server is busy: other jobs hold the memory that this one needs. Try again "
                "soon, or use fewer rows or voters."
            )
        _HELD.append(needed)
    try:
        yield threads
    finally:
        with _LOCK:
            _HELD.remove(needed)
