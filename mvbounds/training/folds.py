"""Train the cross-fit vote: K strong voters, each scored on the one fold that it never saw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.certificates.kinds import CrossFitCertificate
from mvbounds.checks.votes import failed_voters
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Ballots
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope
from mvbounds.training.bagger import Bagger
from mvbounds.training.learner_output import count_rows
from mvbounds.training.randomness import Bagging, fold_of_each_row, learner_seed, voter_stream
from mvbounds.training.threads import in_threads
from mvbounds.training.voter import PooledVoter, Voter
from mvbounds.training.warning_filters import quiet


@dataclass(frozen=True, eq=False)
class CrossFit:
    """What the folds' voters said, and the voters themselves if they are kept."""

    labels: list[Codes]  # of each fold
    answers: list[Codes]  # of each fold's voter, on its own fold
    others: list[Ballots]  # on each set of other rows
    failures: list[str]
    voters: list[Voter | PooledVoter]

    def certificate(self, classes: NDArray[Any], delta: float, scope: Scope) -> CrossFitCertificate:
        scope = scope.with_baseline(classes, np.concatenate(self.labels))
        scope = scope.with_findings(failed_voters(self.failures))
        return CrossFitCertificate.of(self.labels, self.answers, classes, delta, scope)


class _Pool:
    """The running sum of what one fold's members say on some rows."""

    def __init__(self, rows: int, n_classes: int) -> None:
        self.probabilities = np.zeros((rows, n_classes))
        self.lone_answers: Codes | None = None

    def add(self, probabilities: Floats, lone_answers: Codes | None) -> None:
        self.probabilities += probabilities
        self.lone_answers = lone_answers

    @property
    def answers(self) -> Codes:
        """A member on its own keeps its `predict`, which need not be its likeliest class."""
        if self.lone_answers is None:
            return self.probabilities.argmax(axis=1)
        return self.lone_answers


@dataclass(frozen=True, eq=False)
class FoldTrainer:
    """Member i joins the voter of fold i mod K, which pools its members' probabilities."""

    source: Bagger
    classes: NDArray[Any]
    n_folds: int
    n_members: int
    bagging: Bagging | None = None  # for learners that would otherwise all be the same

    def grow(
        self,
        *other_rows: Any,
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
        sizes = list(map(count_rows, other_rows))
        pools = [[_Pool(rows, n_classes) for rows in (len(units), *sizes)] for units in own]

        def fit_and_vote(member: int) -> tuple[Voter, list[tuple[Floats, Codes | None]]]:
            fold = member % folds
            voter, said = self._fit(member, fold_of != fold), []
            is_alone = fold + folds >= self.n_members
            for rows in (source.scored_rows(own[fold]), *other_rows):
                totals = voter.probabilities(rows, n_classes)
                said.append((totals, voter.predict(rows) if is_alone else None))
            return voter, said

        members, failures = [], []
        with quiet(source.learners):
            fitted = in_threads(fit_and_vote, range(self.n_members), n_jobs, progress)
            for member, (voter, said) in enumerate(fitted):
                for pool, part in zip(pools[member % folds], said, strict=True):
                    pool.add(*part)
                failures.append(voter.failure)
                if keep:
                    members.append(voter)
        on_own, *on_others = zip(*pools, strict=True)
        teams = [members[fold::folds] for fold in range(folds)] if keep else []
        return CrossFit(
            [source.scored_codes[units] for units in own],
            [pool.answers for pool in on_own],
            [
                Ballots(
                    np.transpose([pool.answers for pool in asked]),
                    np.sum([pool.probabilities for pool in asked], axis=0),
                )
                for asked in on_others
            ],
            failures,
            [team[0] if len(team) == 1 else PooledVoter(team, n_classes) for team in teams],
        )

    def _fit(self, member: int, trains: NDArray[np.bool_]) -> Voter:
        rng, counts = voter_stream(self.source.seed, member), trains.astype(np.intp)
        if self.bagging:
            counts[trains] = self.bagging.draw(rng, counts.sum())
        learners = self.source.learners
        learner = learners[member // self.n_folds % len(learners)]
        return self.source.fit_on(learner, counts, learner_seed(rng))
