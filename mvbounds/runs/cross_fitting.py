"""The cross-fit vote of a run: its voters are shared among three folds, one small forest each."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets import Dataset
from mvbounds.ensembles import VOTER_KINDS, CertifiedModel, FoldTrainer
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import Split, make_bagger
from mvbounds.theory import Certificate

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
    grown = trainer.grow(delta, data.scope, data.matrix[test], n_jobs=n_jobs, progress=progress)
    labels = data.label_codes[test] if len(test) else None
    grow = partial(_model, data, settings)
    return CertifiedVote(
        "cross_fit", "Cross-fit vote", grown.certificate, labels, grown.other, grow
    )


def _model(
    data: Dataset,
    settings: Settings,
    certificate: Certificate,
    n_jobs: int | None,
    progress: Progress,
) -> CertifiedModel:
    trainer, _ = _trainer(data, settings)
    grown = trainer.grow(certificate.delta, data.scope, keep=True, n_jobs=n_jobs, progress=progress)
    return CertifiedModel(certificate, data.classes, data.encoder, grown.voters)


def _trainer(data: Dataset, settings: Settings) -> tuple[FoldTrainer, NDArray[np.intp]]:
    split = Split.of(len(data.y), settings, data.group_codes)
    source, members = make_bagger(data, settings, split.train), max(settings.n_voters, FOLDS)
    draws_bags = VOTER_KINDS[settings.kind].needs_bags
    return FoldTrainer(source, data.classes, FOLDS, members, draws_bags), split.test
