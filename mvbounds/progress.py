"""How long work reports its progress."""

from collections.abc import Callable

# Called with the share of the work that is done. It may block to pause the work, or raise to
# cancel it.
Progress = Callable[[float], None]


def ignore_progress(done: float) -> None:
    """The `Progress` of work that nobody watches."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage, as a stretch of the whole."""
    return lambda done: progress(start + (end - start) * done)
