"""What training does to the process's warning filters."""

import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from mvbounds.shared_context import SharedContext
from mvbounds.training.voter import Learner


class _LastingFilters(list[Any]):
    """Filters that `warnings.resetwarnings` cannot empty, and whose copies are the same.

    Around each parallel task, even with one job, scikit-learn empties the process's filters and
    fills them again. Tasks in two threads would copy each other's empty list, and lose them all.
    """

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _LastingFilters(found) if isinstance(index, slice) else found

    def __setitem__(self, index: Any, value: Any) -> None:
        if index != slice(None) or value:
            super().__setitem__(index, value)

    def __delitem__(self, index: Any) -> None:
        if index != slice(None):
            super().__delitem__(index)


@contextmanager
def _lasting_copy() -> Iterator[None]:
    if getattr(sys.flags, "context_aware_warnings", False):  # each thread has filters of its own
        yield
        return
    with warnings.catch_warnings():
        warnings.filters = _LastingFilters(warnings.filters)
        yield


# Wrap any code that runs a learner in it: the caller's filters hold, and are as before afterwards.
keeping_filters = SharedContext(_lasting_copy).hold


def silence_learners() -> None:
    """Silence built-in learners about hard bags. A poor fit shows in the voter's loss anyway."""
    for category in (RuntimeWarning, UserWarning):
        warnings.filterwarnings("ignore", category=category, module="sklearn|numpy")


@contextmanager
def silenced() -> Iterator[None]:
    """`silence_learners` for a while. Filters belong to the process: only its main thread may."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    with keeping_filters(), warnings.catch_warnings():
        silence_learners()
        yield


def quiet(learners: Sequence[Learner]) -> AbstractContextManager[None]:
    """`silenced`, if any of these learners is built in."""
    return silenced() if any(learner.is_silenced for learner in learners) else nullcontext()
