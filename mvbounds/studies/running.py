"""`study`: repeated runs on several data sets, saved as each one ends."""

import dataclasses
import os
import unicodedata
import warnings
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pandas as pd

from mvbounds.checks.finding import warnings_of
from mvbounds.datasets.checked import checked
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import GuaranteeWarning, InputError, check_whole, own_errors
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.one_run import DataLike, as_dataset
from mvbounds.runs.settings import Settings
from mvbounds.stored.results_file import EARLIER_MIXED, combine, whole_runs
from mvbounds.studies.executors import Outcome, Task, on_cluster, on_local_cores
from mvbounds.studies.plan import Plan
from mvbounds.studies.same_voters import refuse_other_voters
from mvbounds.studies.saving import locked, results_path, save
from mvbounds.studies.table import (
    OwnBoundWarning,
    advice_on_kinds,
    bound_failures,
    read_results,
    study_warnings,
)
from mvbounds.text import quoted
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule


class StudyWarning(UserWarning):
    """A run of a study failed. The others go on, and the next start tries it again.

    Examples
    --------
    Raise an error after a study in which any run failed:

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=mvbounds.StudyWarning):
    ...     table = mvbounds.study("moons", 1, n_voters=5, n_jobs=1)
    """


@own_errors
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
    n_voters: int = 100,
    kind: Any = "forest",
    bag_fraction: float = 1.0,
    replace: bool = True,
    max_depth: int | None = None,
    max_features: str | int | float | None = None,
    test_share: float = 0.2,
    labelled_share: float = 1.0,
    seed: int = 0,
    validation_share: float = 0.0,
    prior: Any = None,
    bounds: Iterable[BoundRule] = (),
) -> pd.DataFrame:
    """Run every data set several times, and tabulate each run's test errors and bounds.

    Parameters
    ----------
    data : str, path, Dataset, (X, y), or a list of these
        The data sets, each with a name of its own.
    repeats : int
        The number of runs on each data set.
    out : str or path, optional
        The results file, saved after every run. If it exists, only the runs that it lacks are done.
        A second study on the same file is refused while the first goes on.
    groups : str, array-like or False, optional
        A column's name, one value a row, or False for independent rows, as in `run`.
    delta : float, default 0.05
        The chance that a bound fails.
    cross_fit : bool, default False
        Add a row for the cross-fit vote to each run.
    n_jobs : int, default -1
        The number of processes, or −1 for one a core.
    scheduler : str, optional
        The address of a Dask scheduler, to run there instead.
    progress : callable, optional
        Called with the share of the runs that are done.
    n_voters, kind, bag_fraction, replace, max_depth, max_features, test_share, labelled_share
        As in `run`. The test share must be above 0.
    seed : int, default 0
        Repeat r runs with the seed `seed` + r.
    validation_share, prior, bounds
        As in `run`. A resumed study knows your own bounds by their ids alone, so give a changed
        formula a new id.

    Returns
    -------
    DataFrame
        One row per data set, repeat and weighting. docs/studies.md lists the columns.

    Warns
    -----
    GuaranteeWarning
        For each repair, and each guarantee that is withheld. The table records them too.
    StudyWarning
        For each run that failed.

    Examples
    --------
    >>> table = mvbounds.study("moons", 2, n_voters=5, n_jobs=1)
    >>> table.query("weighting == 'tnd'")["repeat"].tolist()
    [0, 1]
    """
    voters = (n_voters, kind, bag_fraction, replace, max_depth, max_features)
    settings = Settings(*voters, test_share, labelled_share, seed, validation_share)
    plan = Plan(settings, delta, cross_fit, prior, checked_bounds(bounds))
    repeats = check_whole(repeats, "The number of repeats", 1)
    if not isinstance(out, str | os.PathLike | None) or not isinstance(scheduler, str | None):
        raise InputError("out must be a path, and scheduler an address such as tcp://host:8786.")
    if not callable(progress):
        raise InputError("progress must be a function that takes the share of work done.")
    path, datasets = None if out is None else results_path(out), _datasets(data, groups)
    foreseen = [f"{quoted(d.name)}: {said}" for d in datasets for said in warnings_of(d.findings)]
    for message in foreseen:
        warnings.warn(message, GuaranteeWarning, stacklevel=3)
    table, tasks = _resume(path, plan, datasets, repeats)
    failures: list[Outcome] = []

    def execute(tasks: Sequence[Task]) -> Generator[Outcome]:
        if scheduler and tasks:
            return on_cluster(plan, tasks, scheduler)
        return on_local_cores(plan, tasks, n_jobs)

    with ExitStack() as held:
        if path and tasks:  # a finished study needs no right to write
            held.enter_context(locked(path))
            table, tasks = _resume(path, plan, datasets, repeats)  # another may just have ended
            refuse_other_voters(table, datasets, execute, path)
            save(table, path)  # a path that cannot be written fails now, and not after a run
        for finished, outcome in enumerate(held.enter_context(closing(execute(tasks))), start=1):
            if outcome.rows is None:
                failures.append(outcome)
            else:
                is_cut = (table["dataset"] == outcome.dataset) & (table["repeat"] == outcome.repeat)
                table = combine([table[~is_cut], outcome.rows])
                if path:
                    save(table, path)
            progress(finished / len(tasks))
    for name, repeat, _, failure in failures:
        message = f"Repeat {repeat} on {quoted(name)} failed. {failure}"
        warnings.warn(message, StudyWarning, stacklevel=3)
    for message in study_warnings(table):
        if message not in foreseen:
            warnings.warn(message, GuaranteeWarning, stacklevel=3)
    for message in bound_failures(table).values():
        warnings.warn(message, OwnBoundWarning, stacklevel=3)
    return table


def _datasets(data: DataLike | list[DataLike], groups: Any) -> list[Dataset]:
    is_names = isinstance(data, tuple) and all(
        isinstance(d, str | os.PathLike | Dataset) for d in data[:1]
    )
    many: Any = data if isinstance(data, list) or is_names else [data]
    # Reading the file trims and NFC-normalises names, and a resumed study must match them.
    datasets = [
        dataclasses.replace(d, name=unicodedata.normalize("NFC", d.name).strip())
        for d in (checked(as_dataset(one, groups=groups)) for one in many)
    ]
    if not datasets or len({dataset.name for dataset in datasets}) < len(datasets):
        raise InputError("A study needs at least one data set, and each with a name of its own.")
    return datasets


def _resume(
    path: Path | None, plan: Plan, datasets: Sequence[Dataset], repeats: int
) -> tuple[pd.DataFrame, list[Task]]:
    """The file's rows, and the runs that it lacks in whole or in part."""
    table = combine([])
    if path and path.is_file():
        _refuse_to_mix(table := read_results(path), plan, datasets, path)
    done = whole_runs(table)
    return table, [(d, r) for r in range(repeats) for d in datasets if (d.name, r) not in done]


def _refuse_to_mix(table: pd.DataFrame, plan: Plan, datasets: Sequence[Dataset], out: Path) -> None:
    if table.empty:
        return
    stored = table.iloc[:1].to_dict("records")[0]
    if (stored["kind"], plan.settings.kind) == (EARLIER_MIXED, "mixed"):
        raise InputError(
            f"“{out}” holds the mixed learners of an earlier release, whose nearest neighbours "
            "kept every row of a large bag. They now keep a sample, so the study cannot go on. "
            "Write to another file. The old one still opens with read_study."
        )
    differences = [
        f"{name} is {stored[name]} there and {value} here"
        for name, value in plan.columns().items()
        if stored[name] != value
    ]
    for dataset in datasets:
        runs = table[table["dataset"] == dataset.name]
        if set(runs["data_sha256"]) - {dataset.digest}:
            differences.append(
                f"the data in {quoted(dataset.name)} has changed, or its groups have"
            )
        if dataset.scope.withheld and (runs["guarantee"] < 1).any():
            differences.append(f"the guarantees on {quoted(dataset.name)} are withheld only here")
        declared = runs["declared_independent"].dropna()
        if (declared != dataset.is_declared_independent).any():
            where = "here" if dataset.is_declared_independent else "there"
            differences.append(
                f"the rows of {quoted(dataset.name)} are declared independent only {where}"
            )
    if differences:
        raise InputError(
            f"“{out}” was made with other settings: {'; '.join(differences)}. Use the same "
            f"settings, or write to another file.{advice_on_kinds([stored['kind']])}"
        )
