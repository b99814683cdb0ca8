"""Timing, peak memory, and the one line that reports a figure."""

import importlib
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Figure:
    """A measured value, and the range that it should lie in."""

    name: str
    value: float
    detail: str = ""
    most: float | None = None
    least: float | None = None

    @property
    def missed(self) -> bool:
        too_high = self.most is not None and self.value > self.most
        return too_high or (self.least is not None and self.value < self.least)

    def __str__(self) -> str:
        limits = {"≤": self.most, "≥": self.least}
        target = " ".join(
            f"{sign} {value:g}" for sign, value in limits.items() if value is not None
        )
        verdict = " MISSED" if self.missed else ""
        return f"{self.name:<58}{self.value:>8.3g}  {target:<8}{self.detail}{verdict}"


def misses_a_target(module: str) -> bool:
    """Print a benchmark's figures. It has its own process, so that it cannot disturb the next."""
    return in_fresh_process(_print_figures, module)[0]


def _print_figures(module: str) -> bool:
    missed = False
    for figure in importlib.import_module(module).figures():
        print(figure, flush=True)
        missed |= figure.missed
    return missed


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def ratio(
    name: str,
    work: Callable[[], object],
    baseline: Callable[[], object],
    most: float,
    repeats: int = 5,
) -> Figure:
    """The ratio of median times. The two alternate, after one warm-up each."""
    times = [(seconds(work), seconds(baseline)) for _ in range(repeats + 1)][1:]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    return Figure(name, ours / theirs, f"{ours:.3f} s against {theirs:.3f} s", most)


def in_fresh_process(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The work's value, and the peak resident memory of its process in GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    return work(*arguments), peak_gb(os.getpid())


def peak_gb(pid: int) -> float:
    """The most resident memory that a process has held so far."""
    with Path(f"/proc/{pid}/status").open() as status:
        peak = next(line for line in status if line.startswith("VmHWM"))
    return int(peak.split()[1]) * 1024 / 1e9
