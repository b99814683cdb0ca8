"""How time and memory grow with cores, rows and voters."""

import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mvbounds
from benchmarks.measure import Figure, in_fresh_process, seconds
from mvbounds.runs.result import Result
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS

_NOISE = 1.25  # timings this far above the ideal growth still count as on it


def figures() -> Iterator[Figure]:
    one, two = (study_seconds(jobs) for jobs in (1, 2))
    yield Figure(
        "Study on two cores, speed-up", one / two, f"{two:.0f} s against {one:.0f} s", least=1.7
    )
    base = after_growing(100_000, 100)
    for name, size, ideal in (
        ("10× rows", (1_000_000, 100), 10),
        ("10× voters", (100_000, 1000), 100),
    ):
        larger = after_growing(*size)
        for what, unit, before, after in zip(
            ("Time", "Memory"), ("s", "MB"), base, larger, strict=True
        ):
            detail = f"{after:.3g} {unit} against {before:.3g} {unit}"
            yield Figure(
                f"{what} of all but tree growing, {name}", after / before, detail, ideal * _NOISE
            )
    took, peak = in_fresh_process(million_rows)
    yield Figure("Peak memory in GB, a million rows and 100 voters", peak, f"{took:.0f} s", 4)


def study_seconds(jobs: int) -> float:
    """The whole command, with the start of Python and of its workers."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--repeats", "24", "--jobs", str(jobs), "--out", str(Path(folder) / "study.csv")]
        command = [sys.executable, "-m", "mvbounds", "study", "letter", "pendigits", *options]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def after_growing(rows: int, voters: int) -> tuple[float, float]:
    """Seconds and peak MB from predictions to every bound and test error."""
    rng = np.random.default_rng(0)
    labels, hardness = rng.integers(5, size=rows, dtype=np.int8), rng.random(rows) * 0.4
    predictions = np.array([(labels + (rng.random(rows) < hardness)) % 5 for _ in range(voters)]).T
    mask, cut = np.array([rng.random(rows) < 0.368 for _ in range(voters)]).T, rows // 5

    def work() -> None:
        votes = mvbounds.Votes(predictions[cut:], labels[cut:], mask[cut:])
        test = mvbounds.Votes(predictions[:cut], labels[:cut])
        Result(VoteRecord(votes, test), 0.05).to_frame(MAIN_WEIGHTINGS)

    took = min(seconds(work) for _ in range(3))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return took, peak / 1e6


def million_rows() -> float:
    data = mvbounds.load_dataset("moons", rows=1_000_000)
    return seconds(lambda: mvbounds.run(data).to_dict())
