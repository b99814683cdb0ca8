"""`CertifiedModel`: the one model class, for runs and both estimators alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets import Encoder
from mvbounds.ensembles.threads import in_threads
from mvbounds.ensembles.voter import PooledVoter, Voter, take
from mvbounds.theory import Certificate, equal_vote, hard_vote


@dataclass(frozen=True, eq=False)
class CertifiedModel:
    """Fitted voters, and the certificate of their vote.

    Attributes
    ----------
    certificate : Certificate
        What is guaranteed about `predict`.
    classes : ndarray
        The classes, in sorted order.

    Examples
    --------
    >>> result = mvbounds.run("breast_cancer", n_voters=5)
    >>> result.model().predict(result.data.X[:2]).tolist()
    ['malignant', 'malignant']
    """

    certificate: Certificate
    classes: NDArray[Any]
    encoder: Encoder | None = field(repr=False)  # None if the voters take rows as they are
    voters: Sequence[Voter | PooledVoter] = field(repr=False)

    def predict(self, X: Any) -> NDArray[Any]:
        """Take the certified vote.

        Parameters
        ----------
        X : DataFrame or array-like of shape (rows, features)
            Rows with the training table's feature columns, which are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            Each row's class.
        """
        return self.classes[self.vote(self.encoder.transform(X) if self.encoder else X)]

    def vote(self, features: Any, n_jobs: int | None = None) -> NDArray[np.intp]:
        """Each row's position in `classes`, from features that are ready for the voters."""
        answers = in_threads(lambda voter: voter.predict(features), self.voters, n_jobs)
        codes = np.array(list(answers)).T
        winners = hard_vote(codes, self.certificate.weights, len(self.classes))
        divided = np.flatnonzero((codes != codes[:, :1]).any(axis=1))
        if self.certificate.breaks_ties_by_probability and len(divided):
            pooled = np.zeros((len(divided), len(self.classes)))
            for voter in self.voters:
                voter.add_probabilities(take(features, divided), pooled)
            winners[divided] = equal_vote(codes[divided], pooled)
        return winners
