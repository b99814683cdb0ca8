"""`read_table` against `pandas.read_csv`, on long and wide UTF-8 files, each side on one core."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import mvbounds
from benchmarks.measure import Figure, ratio


def figures() -> Iterator[Figure]:
    core = {min(os.sched_getaffinity(0))}
    for thread in Path("/proc/self/task").iterdir():  # later threads inherit it
        os.sched_setaffinity(int(thread.name), core)
    rng, adult = np.random.default_rng(0), mvbounds.load_dataset("adult")
    numbers = pd.DataFrame(rng.normal(size=(530_000, 20)).round(6)).add_prefix("x")
    census = adult.X.join(adult.y).sample(960_000, replace=True, random_state=0)
    census.insert(0, "weight", rng.integers(10**6, size=len(census)))
    tables = {
        "numbers": numbers.assign(label=rng.choice(["sí", "no"], len(numbers))),
        "categories": census.rename(columns={"income": "label"}),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(path := Path(folder) / "table.csv", index=False)
            title = f"Reading {path.stat().st_size / 1e6:.0f} MB of {name} / pandas.read_csv"
            yield ratio(title, partial(mvbounds.read_table, path), partial(pd.read_csv, path), 2.5)
        wide = pd.DataFrame(rng.normal(size=(200, 20_000)).round(4)).add_prefix("x")
        wide = pd.concat([wide, tables["numbers"]["label"].head(200)], axis=1)
        wide.to_csv(path, index=False)
        title = "Reading 200 × 20,000 numbers / pandas.read_csv"
        yield ratio(title, partial(mvbounds.read_table, path), partial(pd.read_csv, path), 5, 3)
