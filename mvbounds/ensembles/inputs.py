"""What the scikit-learn estimators share: checking X and y, seeds, and tags."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_consistent_length, check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from mvbounds import limits
from mvbounds.data.encoding import Encoder
from mvbounds.data.equal_rows import copied_rows_warning, repeats
from mvbounds.exceptions import GuaranteeWarning, InputError, check_whole
from mvbounds.theory.coding import Codes, code_type


class CertifiedClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that wraps `estimator`, which is None for the default trees."""

    estimator: Any
    random_state: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inner = get_tags(self.estimator).input_tags if self.estimator is not None else None
        tags.input_tags.allow_nan = inner.allow_nan if inner else True
        tags.input_tags.sparse = inner.sparse if inner else True
        return tags

    def _training_rows(self, X: Any, y: Any) -> tuple[Any, Codes]:
        if self.estimator is not None and is_regressor(self.estimator):
            raise InputError("The estimator is a regressor, but a vote needs a classifier.")
        if self.estimator is not None and has_part(self.estimator, FrozenEstimator):
            raise InputError(
                "A FrozenEstimator may have trained on the rows that would score it. Fit it inside "
                "the vote, or certify it on held-out rows with votes_from_ensemble."
            )
        validate_data(self, X, y, skip_check_array=True)
        is_coded = isinstance(X, pd.DataFrame) and not self._takes_raw_rows
        self._encoder = Encoder.of(X) if is_coded and X.columns.is_unique else None
        features = self._checked(X, reset=True)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(features, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        limits.check_classes(len(self.classes_))
        warn_of_copies(features, codes)
        return features, codes.astype(code_type(len(self.classes_)))

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._checked(X, reset=False)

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


def has_part(estimator: Any, kind: type) -> bool:
    """Whether the estimator is, or holds at any depth, one of this kind."""
    return any(isinstance(part, kind) for part in (estimator, *estimator.get_params().values()))


def warn_of_copies(features: Any, codes: Any) -> None:
    """Warn if so many rows repeat that they may be copies, as after oversampling."""
    if sparse.issparse(features):  # equal rows have equal projections
        columns = list((features @ np.random.default_rng(0).random((features.shape[1], 2))).T)
    else:
        columns = [column for _, column in pd.DataFrame(features, copy=False).items()]
    try:
        equal = int(repeats([*columns, codes]).sum())
    except TypeError:  # cells that cannot be hashed, such as lists, cannot be compared either
        return
    if message := copied_rows_warning(equal, len(codes)):
        warnings.warn(message, GuaranteeWarning, stacklevel=4)


def _is_text(X: Any) -> bool:
    is_sequence = isinstance(X, list | tuple | pd.Series | np.ndarray) and len(X) > 0
    return is_sequence and isinstance(next(iter(X)), str | dict)
