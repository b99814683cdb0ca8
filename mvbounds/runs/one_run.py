"""`run`: from a data set to a result, in one call."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from mvbounds.datasets import DATASETS, Dataset, load_dataset
from mvbounds.exceptions import GuaranteeWarning, InputError, check_delta
from mvbounds.io import read_rows, read_table
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.runs.cross_fitting import run_cross_fit
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import train

DataLike = str | os.PathLike[str] | Dataset | tuple[Any, Any]


def run(
    data: DataLike,
    n_voters: int = 100,
    bag_fraction: float = 1.0,
    delta: float = 0.05,
    seed: int = 0,
    n_jobs: int | None = -1,
    *,
    target: str | None = None,
    groups: Any = None,
    cross_fit: bool = False,
    unlabelled: str | os.PathLike[str] | pd.DataFrame | None = None,
    progress: Progress = ignore_progress,
    **settings: Any,
) -> Result:
    """Train an ensemble, ready to be weighted and bounded.

    `data` is a bundled set's id, a file, a `Dataset`, or a pair (X, y). The further `settings`
    are `kind`, `replace`, `max_depth`, `max_features`, `test_share` and `labelled_share`.
    `groups` is a column's name or one value a row: splits, bags and folds then draw whole groups.
    """
    chosen = Settings(n_voters=n_voters, bag_fraction=bag_fraction, seed=seed, **settings)
    delta, dataset = check_delta(delta), as_dataset(data, target, groups=groups)
    dataset.scope.warn()
    if unlabelled is not None and len(dataset.classes) != 2:
        raise InputError("Only DIS uses unlabelled rows, and it needs exactly two classes.")
    if isinstance(unlabelled, str | os.PathLike):
        unlabelled, _ = read_rows(unlabelled, dataset)
    result = run_checked(dataset, chosen, delta, cross_fit, unlabelled, n_jobs, progress)
    for warning in result.warnings:
        if warning not in dataset.warnings:
            warnings.warn(warning, GuaranteeWarning, stacklevel=2)
    return result


def run_checked(
    data: Dataset,
    settings: Settings,
    delta: float,
    cross_fit: bool,
    unlabelled: pd.DataFrame | None,
    n_jobs: int | None,
    progress: Progress,
) -> Result:
    """`run`, for input that has been loaded, checked and warned of."""
    middle = 0.5 if cross_fit else 1.0
    growing = part_of(progress, 0, middle)
    ensemble = train(data, settings, unlabelled, n_jobs=n_jobs, progress=growing)
    crossed = None
    if cross_fit:
        crossed = run_cross_fit(data, settings, delta, n_jobs, part_of(progress, middle, 1))
    return Result(ensemble, delta, data, settings, crossed)


def as_dataset(
    data: DataLike, target: str | None = None, groups: Any = None, **reading: Any
) -> Dataset:
    """A bundled set's id wins over a file of the same name: write ./letter for the file."""
    if isinstance(data, str | os.PathLike) and data not in DATASETS:
        if isinstance(data, str) and not os.path.lexists(Path(data).expanduser()):
            raise InputError(
                f"“{data}” is neither a file nor a bundled data set: {', '.join(DATASETS)}."
            )
        if groups is None or isinstance(groups, str):
            return read_table(Path(data), target, groups=groups, **reading)
        return read_table(Path(data), target, **reading).with_groups(groups)
    if isinstance(data, str):
        data = load_dataset(data)
    elif isinstance(data, tuple) and len(data) == 2:
        data = Dataset(*data)
    elif isinstance(data, Dataset):
        data = replace(data)  # a snapshot: X or y may have been edited since its codes were made
    else:
        raise InputError("The data must be a bundled set's id, a path, a Dataset or a pair (X, y).")
    if target not in (None, data.y.name):
        raise InputError(f"Only a file takes a target. This data's is “{data.y.name}”.")
    data = data.with_groups(groups)
    return data.without_equal_rows() if reading.get("drop_equal_rows") else data
