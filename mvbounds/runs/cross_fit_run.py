"""The cross-fit vote of a run: its voters are shared among three folds, one small forest each."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import Encoder
from mvbounds.ensembles.bagger import quiet
from mvbounds.ensembles.cross_fit import assign_folds, certify_folds, equal_vote
from mvbounds.ensembles.kinds import VOTER_KINDS
from mvbounds.ensembles.randomness import Bagging, learner_seed, voter_stream
from mvbounds.ensembles.threads import Progress, ignore_progress, in_threads
from mvbounds.ensembles.voter import Voter
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import Split, make_bagger
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.certificates.cross_fit import CrossFitCertificate
from mvbounds.theory.scope import failure_warnings

FOLDS = 3


@dataclass(frozen=True)
class CrossFitResult:
    """The cross-fit vote's certificate, and its mistakes on the test rows if there are any."""

    certificate: CrossFitCertificate
    holdout: HoldOut | None

    def at(self, delta: float) -> "CrossFitResult":
        return replace(self, certificate=replace(self.certificate, delta=delta))

    def to_dict(self) -> dict[str, Any]:
        return {"test_error": self.holdout and self.holdout.error, **self.certificate.to_dict()}


def run_cross_fit(
    data: Dataset,
    settings: Settings,
    delta: float,
    n_jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> CrossFitResult:
    """Member i joins the voter of fold i mod 3, which pools its members' probabilities."""
    return _cross_fit(data, settings, delta, n_jobs, progress, keep=False)[0]


@dataclass(frozen=True, eq=False)
class CrossFitModel:
    """The members of the three folds, and their certificate."""

    certificate: CrossFitCertificate
    classes: NDArray[Any]
    encoder: Encoder
    members: list[Voter]

    @classmethod
    def grow(
        cls, data: Dataset, settings: Settings, delta: float, n_jobs: int | None
    ) -> "CrossFitModel":
        crossed, members = _cross_fit(data, settings, delta, n_jobs, ignore_progress, keep=True)
        return cls(crossed.certificate, data.classes, data.encoder, members)

    def predict(self, X: Any) -> NDArray[Any]:
        rows = self.encoder.transform(X)
        pooled = np.zeros((FOLDS, len(rows), len(self.classes)))
        for member, voter in enumerate(self.members):
            voter.add_probabilities(rows, pooled[member % FOLDS])
        return self.classes[equal_vote(pooled.argmax(axis=2).T, pooled.sum(axis=0))]


def _cross_fit(
    data: Dataset,
    settings: Settings,
    delta: float,
    n_jobs: int | None,
    progress: Progress,
    keep: bool,
) -> tuple[CrossFitResult, list[Voter]]:
    split = Split.of(len(data.y), settings, data.group_codes)
    source = make_bagger(data, settings, split.train)
    fold_of = assign_folds(settings.seed, len(source.units), FOLDS)
    own = [fold_of == fold for fold in range(FOLDS)]
    test = data.matrix[split.test]
    asked = [np.vstack([source.scored_rows(np.flatnonzero(units)), test]) for units in own]

    def probabilities(member: int) -> tuple[Voter, NDArray[np.float64]]:
        fold, rng = member % FOLDS, voter_stream(settings.seed, member)
        counts = (~own[fold]).astype(np.intp)
        if VOTER_KINDS[settings.kind].needs_bags:
            counts[~own[fold]] = Bagging().draw(rng, counts.sum())
        learner = source.learners[member // FOLDS % len(source.learners)]
        voter = source.fit_on(learner, counts, learner_seed(rng))
        totals = np.zeros((len(asked[fold]), len(data.classes)))
        voter.add_probabilities(asked[fold], totals)
        return voter, totals

    pooled = [np.zeros((len(rows), len(data.classes))) for rows in asked]
    members, kept, failures = range(max(settings.n_voters, FOLDS)), [], []
    with quiet(source.learners):
        for member, (voter, totals) in enumerate(
            in_threads(probabilities, members, n_jobs, progress)
        ):
            pooled[member % FOLDS] += totals
            failures.append(voter.failure)
            kept += [voter] * keep
    on_own, on_test = zip(
        *(np.split(p, [r.sum()]) for p, r in zip(pooled, own, strict=True)), strict=True
    )
    labels = source.scored_codes
    wrong = [p.argmax(axis=1) != labels[units] for p, units in zip(on_own, own, strict=True)]
    holdout = None
    if len(split.test):
        vote = equal_vote(np.argmax(on_test, axis=2).T, np.sum(on_test, axis=0))
        holdout = HoldOut.of(vote != data.label_codes[split.test])
    scope = data.scope.with_baseline(data.classes, labels).with_warnings(failure_warnings(failures))
    return CrossFitResult(certify_folds(wrong, delta, scope), holdout), kept
