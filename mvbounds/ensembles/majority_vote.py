"""`MajorityVoteClassifier`: bag any classifier, weight the vote, and certify it."""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray

from mvbounds import limits
from mvbounds.ensembles.bagger import predict_codes
from mvbounds.ensembles.estimator_base import CertifiedClassifier
from mvbounds.ensembles.kinds import VOTER_KINDS, Shape
from mvbounds.ensembles.randomness import Bagging
from mvbounds.ensembles.voter import Learner
from mvbounds.exceptions import check_delta, check_whole, choose
from mvbounds.theory.certificates.weighted import certify_quietly
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import hard_vote
from mvbounds.theory.weights.weightings import WEIGHTINGS


class MajorityVoteClassifier(CertifiedClassifier):
    """A weighted hard vote of bagged classifiers, with an out-of-bag guarantee.

    `estimator` defaults to a random-forest tree. Put any fitted preprocessing inside it, as a
    pipeline: a step in front of this classifier sees the scored rows, and makes the bound false,
    badly so if it uses labels.

    Once fitted it has `weights_`, `certificate_`, and `bound_`, which is the weighting's own
    bound on the true error.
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
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.weighting = weighting
        self.delta = delta
        self.random_state = random_state
        self.bag_fraction = bag_fraction
        self.replace = replace
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike, groups: Any = None) -> Self:
        """Grow the voters, and choose the weights on their out-of-bag rows.

        `groups` is a column's name or one value a row. Bags then draw whole groups.
        """
        limits.check_voters(check_whole(self.n_estimators, "n_estimators", 1))
        check_delta(self.delta)
        if isinstance(self.weighting, str):
            choose(WEIGHTINGS, self.weighting, "weighting")
        bagging = Bagging(self.bag_fraction, self.replace)
        if self.estimator is None:
            [learner] = VOTER_KINDS["forest"].learners(Shape())
        else:
            learner = Learner("voter", self.estimator)
        bagger, scope = self._training_rows(X, y, groups, learner, bagging)
        grown = bagger.grow(range(self.n_estimators), keep=True, n_jobs=self.n_jobs)
        votes = Votes.from_codes(
            grown.out_of_bag.T, bagger.scored_codes, self.classes_, scope=scope
        )
        self._voters = grown.voters
        self.certificate_ = certify_quietly(votes, self.weighting, self.delta)
        self.weights_ = self.certificate_.weights
        self.bound_ = self.certificate_.guarantee.value
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The certified vote: the class with the most weight, or the first of a tie."""
        features = self._new_rows(X)
        codes = predict_codes(self._voters, features, self.n_jobs)
        return self.classes_[hard_vote(codes, self.weights_, len(self.classes_))]
