"""`CertifiedModel`: the one model class, for runs, both estimators and users' own models."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.certificates.kinds import Certificate
from mvbounds.checks.dependence import regrouped
from mvbounds.checks.finding import Finding, announce
from mvbounds.checks.rows import Rows
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import Encoder, as_dense, as_pandas
from mvbounds.datasets.groups import labels_in_row_order, separate_groups
from mvbounds.datasets.inputs import Inputs
from mvbounds.datasets.ranges import Ranges
from mvbounds.display import Described, as_warnings
from mvbounds.exceptions import InputError, as_list, own_errors
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.content import PathOrFile, read_bytes
from mvbounds.io.later_frames import typed_labels, typed_rows
from mvbounds.io.saving import write_atomically
from mvbounds.models.fitted_parts import seen_rows
from mvbounds.models.labelled_rows import Check, check_against, class_positions
from mvbounds.text import listing
from mvbounds.theory.votes.decision_rule import MAJORITY, Answers, Ballots
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import class_weights
from mvbounds.training.blend import blended
from mvbounds.training.fitted_voter import FittedVoter
from mvbounds.training.learner_output import count_rows
from mvbounds.training.threads import in_threads
from mvbounds.training.voter import rounded_for, single_voters, take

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
    # A blended vote has two: its pooled voters, and its regression.
    voters: Sequence[Any] | Callable[[Any], Ballots] = field(repr=False)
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
            Ranges.of(data.inputs, data.encoder),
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
        """Give each class's share of the vote, or its score. These are not calibrated.

        The blended vote gives its scores, and your own model under a rule its probabilities.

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
        y = typed_labels(self.layout, y, self.classes) if self.layout else y
        if groups is None:
            groups = self._groups_of(X)
        if groups is False:
            groups = None
        else:
            features, groups = separate_groups(X, groups, count_rows(X), y)
            if not self.layout and not self.certificate.scope.grouping:  # or it may be a feature
                X = features
        answers = self.answers(self._features(X))
        truth = class_positions(y, self.classes, len(answers.codes))
        known = np.flatnonzero(truth.is_known)
        announce(seen := seen_rows(self, take(X, known), self.classes[truth.codes[known]]))
        return check_against(self.certificate, answers, truth, groups, seen)

    def _groups_of(self, X: Any) -> Any:
        """The groups of new rows by the certificate's own key, or False if it has none."""
        scope = self.certificate.scope
        if scope.groups is None:
            return False
        groups: Any
        if scope.grouping:
            rows = Rows.of(X, np.zeros(count_rows(X)))
            learnt = (self.encoder.columns or self.encoder.texts) if self.encoder else rows.names
            learnt = tuple(self.fitted.dtypes) if self.fitted else learnt
            others = [name for name in rows.names if name not in learnt]
            groups = regrouped(
                rows.without(others if len(others) < len(rows.names) else ()), scope.grouping
            )
        else:
            groups = scope.groups if scope.groups in getattr(X, "columns", ()) else None
        if groups is None:
            columns = listing(name for f in scope.grouping for name in f.left_out)
            raise InputError(
                "The guarantee is about new groups, so each row needs its group: keep "
                f"{columns or 'the group column'} in the table, or pass groups."
            )
        return groups

    def save(self, path: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write the model and its certificate to one file, which `load_model` opens.

        Parameters
        ----------
        path : str, path or binary file
            Where to write. An existing file is replaced in one step.
        """
        from mvbounds.stored.model_file import model_bytes  # skops takes long to import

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

    def prepared(self, X: Any) -> tuple[Any, list[Finding]]:
        """The rows as the voters take them, and findings if the guarantee may not cover them."""
        if isinstance(X, str | os.PathLike):
            raise InputError(
                "Give the rows themselves, as pandas.read_csv returns them. For a file, use "
                "`mvbounds predict`."
            )
        X, findings = typed_rows(self.layout, as_pandas(X)) if self.layout else (X, [])
        if self.fitted and not (self.ranges and np.ndim(X) == 2):
            return X, findings
        if self.encoder:
            features, unknown = self.encoder.encode(X)
            if self.fitted or self.certificate.scope.is_blend:
                features = self.encoder.inputs(X, features)
            findings += unknown + (self.ranges.findings(features) if self.ranges else [])
            return X if self.fitted else features, findings
        if isinstance(X, pd.DataFrame) and (scope := self.certificate.scope).groups:
            X = X if scope.grouping else X.drop(columns=scope.groups, errors="ignore")
        elif self.ranges:
            X = np.asarray(as_dense(X))
        return X, findings + (self.ranges.findings(X) if self.ranges else [])

    @property
    def fitted(self) -> FittedVoter | None:
        """The user's own model, if this is one."""
        first = None if callable(self.voters) else self.voters[0]
        return first if isinstance(first, FittedVoter) else None

    def _features(self, X: Any) -> Any:
        features, findings = self.prepared(X)
        announce(findings, 3)
        return features

    def class_shares(self, features: Any, n_jobs: int | None = None) -> Floats:
        """`predict_proba`, from features that are ready for the voters."""
        if (ballots := self.ballots(features, n_jobs)).scores is not None:
            return ballots.scores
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
        if self.fitted:
            return self.fitted.ballots(features)
        if self.certificate.scope.is_blend:
            (voters, regression), weights = self.voters, self.certificate.weights
            summed, regressed = voters.summed(features.matrix), regression.probabilities(features)
            return Ballots.of_scores(blended(weights, summed, len(voters.members), regressed))
        features = rounded_for(self.voters, features)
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
        rows = Inputs.of(self.prepared(X)[0]).matrix
        for voter in single_voters(() if callable(self.voters) else self.voters):
            if voter.model is not None:
                is_coded = np.array_equal(getattr(voter.model, "classes_", ()), voter.class_codes)
                yield voter.model, voter.own_rows(rows), self.classes if is_coded else None


@own_errors
def load_model(path: PathOrFile, trusted: Iterable[str | type] = ()) -> CertifiedModel:
    """Open a file that `CertifiedModel.save` wrote. No code in the file is run.

    Parameters
    ----------
    path : str, path or binary file
        The saved model.
    trusted : iterable of str or type
        Classes and functions of your own that the file may use, or their full names. The error
        for a file that needs any lists them.

    Returns
    -------
    CertifiedModel
        The vote, with its certificate.

    Examples
    --------
    >>> mvbounds.run("moons", n_voters=5).model().save("moons.skops")
    >>> mvbounds.load_model("moons.skops").certificate.guarantee.id
    'tnd'
    """
    from mvbounds.stored.model_file import model_parts  # skops takes long to import

    names = {f"{t.__module__}.{t.__name__}" if callable(t) else str(t) for t in as_list(trusted)}
    return CertifiedModel(**model_parts(read_bytes(path), names))
