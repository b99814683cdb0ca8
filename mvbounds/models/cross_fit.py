"""`CrossFitClassifier`: the cross-fit vote of any classifier."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier

from mvbounds.certificates.kinds import Certificate
from mvbounds.exceptions import check_delta
from mvbounds.models.estimator_base import CertifiedClassifier
from mvbounds.theory.proofs.cross_fit import check_folds
from mvbounds.training.folds import FoldTrainer
from mvbounds.training.memory import check_tree_memory
from mvbounds.training.randomness import Bagging
from mvbounds.training.voter import Learner

_DEFAULT_TREES = 100


class CrossFitClassifier(CertifiedClassifier):
    """An equal vote of copies of a classifier, each fitted without one fold and scored on it.

    Put any fitted preprocessing inside `estimator`, as a pipeline. A step in front of this
    classifier sees the scored rows, and makes the bound false, badly so if it uses labels.

    Parameters
    ----------
    estimator : classifier, optional
        By default a forest with ``bootstrap=False``, with 100 trees shared among the folds.
    n_folds : int, default 3
        An odd number, at least 3.
    delta : float, default 0.05
        The chance that the bound fails.
    random_state : int or RandomState, optional
        Decides the folds and seeds the voters.
    n_jobs : int, optional
        The number of threads: one by default, and −1 for one a core.
    features : list of str or int, optional
        The columns to learn from. By default all, less those that look like an identifier.

    Attributes
    ----------
    bound_ : float
        The bound on the vote's true error.
    certificate_ : CrossFitCertificate
        The guarantee and the folds' errors.
    model_ : CertifiedModel
        The certified vote on its own.

    Examples
    --------
    >>> data = mvbounds.load_dataset("breast_cancer")
    >>> mvbounds.CrossFitClassifier(random_state=0).fit(data.X, data.y).bound_ < 0.2
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        n_folds: int = 3,
        delta: float = 0.05,
        random_state: Any = None,
        *,
        n_jobs: int | None = None,
        features: Sequence[str | int] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_folds = n_folds
        self.delta = delta
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.features = features

    def _fit(self, X: Any, y: ArrayLike, groups: Any) -> tuple[Certificate, Sequence[Any]]:
        n_folds, template = check_folds(self.n_folds), self.estimator
        if template is None:
            template = RandomForestClassifier(max(1, _DEFAULT_TREES // n_folds), bootstrap=False)
        source, scope_of = self._training_rows(X, y, groups, Learner("fold", template), Bagging())
        check_tree_memory(source, n_folds, 1 - 1 / n_folds)
        trainer, delta = (
            FoldTrainer(source, self.classes_, n_folds, n_folds),
            check_delta(self.delta),
        )
        grown = trainer.grow(keep=True, n_jobs=self.n_jobs)
        return grown.certificate(self.classes_, delta, scope_of(grown.voters)), grown.voters
