"""What the scikit-learn estimators share: checking X and y, seeds, and tags."""

from collections.abc import Sequence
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
from mvbounds.datasets.features import Encoder, as_dense, as_pandas
from mvbounds.datasets.groups import group_name, labels_in_row_order, number_groups, separate_groups
from mvbounds.datasets.row_checks import RowChecks
from mvbounds.ensembles.bagger import Bagger
from mvbounds.ensembles.learner_output import count_rows
from mvbounds.ensembles.learners import check_classifier, has_part
from mvbounds.ensembles.model import CertifiedModel, warn_of_shared_codes
from mvbounds.ensembles.randomness import Bagging
from mvbounds.ensembles.ranges import Ranges
from mvbounds.ensembles.voter import Learner
from mvbounds.exceptions import InputError, check_whole
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.codes import code_type


class CertifiedClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that wraps `estimator`, which is None for the default trees."""

    estimator: Any
    random_state: Any
    n_jobs: int | None
    _group_column: Any = None
    _ranges: Ranges | None = None
    __metadata_request__fit: ClassVar = {"groups": True}  # so that a search passes them on

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if hasattr(self, "certificate_"):
            warn_of_shared_codes(self.certificate_, self._encoder)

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
            rows are independent, which silences the warnings about dependence.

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
            self.certificate_, self.classes_, self._encoder, self._voters, self._ranges
        )

    def _fit(self, X: Any, y: ArrayLike, groups: Any) -> tuple[Certificate, Sequence[Any]]:
        raise NotImplementedError

    def _training_rows(
        self, X: Any, y: Any, groups: Any, learner: Learner, bagging: Bagging
    ) -> tuple[Bagger, Scope]:
        """The rows, with every warning about them issued."""
        bagger, scope, _ = self._checked_rows(X, y, groups, learner, bagging)
        scope.warn(4)
        return bagger, scope

    def _checked_rows(
        self, X: Any, y: Any, groups: Any, learner: Learner, bagging: Bagging
    ) -> tuple[Bagger, Scope, RowChecks]:
        is_declared = groups is False
        groups = None if is_declared else groups
        if self.estimator is not None:
            check_classifier(self.estimator)
        X, y, groups = map(as_pandas, (X, y, groups))
        self._group_column, target = None, getattr(y, "name", None)
        y, warnings = labels_in_row_order(y, X)
        if groups is not None:
            given = X
            X, groups = separate_groups(X, groups, count_rows(X), y)
            self._group_column = None if X is given else given.columns.difference(X.columns)
        validate_data(self, X, y, skip_check_array=True)
        is_coded = isinstance(X, pd.DataFrame) and not self._takes_raw_rows
        self._encoder = Encoder.of(X) if is_coded and X.columns.is_unique else None
        features = self._checked(X, reset=True)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(features, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        limits.check_classes(len(self.classes_))
        codes = codes.astype(code_type(len(self.classes_)))
        numbers = None if groups is None else number_groups(groups)
        rows = X if isinstance(X, pd.DataFrame) else features
        checks = RowChecks(rows, y, False if is_declared else numbers)
        warnings += tuple(checks.warnings)
        scope = Scope(None if target is None else str(target), group_name(groups), 0, warnings)
        scope = replace(scope, declared_independent=is_declared)
        if self._encoder:
            learner = replace(learner, columns=self._encoder.columns)
        self._ranges = Ranges.of(features, self._encoder)
        spellings = self._encoder.spellings if self._encoder else None
        bagger = Bagger(
            [learner], features, codes, bagging, self._seed(), self.classes_, spellings, numbers
        )
        return bagger, scope.with_baseline(self.classes_, bagger.scored_codes), checks

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        X = as_pandas(X)
        if self._group_column is not None and isinstance(X, pd.DataFrame):
            X = X.drop(columns=self._group_column, errors="ignore")
        features = self._checked(X, reset=False)
        if self._ranges:  # the voters were fitted on a dense array
            features = as_dense(features)
        Scope(warnings=tuple(self._ranges.warnings(features) if self._ranges else ())).warn(3)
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
        if self._takes_raw_rows and (is_frame or _is_text(X)):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        if self._encoder and is_frame:
            validate_data(self, X, reset=reset, skip_check_array=True)
            return self._encoder.transform(X.set_axis(self._encoder.columns, axis=1))
        if self._encoder and self._encoder.categories:
            raise InputError("This model was fitted on categories: pass a DataFrame like that one.")
        return validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            accept_large_sparse=False,
            dtype=np.float32 if self.estimator is None else "numeric",
            ensure_all_finite="allow-nan",
        )


def _is_text(X: Any) -> bool:
    is_sequence = isinstance(X, list | tuple | pd.Series | np.ndarray) and len(X) > 0
    return is_sequence and isinstance(next(iter(X)), str | dict)
