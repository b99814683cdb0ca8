"""The time that all checks on the rows take together, against the default job without them."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np
from scipy import sparse

import mvbounds
from benchmarks.measure import Figure, seconds
from mvbounds.datasets.checked import checked
from mvbounds.progress import ignore_progress
from mvbounds.runs.one_run import run_checked
from mvbounds.runs.settings import Settings
from validity.dependent_tables import few_copies, sensor_log, stolen_cards
from validity.tables import many_visits, patients

_REPEATS = 5
_SHARE, _SECONDS = 0.15, 0.2  # the checks may take whichever is more


def figures() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(2000, 2000)).round(2)  # every column repeats hundreds of values
    words: Any = sparse.random(5000, 20_000, 0.002, "csr", random_state=rng)
    # Under another name, a bundled set is checked as a user's table would be.
    bundled = ("breast_cancer", "pendigits", "letter", "adult", "satimage")
    tables = {name: replace(mvbounds.load_dataset(name), name="table") for name in bundled}
    for draw in (many_visits, patients, stolen_cards, few_copies, sensor_log):
        sample = draw(rng)
        tables[draw.__name__.replace("_", " ")] = mvbounds.Dataset(sample.X, sample.y)
    tables["2,000 × 2,000"] = mvbounds.Dataset(wide, wide[:, :50].sum(axis=1) > 0)
    tables["sparse 5,000 × 20,000"] = mvbounds.Dataset(words, words[:, :500].sum(axis=1).A1 > 0.4)
    for name, data in tables.items():
        yield _relative_time(name, data)


def _relative_time(name: str, data: mvbounds.Dataset) -> Figure:
    def job() -> None:
        run_checked(ready, Settings(), 0.05, False, None, -1, ignore_progress).to_frame()

    ready = checked(data)
    times = [(seconds(lambda: checked(data)), seconds(job)) for _ in range(_REPEATS + 1)][1:]
    ours, theirs = map(median, zip(*times, strict=True))
    most = round(max(_SHARE, _SECONDS / theirs), 3)
    return Figure(
        f"Checks over the job, {name}", ours / theirs, f"{ours:.3f} s against {theirs:.3f} s", most
    )
