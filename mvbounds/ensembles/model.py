"""`CertifiedModel`: the one model class, for runs and both estimators alike."""

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.datasets import Dataset, Encoder, as_pandas, labels_in_row_order, separate_groups
from mvbounds.display import Described, as_warnings
from mvbounds.ensembles.checking import Check, check_predictions_against
from mvbounds.ensembles.ranges import Ranges
from mvbounds.ensembles.threads import in_threads
from mvbounds.ensembles.voter import PooledVoter, RecordedVoter, Voter, count_rows, take
from mvbounds.exceptions import InputError
from mvbounds.io import ColumnLayout, write_atomically
from mvbounds.theory import Certificate, Codes, Floats, Scope, class_weights, equal_vote, hard_vote

_TIE_BREAK = 1e-9  # added to the winner of a tie, so that its share is the greatest


@dataclass(frozen=True, eq=False, repr=False)
class CertifiedModel(Described):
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
    voters: Sequence[Voter | PooledVoter | RecordedVoter] = field(repr=False)
    ranges: Ranges | None = field(default=None, repr=False)
    layout: ColumnLayout | None = field(default=None, repr=False)  # how a file's columns were read

    @classmethod
    def of(cls, data: Dataset, certificate: Certificate, voters: Sequence[Any]) -> "CertifiedModel":
        """The model of voters that were trained on this table."""
        return cls(
            certificate,
            data.classes,
            data.encoder,
            voters,
            Ranges.of(data.matrix, data.encoder),
            ColumnLayout.of(data),
        )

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
        return self.classes[self.vote(self._features(X))]

    def predict_proba(self, X: Any) -> Floats:
        """Give each class's share of the vote. The shares are not calibrated probabilities.

        Parameters
        ----------
        X : DataFrame or array-like of shape (rows, features)
            Rows as for `predict`.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes`. The greatest share is always that of the predicted class.
        """
        return self.shares(self._features(X))

    def check(self, X: Any, y: ArrayLike, groups: Any = None) -> Check:
        """Test whether newly labelled rows contradict the certificate, at its δ.

        Parameters
        ----------
        X : DataFrame or array-like of shape (rows, features)
            Rows that the model never saw.
        y : array-like of shape (rows,)
            Their classes. Rows without one are left out.
        groups : str or array-like, optional
            Each row's group, of which one row counts. By default, the certificate's group column.

        Returns
        -------
        Check
            The error on these rows, and the verdict.
        """
        X = as_pandas(X)
        y, doubts = labels_in_row_order(as_pandas(y), X)
        Scope(warnings=doubts).warn()
        if (
            groups is None
            and (groups := self.certificate.scope.groups) is not None
            and groups not in getattr(X, "columns", ())
        ):
            raise InputError(
                "The guarantee is about new groups, so each row needs its group: keep the group "
                "column in the table, or pass groups."
            )
        if groups is not None:
            X, groups = separate_groups(X, groups, count_rows(X), y)
        predicted = self.vote(self._features(X))
        return check_predictions_against(self.certificate, self.classes, predicted, y, groups)

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write the model and its certificate to one file, which `load_model` opens.

        Parameters
        ----------
        path : str, path or binary file
            Where to write. An existing file is replaced in one step.
        """
        from mvbounds.ensembles.model_file import model_bytes  # skops takes long to import

        if isinstance(path, str | os.PathLike):
            write_atomically(path, model_bytes(self))
        elif isinstance(path, io.TextIOBase):
            raise InputError('A model is no text. Open the file with "wb".')
        elif hasattr(path, "write"):
            path.write(model_bytes(self))
        else:
            raise InputError(f"Give a path or an open file, not a {type(path).__name__}.")

    def _description(self) -> tuple[list[str], Any]:
        return [self.certificate.statement, *as_warnings(self.certificate.warnings)], None

    def prepared(self, X: Any) -> tuple[Any, list[str]]:
        """The rows as the voters take them, and doubts about whether the guarantee covers them."""
        if isinstance(X, str | os.PathLike):
            raise InputError(
                "Give the rows themselves, as pandas.read_csv returns them. For a file, use "
                "`mvbounds predict`."
            )
        doubts: list[str] = []
        X = self.layout.typed(as_pandas(X)) if self.layout else X
        if self.encoder:
            X, doubts = self.encoder.encode(X)
        elif isinstance(X, pd.DataFrame) and self.certificate.scope.groups:
            X = X.drop(columns=self.certificate.scope.groups, errors="ignore")
        elif self.ranges:
            X = np.asarray(X)
        return X, doubts + (self.ranges.warnings(X) if self.ranges else [])

    def _features(self, X: Any) -> Any:
        features, doubts = self.prepared(X)
        Scope(warnings=tuple(doubts)).warn(3)
        return features

    def shares(self, features: Any, n_jobs: int | None = None) -> Floats:
        """`predict_proba`, from features that are ready for the voters."""
        codes = self._answers(features, n_jobs)
        shares = class_weights(codes, self.certificate.weights, len(self.classes))
        winners = self._winners(codes, features)
        tied = np.flatnonzero(shares.argmax(axis=1) != winners)
        shares[tied, winners[tied]] += _TIE_BREAK
        return shares / shares.sum(axis=1, keepdims=True)

    def vote(self, features: Any, n_jobs: int | None = None) -> NDArray[np.intp]:
        """Each row's position in `classes`, from features that are ready for the voters."""
        return self._winners(self._answers(features, n_jobs), features)

    def _answers(self, features: Any, n_jobs: int | None) -> Codes:
        answers = in_threads(lambda voter: voter.predict(features), self.voters, n_jobs)
        return np.array(list(answers)).T

    def _winners(self, codes: Codes, features: Any) -> NDArray[np.intp]:
        winners = hard_vote(codes, self.certificate.weights, len(self.classes))
        divided = np.flatnonzero((codes != codes[:, :1]).any(axis=1))
        if self.certificate.breaks_ties_by_probability and len(divided):
            pooled = np.zeros((len(divided), len(self.classes)))
            for voter in self.voters:
                voter.add_probabilities(take(features, divided), pooled)
            winners[divided] = equal_vote(codes[divided], pooled)
        return winners
