"""What the scikit-learn estimators share: checking X and y, seeds, and tags."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_consistent_length, check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from mvbounds import limits
from mvbounds.certificates.kinds import Certificate
from mvbounds.checks.finding import Finding, announce, key_name
from mvbounds.datasets.features import Encoder, as_dense, as_pandas
from mvbounds.datasets.groups import group_name, labels_in_row_order, separate_groups
from mvbounds.datasets.ranges import Ranges
from mvbounds.exceptions import InputError, check_whole
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.frames import typed_columns
from mvbounds.io.later_frames import typed_rows
from mvbounds.models.examined_rows import ExaminedRows
from mvbounds.models.model import CertifiedModel
from mvbounds.precision import compact
from mvbounds.text import with_text_names
from mvbounds.theory.votes.codes import code_type
from mvbounds.theory.votes.scope import Scope
from mvbounds.training.bagger import Bagger
from mvbounds.training.learner_output import count_rows
from mvbounds.training.learners import check_classifier, has_part
from mvbounds.training.randomness import Bagging
from mvbounds.training.voter import Learner


class CertifiedClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that wraps `estimator`, which is None for the default trees."""

    estimator: Any
    random_state: Any
    n_jobs: int | None
    features: Any
    _group_column: Any
    _layout: ColumnLayout | None
    __metadata_request__fit: ClassVar = {"groups": True}  # so that a search passes them on

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inner = get_tags(self.estimator).input_tags if self.estimator is not None else None
        tags.input_tags.allow_nan = inner.allow_nan if inner else True
        tags.input_tags.sparse = inner.sparse if inner else True
        return tags

    def fit(self, X: Any, y: ArrayLike, groups: Any = None) -> Self:
        """Grow the voters and certify their vote.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (rows, features)
            The training rows. A pipeline gets them as they are.
        y : array-like of shape (rows,)
            Their classes.
        groups : str, array-like or False, optional
            A column's or index level's name, or one value a row.
            Bags and folds then draw whole groups. False says that you have checked that the
            rows are independent. By default the rows are measured, and grouped if they need it.

        Returns
        -------
        self
            The fitted classifier.
        """
        self.certificate_, self._voters = self._fit(X, y, groups)
        self.bound_ = self.certificate_.guarantee.value
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Take the certified vote.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (rows, features)
            Rows like those of `fit`.

        Returns
        -------
        ndarray of shape (rows,)
            Each row's class.
        """
        features = self._new_rows(X)
        return self.classes_[self.model_.answers(features, self.n_jobs).codes]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Give each class's share of the vote. The shares are not calibrated probabilities.

        Parameters
        ----------
        X : array-like, sparse matrix or DataFrame of shape (rows, features)
            Rows like those of `fit`.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes_`. The greatest share is always that of the predicted class.
        """
        features = self._new_rows(X)
        return self.model_.class_shares(features, self.n_jobs)

    @property
    def model_(self) -> CertifiedModel:
        """The certified vote on its own."""
        return CertifiedModel(
            self.certificate_,
            self.classes_,
            self._encoder,
            self._voters,
            self._ranges,
            self._layout,
        )

    def _fit(self, X: Any, y: ArrayLike, groups: Any) -> tuple[Certificate, Sequence[Any]]:
        raise NotImplementedError

    def _training_rows(
        self, X: Any, y: Any, groups: Any, learner: Learner, bagging: Bagging
    ) -> tuple[Bagger, Callable[[Sequence[Any]], Scope]]:
        """The checked rows, and a function from the voters that they grow to the vote's scope."""
        is_declared = groups is False
        groups = None if is_declared else groups
        if self.estimator is not None:
            check_classifier(self.estimator)
        X, y, groups = map(as_pandas, (X, y, groups))
        self._group_column, target = None, getattr(y, "name", None)
        y, findings = labels_in_row_order(y, X)
        if groups is not None:
            given = X
            X, groups = separate_groups(X, groups, count_rows(X), y)
            self._group_column = None if X is given else given.columns.difference(X.columns)
        validate_data(self, X, y, skip_check_array=True)
        is_coded = isinstance(X, pd.DataFrame) and not self._takes_raw_rows
        self._encoder = self._layout = reader = None
        if is_coded and X.columns.is_unique:
            typed, reader = typed_columns(with_text_names(X))
            X, self._encoder = typed.set_axis(X.columns, axis=1), Encoder.of(typed)
            findings += tuple(Finding("unread cells", "note", detail=r) for r in reader.remarks)
        features = self._checked(X, reset=True)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(features, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        limits.check_classes(len(self.classes_))
        codes = codes.astype(code_type(len(self.classes_)))
        given = X if isinstance(X, pd.DataFrame) else features
        can_drop = isinstance(features, np.ndarray) and features.ndim == 2
        rows = ExaminedRows.of(given, y, False if is_declared else groups, self.features, can_drop)
        scope = Scope(
            None if target is None else str(target),
            key_name(rows.findings) or group_name(groups),
            declared_independent=is_declared,
        ).with_findings([*findings, *rows.findings])
        announce(scope.findings, 4)
        if rows.left_out:
            table = with_text_names(pd.DataFrame(given))
            self._encoder = Encoder.of(table.drop(columns=rows.left_out), tuple(table.columns))
            features = self._encoder.transform(table)
        if self._encoder and isinstance(X, pd.DataFrame):
            learner = replace(learner, columns=self._encoder.columns)
        elif self.estimator is not None and not self._encoder:
            learner = replace(learner, rounds=False)
        if self._encoder and reader:
            table = with_text_names(X)
            self._layout = ColumnLayout.of_features(table, self._encoder, features, reader.notation)
        self._ranges = Ranges.of(features, self._encoder)
        spellings = self._encoder.spellings if self._encoder else None
        bagger = Bagger(
            [learner], features, codes, bagging, self._seed(), self.classes_, spellings, rows.groups
        )

        def scope_of(voters: Sequence[Any]) -> Scope:
            announce(used := rows.of_voters(voters), 5)
            return scope.with_findings(used).with_baseline(self.classes_, bagger.scored_codes)

        return bagger, scope_of

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        X = as_pandas(X)
        if self._group_column is not None and isinstance(X, pd.DataFrame):
            X = X.drop(columns=self._group_column, errors="ignore")
        features = self._checked(X, reset=False)
        if self._ranges:  # the voters were fitted on a dense array
            features = as_dense(features)
        announce(self._ranges.findings(features) if self._ranges else (), 3)
        return features

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return check_whole(self.random_state, "random_state", 0)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    @property
    def _takes_raw_rows(self) -> bool:
        """A pipeline does its own preparing, and may pick columns by name or take plain text."""
        return self.estimator is not None and has_part(self.estimator, Pipeline)

    def _checked(self, X: Any, reset: bool) -> Any:
        is_frame = isinstance(X, pd.DataFrame)
        if self._takes_raw_rows and not self._encoder and (is_frame or _is_text(X)):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        if self._encoder and is_frame:
            names = self._encoder.given or self._encoder.columns
            if set(self._encoder.columns) <= set(X.columns) < set(names):  # without an identifier
                X = X.reindex(columns=names)
            validate_data(self, X, reset=reset, skip_check_array=True)
            X = X.set_axis(names, axis=1)
            X, doubts = typed_rows(self._layout, X) if self._layout else (X, [])
            announce(doubts, 4)
            return self._encoder.transform(X)
        if self._encoder and self._encoder.categories:
            raise InputError("This model was fitted on categories: pass a DataFrame like that one.")
        rows = validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            accept_large_sparse=False,
            dtype=[np.float64, np.float32] if self.estimator is None else "numeric",
            ensure_all_finite="allow-nan",
        )
        if self._encoder and self._encoder.given:
            return self._encoder.transform(rows)
        return compact(rows) if self.estimator is None else rows


def _is_text(X: Any) -> bool:
    is_sequence = isinstance(X, list | tuple | pd.Series | np.ndarray) and len(X) > 0
    return is_sequence and isinstance(next(iter(X)), str | dict)
