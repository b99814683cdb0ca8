"""The part of a run's time that goes into measuring dependence, on tables of several shapes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

import mvbounds
from benchmarks.measure import Figure, ratio
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import train
from validity.tables import many_visits

_REPEATS = 7


def figures() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(2000, 2000)).round(2)  # every column repeats hundreds of values
    words: Any = sparse.random(5000, 20_000, 0.002, "csr", random_state=rng)
    visits = many_visits(rng)
    tables = {
        "breast_cancer": mvbounds.load_dataset("breast_cancer"),
        "pendigits": mvbounds.load_dataset("pendigits"),
        "letter": mvbounds.load_dataset("letter"),
        "120 people × 25 rows": mvbounds.Dataset(visits.X, visits.y),
        "2,000 × 2,000": mvbounds.Dataset(wide, wide[:, :50].sum(axis=1) > 0),
        "sparse 5,000 × 20,000": mvbounds.Dataset(words, words[:, :500].sum(axis=1).A1 > 0.4),
    }
    for name, data in tables.items():
        yield _relative_time(name, data)


def _relative_time(name: str, data: mvbounds.Dataset) -> Figure:
    """Finding, probing and testing the keys, against training alone."""
    unmeasured = data.with_groups(False)
    ensemble = train(data, Settings(), n_jobs=-1)
    test = ensemble.leak_test
    assert test
    unchecked = [replace(data) for _ in range(_REPEATS + 1)]  # one is for the warm-up

    def measure() -> None:
        checks = unchecked.pop().checks
        _ = checks.keys, checks.probe, test.find(ensemble.votes)

    training = partial(train, unmeasured, Settings(), n_jobs=-1)
    return ratio(f"Measuring leaks over training, {name}", measure, training, 0.05, _REPEATS)
