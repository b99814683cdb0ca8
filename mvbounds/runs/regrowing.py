"""The model behind a run. A run keeps no voters, so they are grown again from its seed."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mvbounds.datasets import Dataset
from mvbounds.ensembles import Bagger, RecordedVoter
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import make_bagger, split_of
from mvbounds.theory import Certificate, Codes, hard_vote


def bagged_voters(
    data: Dataset, settings: Settings, rows: Any, n_jobs: int | None, progress: Progress
) -> Sequence[Any]:
    """The run's voters or, if `rows` are given, only what each says on them."""
    voters, grow = range(settings.n_voters), _bagger(data, settings).grow
    if rows is None:
        return grow(voters, keep=True, n_jobs=n_jobs, progress=progress).voters
    return list(map(RecordedVoter, grow(voters, rows, n_jobs=n_jobs, progress=progress).other))


def votes_on(
    rows: pd.DataFrame,
    data: Dataset,
    settings: Settings,
    n_jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> Codes:
    """Rows × voters class codes, without ever holding more than a few voters."""
    matrix, voters = data.encoder.transform(rows), range(settings.n_voters)
    return _bagger(data, settings).grow(voters, matrix, n_jobs=n_jobs, progress=progress).other.T


def with_predictions(
    rows: pd.DataFrame, data: Dataset, codes: Codes, certificate: Certificate
) -> pd.DataFrame:
    """The rows, in their order, after a first column with the certified vote."""
    predicted = data.classes[hard_vote(codes, certificate.weights, len(data.classes))]
    name = "prediction"
    while name in rows:
        name += "_"
    return pd.concat([pd.Series(predicted, rows.index, name=name), rows], axis=1)


def _bagger(data: Dataset, settings: Settings) -> Bagger:
    return make_bagger(data, settings, split_of(data, settings).bagged)
