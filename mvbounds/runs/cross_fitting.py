"""The cross-fit vote of a run: its voters are shared among three folds, one small forest each."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from mvbounds.datasets import Dataset, GivenTest
from mvbounds.ensembles import FoldTrainer, voter_kind
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.certified_vote import CertifiedVote, Regrowth
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import make_bagger, rows_to_test, split_of

FOLDS = 3


def run_cross_fit(
    data: Dataset,
    settings: Settings,
    delta: float,
    n_jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> CertifiedVote:
    """Train the cross-fit vote on the run's training rows, and try it on its test rows."""
    trainer, test = _trainer(data, settings)
    grown = trainer.grow(delta, data.scope, test.matrix, n_jobs=n_jobs, progress=progress)
    labels = test.label_codes if len(test.label_codes) else None
    grow = Regrowth(data, settings, _voters)
    return CertifiedVote(
        "cross_fit", "Cross-fit vote", grown.certificate, labels, grown.other, grow
    )


def _voters(
    data: Dataset, settings: Settings, rows: Any, n_jobs: int | None, progress: Progress
) -> Sequence[Any]:
    grow = partial(
        _trainer(data, settings)[0].grow, 0.5, data.scope, n_jobs=n_jobs, progress=progress
    )
    return grow(keep=True).voters if rows is None else grow(rows).recorded


def _trainer(data: Dataset, settings: Settings) -> tuple[FoldTrainer, GivenTest]:
    split = split_of(data, settings)
    source, members = make_bagger(data, settings, split.train), max(settings.n_voters, FOLDS)
    draws_bags = voter_kind(settings.kind).needs_bags
    return FoldTrainer(source, data.classes, FOLDS, members, draws_bags), rows_to_test(data, split)
