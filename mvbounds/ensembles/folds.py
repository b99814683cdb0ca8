"""Train the cross-fit vote: K strong voters, each scored on the one fold that it never saw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.ensembles.bagger import Bagger, quiet
from mvbounds.ensembles.randomness import Bagging, fold_of_each_row, learner_seed, voter_stream
from mvbounds.ensembles.threads import in_threads
from mvbounds.ensembles.voter import PooledVoter, RecordedVoter, Voter, count_rows
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.theory import (
    CrossFitCertificate,
    Floats,
    Scope,
    certify_folds,
    equal_vote,
    failure_warnings,
)


@dataclass(frozen=True, eq=False)
class CrossFit:
    """The certificate, the vote on some other rows, and the folds' voters if they are kept."""

    certificate: CrossFitCertificate
    other: NDArray[np.intp]
    recorded: list[RecordedVoter]
    voters: list[Voter | PooledVoter]


@dataclass(frozen=True, eq=False)
class FoldTrainer:
    """Member i joins the voter of fold i mod K, which pools its members' probabilities."""

    source: Bagger
    classes: NDArray[Any]
    n_folds: int
    n_members: int
    draws_bags: bool = False  # for learners that would otherwise all be the same

    def grow(
        self,
        delta: float,
        scope: Scope,
        other_rows: Any = (),
        *,
        keep: bool = False,
        n_jobs: int | None = None,
        progress: Progress = ignore_progress,
    ) -> CrossFit:
        """Each member is dropped once it has voted, unless `keep` is set."""
        source, folds, n_classes = self.source, self.n_folds, len(self.classes)
        if len(source.units) < folds:
            raise InputError(
                f"{folds} folds need as many rows or groups, but n_samples={len(source.units)}."
            )
        fold_of = fold_of_each_row(source.seed, len(source.units), folds)
        own = [np.flatnonzero(fold_of == fold) for fold in range(folds)]
        on_own = [np.zeros((len(units), n_classes)) for units in own]
        on_other = np.zeros((folds, count_rows(other_rows), n_classes))

        def fit_and_vote(member: int) -> tuple[Voter, Floats, Floats]:
            fold = member % folds
            voter = self._fit(member, fold_of != fold)
            rows = source.scored_rows(own[fold])
            scored, other = np.zeros_like(on_own[fold]), np.zeros_like(on_other[fold])
            if member < folds and member + folds >= self.n_members:  # alone, its own class counts
                scored[np.arange(len(scored)), voter.predict(rows)] = 1
            else:
                voter.add_probabilities(rows, scored)
            voter.add_probabilities(other_rows, other)
            return voter, scored, other

        members: list[Voter] = []
        failures = []
        with quiet(source.learners):
            fitted = in_threads(fit_and_vote, range(self.n_members), n_jobs, progress)
            for member, (voter, scored, other) in enumerate(fitted):
                on_own[member % folds] += scored
                on_other[member % folds] += other
                failures.append(voter.failure)
                members += [voter] * keep
        labels = source.scored_codes
        truth, answers = [labels[units] for units in own], [p.argmax(axis=1) for p in on_own]
        scope = scope.with_baseline(self.classes, labels).with_warnings(failure_warnings(failures))
        pools = [members[fold::folds] for fold in range(folds * keep)]
        return CrossFit(
            certify_folds(truth, answers, self.classes, delta, scope),
            equal_vote(on_other.argmax(axis=2).T, on_other.sum(axis=0)),
            [RecordedVoter(pooled.argmax(axis=1), pooled) for pooled in on_other],
            [pool[0] if len(pool) == 1 else PooledVoter(pool, n_classes) for pool in pools],
        )

    def _fit(self, member: int, trains: NDArray[np.bool_]) -> Voter:
        rng, counts = voter_stream(self.source.seed, member), trains.astype(np.intp)
        if self.draws_bags:
            counts[trains] = Bagging().draw(rng, counts.sum())
        learners = self.source.learners
        learner = learners[member // self.n_folds % len(learners)]
        return self.source.fit_on(learner, counts, learner_seed(rng))
