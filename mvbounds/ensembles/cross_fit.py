"""The cross-fit vote: K strong voters, each scored on the one fold that it never saw."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.ensemble import RandomForestClassifier

from mvbounds.ensembles.estimator_base import CertifiedClassifier
from mvbounds.ensembles.randomness import Bagging, fold_of_each_row, learner_seed, voter_stream
from mvbounds.ensembles.threads import in_threads
from mvbounds.ensembles.voter import Learner, Voter, count_rows, take
from mvbounds.exceptions import InputError, check_delta
from mvbounds.theory.certificates.cross_fit import CrossFitCertificate, check_folds
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.tally import class_weights, leaders

_DEFAULT_TREES = 100


def assign_folds(seed: int, rows: int, n_folds: int) -> NDArray[np.intp]:
    """Each row's fold, drawn without looking at the labels."""
    if rows < n_folds:
        raise InputError(
            f"{n_folds} folds need at least {n_folds} rows or groups, but n_samples={rows}."
        )
    return fold_of_each_row(seed, rows, n_folds)


def equal_vote(codes: Codes, probabilities: NDArray[np.float64]) -> NDArray[np.intp]:
    """The class with the most votes. Pooled probabilities only ever break a tie."""
    totals = class_weights(codes, np.ones(codes.shape[1]), probabilities.shape[1])
    return np.where(leaders(totals), np.nan_to_num(probabilities), -np.inf).argmax(axis=1)


def certify_folds(
    wrong: Sequence[NDArray[np.bool_]], delta: float, scope: Scope | None = None
) -> CrossFitCertificate:
    """`wrong[k]` marks the rows of fold k on which voter k errs."""
    return CrossFitCertificate(
        tuple(float(fold.mean()) for fold in wrong), tuple(map(len, wrong)), delta, scope or Scope()
    )


class CrossFitClassifier(CertifiedClassifier):
    """An equal vote of `n_folds` copies of a classifier, each fitted without one fold.

    `estimator` is any classifier or pipeline. It defaults to a forest with `bootstrap=False`,
    with 100 trees shared among the folds.

    Put any fitted preprocessing inside it, as a pipeline: a step in front of this
    classifier sees the scored rows, and makes the bound false, badly so if it uses labels.

    Once fitted it has `certificate_`, and `bound_`, the bound on the vote's true error.
    """

    def __init__(
        self,
        estimator: Any = None,
        n_folds: int = 3,
        delta: float = 0.05,
        random_state: Any = None,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_folds = n_folds
        self.delta = delta
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike, groups: Any = None) -> Self:
        """Fit one voter per fold on the other folds, and score it on its own.

        `groups` is a column's name or one value a row. Folds then hold whole groups.
        """
        n_folds, delta = check_folds(self.n_folds), check_delta(self.delta)
        template = self.estimator
        if template is None:
            template = RandomForestClassifier(max(1, _DEFAULT_TREES // n_folds), bootstrap=False)
        learner = Learner("fold", template)
        source, scope = self._training_rows(X, y, groups, learner, Bagging())
        folds = assign_folds(source.seed, len(source.units), n_folds)

        def fit_fold(fold: int) -> tuple[Voter, NDArray[np.bool_]]:
            counts, own = (folds != fold).astype(np.intp), np.flatnonzero(folds == fold)
            voter = source.fit_on(learner, counts, learner_seed(voter_stream(source.seed, fold)))
            return voter, voter.predict(source.scored_rows(own)) != source.scored_codes[own]

        self._voters, wrong = zip(*in_threads(fit_fold, range(n_folds), self.n_jobs), strict=True)
        self.certificate_ = certify_folds(wrong, delta, scope)
        self.bound_ = self.certificate_.guarantee.value
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The certified vote."""
        features = self._new_rows(X)
        codes = np.column_stack([voter.predict(features) for voter in self._voters])
        probabilities = np.zeros((count_rows(features), len(self.classes_)))
        split = np.flatnonzero((codes != codes[:, :1]).any(axis=1))
        if len(split):  # a unanimous row has no tie to break
            pooled = probabilities[split]
            for voter in self._voters:
                voter.add_probabilities(take(features, split), pooled)
            probabilities[split] = pooled
        return self.classes_[equal_vote(codes, probabilities)]
