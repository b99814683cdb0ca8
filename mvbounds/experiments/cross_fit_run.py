"""The cross-fit vote of a run: its voters are shared among three folds, one small forest each."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.data.dataset import Dataset
from mvbounds.ensembles.bagger import quiet
from mvbounds.ensembles.cross_fit import assign_folds, certify_folds, equal_vote
from mvbounds.ensembles.kinds import VOTER_KINDS
from mvbounds.ensembles.randomness import Bagging, learner_seed, voter_stream
from mvbounds.ensembles.threads import Progress, ignore_progress, in_threads
from mvbounds.ensembles.voter import fit_voter
from mvbounds.experiments.settings import Settings
from mvbounds.experiments.training import Split, make_bagger
from mvbounds.theory.cross_fit import CrossFitCertificate
from mvbounds.theory.holdout import HoldOut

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
    split = Split.of(len(data.y), settings)
    source = make_bagger(data, settings, split.train)
    fold_of = assign_folds(settings.seed, len(split.train), FOLDS)
    own = [fold_of == fold for fold in range(FOLDS)]
    asked = [np.vstack([source.features[rows], data.matrix[split.test]]) for rows in own]

    def probabilities(member: int) -> NDArray[np.float64]:
        fold, rng = member % FOLDS, voter_stream(settings.seed, member)
        counts = (~own[fold]).astype(np.intp)
        if VOTER_KINDS[settings.kind].needs_bags:
            counts[~own[fold]] = Bagging().draw(rng, counts.sum())
        learner = source.learners[member // FOLDS % len(source.learners)]
        voter = fit_voter(learner, source.features, source.codes, counts, learner_seed(rng))
        totals = np.zeros((len(asked[fold]), len(data.classes)))
        voter.add_probabilities(asked[fold], totals)
        return totals

    pooled = [np.zeros((len(rows), len(data.classes))) for rows in asked]
    members = range(max(settings.n_voters, FOLDS))
    with quiet(source.learners):
        for member, totals in enumerate(in_threads(probabilities, members, n_jobs, progress)):
            pooled[member % FOLDS] += totals
    on_own, on_test = zip(
        *(np.split(p, [r.sum()]) for p, r in zip(pooled, own, strict=True)), strict=True
    )
    wrong = [p.argmax(axis=1) != source.codes[rows] for p, rows in zip(on_own, own, strict=True)]
    holdout = None
    if len(split.test):
        vote = equal_vote(np.argmax(on_test, axis=2).T, np.sum(on_test, axis=0))
        holdout = HoldOut.of(vote != data.label_codes[split.test])
    return CrossFitResult(certify_folds(wrong, delta), holdout)
