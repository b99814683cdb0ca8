"""`run`: from a data set to a result, in one call."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mvbounds.checks.finding import announce
from mvbounds.datasets.catalog import DATASETS, load_dataset
from mvbounds.datasets.checked import checked
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import as_pandas
from mvbounds.exceptions import InputError, check_delta, own_errors
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.frames import with_types
from mvbounds.io.later_frames import typed_rows
from mvbounds.io.tables import read_rows, read_table
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.runs.given_test import load_for_test, with_test
from mvbounds.runs.methods.cross_fit import CROSS_FIT
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import train
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.weights.priors import check_prior

DataLike = str | os.PathLike[str] | Dataset | tuple[Any, Any]


@own_errors
def run(
    data: DataLike,
    n_voters: int = 100,
    bag_fraction: float = 1.0,
    delta: float = 0.05,
    seed: int = 0,
    n_jobs: int | None = -1,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    groups: Any = None,
    test: Any = None,
    cross_fit: bool = False,
    unlabelled: str | os.PathLike[str] | pd.DataFrame | None = None,
    kind: Any = "forest",
    replace: bool = True,
    max_depth: int | None = None,
    max_features: str | int | float | None = None,
    test_share: float = 0.2,
    labelled_share: float = 1.0,
    validation_share: float = 0.0,
    prior: ArrayLike | None = None,
    bounds: Iterable[BoundRule] = (),
    progress: Progress = ignore_progress,
) -> Result:
    """Train an ensemble, ready to be weighted and bounded.

    Parameters
    ----------
    data : str, path, Dataset or (X, y)
        A bundled set's id, a file that `read_table` reads, or the rows themselves.
    n_voters : int, default 100
        The size of the ensemble. A smaller one is the first voters of a larger one.
    bag_fraction : float, default 1.0
        The draws for a voter's bag, as a share of the training rows.
    delta : float, default 0.05
        The chance that a bound fails.
    seed : int, default 0
        Decides the split and the voters, whatever `n_jobs` is.
    n_jobs : int, default -1
        The number of threads, or −1 for one a core.
    target : str, optional
        A file's label column.
    features : list of str, optional
        The columns to learn from. By default all, less those that look like an identifier.
    groups : str, array-like or False, optional
        A column's name, or one value a row. Splits, bags and folds then draw whole groups. False
        says that you have checked that the rows are independent. By default the rows are measured,
        and put in groups if they need it. The certificate records who decided.
    test : path, Dataset or (X, y), optional
        Test rows to use in place of `test_share`. Columns and classes are matched by name.
    cross_fit : bool, default False
        Train the cross-fit vote now and put it in `to_dict`. Otherwise it waits to be asked for.
    unlabelled : DataFrame or path, optional
        Further rows from the same source, which only the DIS bound uses.
    kind : str, classifier or list of classifiers, default "forest"
        The trees of a "forest", "extra" trees, "bagged" trees, "stumps", or "mixed": logistic
        regression, nearest neighbours, naive Bayes, discriminant analysis and trees in turn. Your
        own classifiers take turns too, and get numbers, with categories coded and gaps as NaN.
    replace : bool, default True
        Whether bags are drawn with replacement.
    max_depth : int, optional
        The greatest depth of a tree.
    max_features : {"sqrt", "log2", "all"}, int or float, optional
        The features that a tree tries at each split, as a rule, a count or a share.
    test_share : float, default 0.2
        The share of the rows that is set aside to test. It may be 0.
    labelled_share : float, default 1.0
        The share of the training rows that keep their labels.
    validation_share : float, default 0.0
        The share of the training rows that is held back to score every voter, in place of
        out-of-bag scoring. With it, ``replace=False`` trains each voter on all the other rows.
    prior : array-like, optional
        One share per voter, fixed before any row is seen. By default, uniform.
    bounds : iterable of BoundRule, optional
        Your own bounds, to stand beside the built-in ones.
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    Result
        It gives each method's certificate, test error and model.

    Warns
    -----
    GuaranteeWarning
        If a check repaired the run, or withheld its guarantee.

    Examples
    --------
    >>> result = mvbounds.run("breast_cancer", n_voters=10, seed=1)
    >>> result.votes.n_rows, result.test_votes.n_rows
    (455, 114)
    """
    chosen = Settings(
        n_voters,
        kind,
        bag_fraction,
        replace,
        max_depth,
        max_features,
        test_share,
        labelled_share,
        seed,
        validation_share,
    )
    own = checked_bounds(bounds)
    check_prior(prior, chosen.voter_names)
    if not callable(progress):
        raise InputError("progress must be a function that takes the share of work done.")
    delta = check_delta(delta)
    named = {} if features is None else {"features": features}
    if test is None:
        dataset = checked(as_dataset(data, target, groups, **named))
    else:
        dataset, test_groups = load_for_test(
            lambda by: as_dataset(data, target, by, **named), groups
        )
        dataset = with_test(dataset, test, groups=test_groups)
    if dataset.test:
        chosen = dataclasses.replace(chosen, test_share=0.0)
    announce(dataset.findings, 3)
    if (
        unlabelled is not None
        and not isinstance(unlabelled, str | os.PathLike)
        and np.ndim(unlabelled) != 2
    ):
        raise InputError("The unlabelled rows must be a DataFrame, an array of rows or a path.")
    if unlabelled is not None and len(dataset.classes) != 2:
        raise InputError("Only DIS uses unlabelled rows, and it needs exactly two classes.")
    if unlabelled is not None:
        unlabelled, notes = _unlabelled_rows(unlabelled, dataset)
        vars(dataset)["notes"] = [*dataset.notes, *(f"Unlabelled rows: {note}" for note in notes)]
    result = run_checked(dataset, chosen, delta, cross_fit, unlabelled, n_jobs, progress)
    result = dataclasses.replace(result, prior=prior, own=own)
    announce((finding for finding in result.findings if finding not in dataset.findings), 3)
    return result


def _unlabelled_rows(given: Any, data: Dataset) -> tuple[Any, list[str]]:
    if isinstance(given, str | os.PathLike):
        return read_rows(given, data)
    rows, doubts = typed_rows(ColumnLayout.of(data), as_pandas(given))
    return rows, [doubt.facts for doubt in doubts]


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
    data = settings.voter_kind.prepared(data)
    middle = 0.5 if cross_fit else 1.0
    growing = part_of(progress, 0, middle)
    record = train(data, settings, unlabelled, n_jobs=n_jobs, progress=growing)
    result = Result(record, delta, data, settings, n_jobs=n_jobs)
    return result.trained_for(CROSS_FIT, part_of(progress, middle, 1)) if cross_fit else result


def as_dataset(
    data: DataLike, target: str | None = None, groups: Any = None, **reading: Any
) -> Dataset:
    """A bundled set's id wins over a file of the same name: write ./letter for the file."""
    if isinstance(data, str | os.PathLike) and data not in DATASETS:
        if isinstance(data, str) and not os.path.lexists(Path(data).expanduser()):
            raise InputError(
                f"“{data}” is neither a file nor a bundled data set: {', '.join(DATASETS)}."
            )
        if groups is None or groups is False or isinstance(groups, str):
            return read_table(Path(data), target, groups=groups, **reading)
        return read_table(Path(data), target, **reading).with_groups(groups)
    if isinstance(data, str):
        data = load_dataset(data)
    elif isinstance(data, tuple) and len(data) == 2:
        data = Dataset(*data)
    elif isinstance(data, Dataset):
        data = dataclasses.replace(data)  # a snapshot, since X or y may have been edited in place
    else:
        raise InputError("The data must be a bundled set's id, a path, a Dataset or a pair (X, y).")
    if target not in (None, data.y.name):
        raise InputError(f"Only a file takes a target. This data's is “{data.y.name}”.")
    if "features" in reading:
        data = data.with_features(reading["features"])
    data = with_types(data.with_groups(groups))
    return data.without_equal_rows() if reading.get("drop_equal_rows") else data
