"""`study`: repeated runs on several data sets, saved as each one ends."""

import os
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mvbounds.datasets import Dataset
from mvbounds.exceptions import GuaranteeWarning, InputError, check_whole
from mvbounds.io import to_csv, write_atomically
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs import DataLike, Settings, as_dataset
from mvbounds.studies.executors import on_cluster, on_local_cores
from mvbounds.studies.plan import Plan
from mvbounds.studies.results_file import combine, read_study
from mvbounds.text import quoted


class StudyWarning(UserWarning):
    """A run of a study failed. The others go on, and the next start tries it again."""


def study(
    data: DataLike | list[DataLike],
    repeats: int,
    out: str | os.PathLike[str] | None = None,
    *,
    groups: Any = None,
    delta: float = 0.05,
    cross_fit: bool = False,
    n_jobs: int | None = -1,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
    **settings: Any,
) -> pd.DataFrame:
    """Run every data set `repeats` times, and return one row per run and weighting.

    `settings` are those of `run`, such as `n_voters` and `seed`. If `out` exists, only the runs
    that it lacks are done. `scheduler` is the address of a Dask scheduler.
    """
    plan = Plan(Settings(**settings), delta, cross_fit)
    repeats = check_whole(repeats, "The number of repeats", 1)
    datasets = _datasets(data, groups)
    table = combine([])
    if out is not None and Path(out).is_file():
        table = read_study(out)
        _refuse_to_mix(table, plan, datasets, out)
    done = set(zip(table["dataset"], table["repeat"], strict=True))
    tasks = [(d, r) for r in range(repeats) for d in datasets if (d.name, r) not in done]
    if not tasks:
        return table
    _save(table, out)  # a path that cannot be written fails now, and not after the first run
    outcomes = (
        on_cluster(plan, tasks, scheduler) if scheduler else on_local_cores(plan, tasks, n_jobs)
    )
    failures = []
    for finished, outcome in enumerate(outcomes, start=1):
        if outcome.rows is None:
            failures.append(outcome)
        else:
            _save(table := combine([table, outcome.rows]), out)
        progress(finished / len(tasks))
    for name, repeat, _, failure in failures:
        message = f"Repeat {repeat} on {quoted(name)} failed. {failure}"
        warnings.warn(message, StudyWarning, stacklevel=2)
    return table


def _datasets(data: DataLike | list[DataLike], groups: Any) -> list[Dataset]:
    is_names = isinstance(data, tuple) and isinstance(data[0], str | os.PathLike | Dataset)
    many: Any = data if isinstance(data, list) or is_names else [data]
    # A name must be the same once it is read back from the file, which trims and composes text.
    datasets = [
        replace(d, name=unicodedata.normalize("NFC", d.name).strip())
        for d in (as_dataset(one, groups=groups) for one in many)
    ]
    if not datasets or len({dataset.name for dataset in datasets}) < len(datasets):
        raise InputError("A study needs at least one data set, and each with a name of its own.")
    for dataset in datasets:
        for warning in dataset.warnings:
            warnings.warn(f"{quoted(dataset.name)}: {warning}", GuaranteeWarning, stacklevel=3)
    return datasets


def _refuse_to_mix(
    table: pd.DataFrame, plan: Plan, datasets: Sequence[Dataset], out: str | os.PathLike[str]
) -> None:
    if table.empty:
        return
    stored = table.iloc[:1].to_dict("records")[0]
    differences = [
        f"{name} is {stored[name]} there and {value} here"
        for name, value in plan.columns().items()
        if stored[name] != value
    ]
    for dataset in datasets:
        if set(table["data_sha256"][table["dataset"] == dataset.name]) - {dataset.digest}:
            differences.append(f"the data in {quoted(dataset.name)} has changed")
    if differences:
        raise InputError(
            f"“{out}” was made with other settings: {'; '.join(differences)}. Use the same "
            "settings, or write to another file."
        )


def _save(table: pd.DataFrame, out: str | os.PathLike[str] | None) -> None:
    if out is not None:
        write_atomically(out, to_csv(table).encode())
