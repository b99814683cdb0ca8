"""`CertifiedModel`: the one model class, for runs and both estimators alike."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.checks.dependence import regrouped
from mvbounds.checks.finding import Finding, announce
from mvbounds.checks.rows import Rows
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import Encoder, as_dense, as_pandas
from mvbounds.datasets.groups import labels_in_row_order, separate_groups
from mvbounds.display import Described, as_warnings
from mvbounds.ensembles.checking import Check, check_predictions_against, class_positions
from mvbounds.ensembles.fitted_parts import seen_rows
from mvbounds.ensembles.learner_output import count_rows
from mvbounds.ensembles.ranges import Ranges
from mvbounds.ensembles.threads import in_threads
from mvbounds.ensembles.voter import PooledVoter, Voter, take
from mvbounds.exceptions import InputError
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.saving import write_atomically
from mvbounds.text import listing
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.votes.decision_rule import MAJORITY, Answers, Ballots
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import class_weights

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
    # The voters or, for a model that keeps none, a function that grows them and asks them.
    voters: Sequence[Voter | PooledVoter] | Callable[[Any], Ballots] = field(repr=False)
    ranges: Ranges | None = field(default=None, repr=False)
    layout: ColumnLayout | None = field(default=None, repr=False)  # how a file's columns were read

    @classmethod
    def of(cls, data: Dataset, certificate: Certificate, voters: Any) -> "CertifiedModel":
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
            Each row's class. Under `Defer` it is None for a row that is left to a person.
        """
        return self.certificate.rule.labels(self.answers(self._features(X)), self.classes)

    def predict_proba(self, X: Any) -> Floats:
        """Give each class's share of the vote. The shares are not calibrated probabilities.

        Parameters
        ----------
        X : DataFrame or array-like of shape (rows, features)
            Rows as for `predict`.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes`. The greatest share is that of the predicted class, unless a
            `Flag` rule lowers the bar for another.
        """
        return self.class_shares(self._features(X))

    def check(self, X: Any, y: ArrayLike, groups: Any = None) -> Check:
        """Test whether newly labelled rows contradict the guarantee or a class's limit.

        The certificate's δ is split among these tests. Rows that the model trained on are refused
        or warned of, as in `certify_model`. Under `Defer` or `Flag` it tests the rule's own limits.

        Parameters
        ----------
        X : DataFrame or array-like of shape (rows, features)
            Rows that the model never saw.
        y : array-like of shape (rows,)
            Their classes. Rows without one are left out.
        groups : str or array-like, optional
            Each row's group, of which one row counts. By default, the certificate's own key.
            False says that these rows are independent.

        Returns
        -------
        Check
            The error on these rows, and the verdict.
        """
        X = as_pandas(X)
        y = labels_in_row_order(as_pandas(y), X)[0]
        y = self.layout.typed_labels(y, self.classes) if self.layout else y
        if groups is None:
            groups = self._groups_of(X)
        if groups is False:
            groups = None
        else:
            features, groups = separate_groups(X, groups, count_rows(X), y)
            X = X if self.certificate.scope.grouping else features  # such a key may be a feature
        answers = self.answers(self._features(X))
        truth = class_positions(y, self.classes, len(answers.codes))
        known = np.flatnonzero(truth.is_known)
        announce(seen := seen_rows(self, take(X, known), self.classes[truth.codes[known]]))
        check = check_predictions_against(self.certificate, answers, truth, groups)
        return replace(check, statement=" ".join([*(f.facts for f in seen), check.statement]))

    def _groups_of(self, X: Any) -> Any:
        """The groups of new rows by the certificate's own key, or False if it has none."""
        scope = self.certificate.scope
        if scope.groups is None:
            return False
        groups: Any
        if scope.grouping:
            rows = Rows.of(X, np.zeros(count_rows(X)))
            learnt = self.encoder.columns if self.encoder else rows.names
            others = [name for name in rows.names if name not in learnt]
            groups = regrouped(
                rows.without(others if len(others) < len(rows.names) else ()), scope.grouping
            )
        else:
            groups = scope.groups if scope.groups in getattr(X, "columns", ()) else None
        if groups is None:
            raise InputError(
                "The guarantee is about new groups, so each row needs its group: keep the group "
                "column in the table, or pass groups."
            )
        return groups

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write the model and its certificate to one file, which `load_model` opens.

        Parameters
        ----------
        path : str, path or binary file
            Where to write. An existing file is replaced in one step.
        """
        from mvbounds.ensembles.model_format import model_bytes  # skops takes long to import

        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        if isinstance(path, str | os.PathLike):
            write_atomically(path, model_bytes(parts))
        elif isinstance(path, io.TextIOBase):
            raise InputError('A model is no text. Open the file with "wb".')
        elif hasattr(path, "write"):
            path.write(model_bytes(parts))
        else:
            raise InputError(f"Give a path or an open file, not a {type(path).__name__}.")

    def _description(self) -> tuple[list[str], Any]:
        return [self.certificate.statement, *as_warnings(self.certificate.warnings)], None

    def prepared(self, X: Any) -> tuple[Any, list[Finding]]:
        """The rows as the voters take them, and findings if the guarantee may not cover them."""
        if isinstance(X, str | os.PathLike):
            raise InputError(
                "Give the rows themselves, as pandas.read_csv returns them. For a file, use "
                "`mvbounds predict`."
            )
        X, findings = self.layout.typed(as_pandas(X)) if self.layout else (X, [])
        if self.encoder:
            X, unknown = self.encoder.encode(X)
            findings += unknown
        elif isinstance(X, pd.DataFrame) and (scope := self.certificate.scope).groups:
            X = X if scope.grouping else X.drop(columns=scope.groups, errors="ignore")
        elif self.ranges:
            X = np.asarray(as_dense(X))
        return X, findings + (self.ranges.findings(X) if self.ranges else [])

    def _features(self, X: Any) -> Any:
        features, findings = self.prepared(X)
        announce(findings, 3)
        return features

    def class_shares(self, features: Any, n_jobs: int | None = None) -> Floats:
        """`predict_proba`, from features that are ready for the voters."""
        ballots = self.ballots(features, n_jobs)
        shares = class_weights(ballots.codes, self.certificate.weights, len(self.classes))
        winners = MAJORITY.decide(shares, ballots.pooled).codes
        tied = np.flatnonzero(shares.argmax(axis=1) != winners)
        shares[tied, winners[tied]] += _TIE_BREAK
        return shares / shares.sum(axis=1, keepdims=True)

    def answers(self, features: Any, n_jobs: int | None = None) -> Answers:
        """The certified rule's decisions, from features that are ready for the voters."""
        ballots, certificate = self.ballots(features, n_jobs), self.certificate
        return certificate.rule.count(ballots, certificate.weights, len(self.classes))

    def ballots(self, features: Any, n_jobs: int | None = None) -> Ballots:
        """What the voters say, from features that are ready for them."""
        if callable(self.voters):
            return self.voters(features)
        answers = in_threads(lambda voter: voter.predict(features), self.voters, n_jobs)
        codes = np.array(list(answers)).T
        if not self.certificate.rule.needs_probabilities:
            return Ballots(codes)
        pooled = np.zeros((len(codes), len(self.classes)))
        if len(divided := np.flatnonzero((codes != codes[:, :1]).any(axis=1))):
            totals = pooled[divided]
            for voter in self.voters:
                voter.add_probabilities(take(features, divided), totals)
            pooled[divided] = totals
        return Ballots(codes, pooled)

    def fitted_learners(self, X: Any) -> Iterator[tuple[Any, Any, NDArray[Any] | None]]:
        """Each learner, X as it takes it, and the classes if it was fitted on their positions."""
        rows = self.prepared(X)[0]
        for voter in self.single_voters():
            if voter.model is not None:
                is_coded = np.array_equal(voter.model.classes_, voter.class_codes)
                yield voter.model, voter.own_rows(rows), self.classes if is_coded else None

    def single_voters(self) -> Iterator[Voter]:
        """The voters that are kept, with each pooled voter's members in its place."""
        for voter in () if callable(self.voters) else self.voters:
            yield from voter.members if isinstance(voter, PooledVoter) else [voter]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        warn_if_unanswered(self.certificate, self.encoder)


def warn_if_unanswered(certificate: Certificate, encoder: Encoder | None) -> None:
    """Say, as a stored model is opened, that its guarantee stands beside a warning.

    Release 1.0 ranked categories over all rows, so its certificates get one too.
    """
    if certificate.classes is None and encoder and encoder.categories:
        detail = (
            f"Release 1.0 made this model, and coded {listing(encoder.categories)} from all rows, "
            "the scored ones too. With rare categories its guarantee can be false. Train the "
            "model again."
        )
        add_finding(certificate, Finding("other release", "unanswered", detail=detail))
    announce((f for f in certificate.findings if f.consequence == "unanswered"), 4)


def add_finding(certificate: Certificate, finding: Finding) -> None:
    vars(certificate)["scope"] = certificate.scope.with_findings([finding])
