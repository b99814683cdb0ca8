"""`MajorityVoteClassifier`: bag any classifier, weight the vote, and certify it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mvbounds import limits
from mvbounds.certificates.certify import certify_quietly
from mvbounds.certificates.kinds import Certificate
from mvbounds.exceptions import check_delta, check_whole, choose
from mvbounds.models.estimator_base import CertifiedClassifier
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import check_weights
from mvbounds.theory.weights.weightings import WEIGHTINGS, find_weights
from mvbounds.training.kinds import VOTER_KINDS, Shape
from mvbounds.training.memory import check_tree_memory
from mvbounds.training.randomness import Bagging
from mvbounds.training.voter import Learner


class MajorityVoteClassifier(CertifiedClassifier):
    """A weighted hard vote of bagged classifiers, with an out-of-bag guarantee.

    Put any fitted preprocessing inside `estimator`, as a pipeline. A step in front of this
    classifier sees the scored rows, and makes the bound false, badly so if it uses labels.

    Parameters
    ----------
    estimator : classifier, optional
        By default a random-forest tree.
    n_estimators : int, default 100
        The number of voters.
    weighting : str or array-like, default "tnd"
        A weighting's id, or one weight per voter.
    delta : float, default 0.05
        The chance that the bound fails.
    random_state : int or RandomState, optional
        Decides the bags and seeds the voters.
    bag_fraction : float, default 1.0
        The draws for a bag, as a share of the rows.
    replace : bool, default True
        Whether bags are drawn with replacement.
    n_jobs : int, optional
        The number of threads: one by default, and −1 for one a core.
    features : list of str or int, optional
        The columns to learn from. By default all, less those that look like an identifier.

    Attributes
    ----------
    bound_ : float
        The weighting's own bound on the true error.
    weights_ : ndarray
        Each voter's share of the vote.
    certificate_ : WeightedCertificate
        Every bound at these weights.
    model_ : CertifiedModel
        The certified vote on its own.

    Examples
    --------
    >>> data = mvbounds.load_dataset("moons")
    >>> model = mvbounds.MajorityVoteClassifier(n_estimators=10, random_state=0)
    >>> model.fit(data.X, data.y).bound_ < 0.5
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 100,
        weighting: str | ArrayLike = "tnd",
        delta: float = 0.05,
        random_state: Any = None,
        *,
        bag_fraction: float = 1.0,
        replace: bool = True,
        n_jobs: int | None = None,
        features: Sequence[str | int] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.weighting = weighting
        self.delta = delta
        self.random_state = random_state
        self.bag_fraction = bag_fraction
        self.replace = replace
        self.n_jobs = n_jobs
        self.features = features

    def _fit(self, X: Any, y: ArrayLike, groups: Any) -> tuple[Certificate, Sequence[Any]]:
        limits.check_voters(check_whole(self.n_estimators, "n_estimators", 1))
        check_delta(self.delta)
        if isinstance(self.weighting, str):
            choose(WEIGHTINGS, self.weighting, "weighting")
        elif not isinstance(self.weighting, BoundRule):
            names = [f"voter {index + 1}" for index in range(self.n_estimators)]
            check_weights(by_voter(self.weighting, names, "weights"), len(names))
        bagging = Bagging(self.bag_fraction, self.replace).check_leaves_rows()
        if self.estimator is None:
            [learner] = VOTER_KINDS["forest"].learners(Shape())
        else:
            learner = Learner("voter", self.estimator)
        bagger, scope_of = self._training_rows(X, y, groups, learner, bagging)
        if isinstance(self.weighting, str):  # one made-up row shows if it takes so many classes
            row = np.zeros((1, 1), bagger.codes.dtype)
            find_weights(self.weighting, Votes.from_codes(row, row[0], self.classes_), self.delta)
        drawn = 1 - math.exp(-bagging.fraction) if bagging.replace else bagging.fraction
        check_tree_memory(bagger, self.n_estimators, drawn)
        grown = bagger.grow(range(self.n_estimators), keep=True, n_jobs=self.n_jobs)
        votes = Votes.from_codes(
            grown.out_of_bag.T, bagger.scored_codes, self.classes_, scope=scope_of(grown.voters)
        )
        certificate = certify_quietly(votes, self.weighting, self.delta)
        self.weights_ = certificate.weights
        return certificate, grown.voters
