"""Ask the members of an ensemble that someone else fitted for their predictions."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import is_regressor
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import validate_data

from mvbounds.certificates.kinds import WeightedCertificate
from mvbounds.exceptions import InputError, own_errors
from mvbounds.training.learner_output import predicted_labels
from mvbounds.training.warning_filters import keeping_filters

BAGGED = (RandomForestClassifier, ExtraTreesClassifier, BaggingClassifier)
_CODED = (VotingClassifier, StackingClassifier)


@own_errors
@keeping_filters()
def predict_with_ensemble(fitted: Any, X: Any, certificate: WeightedCertificate) -> NDArray[Any]:
    """Predict with exactly the certified vote.

    The ensemble's own `predict` averages probabilities, which is another rule: the bounds do
    not cover it.

    Parameters
    ----------
    fitted : estimator or list of estimators
        What `votes_from_ensemble` was given.
    X : array-like, sparse matrix or DataFrame of shape (rows, features)
        The rows to classify.
    certificate : WeightedCertificate
        What `certify` returned for its votes.

    Returns
    -------
    ndarray of shape (rows,)
        Each row's class.

    Examples
    --------
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> data = mvbounds.load_dataset("moons", rows=200)
    >>> forest = RandomForestClassifier(5, random_state=0).fit(data.X, data.y)
    >>> certificate = mvbounds.certify(mvbounds.votes_from_ensemble(forest, data.X, data.y))
    >>> mvbounds.predict_with_ensemble(forest, data.X[:3], certificate).shape
    (3,)
    """
    if not isinstance(certificate, WeightedCertificate):
        raise InputError(f"Pass the certificate from certify, not a {type(certificate).__name__}.")
    predictions = member_predictions(fitted, X)
    if isinstance(fitted, Mapping):  # matched by name, in whatever order it now is
        return certificate.predict(pd.DataFrame(predictions, columns=list(named_members(fitted))))
    return certificate.predict(predictions)


def member_predictions(fitted: Any, X: Any) -> NDArray[Any]:
    """Rows × members: the label that each member predicts."""
    fitted, X = without_earlier_steps(fitted, X)
    if isinstance(fitted, BAGGED):
        # Members are fitted on positions in the ensemble's classes_, not on labels.
        positions = [
            predicted_labels(m, rows).astype(np.intp) for m, rows in members_with_rows(fitted, X)
        ]
        classes = fitted.classes_
        return (classes.astype(object) if classes.dtype.kind == "U" else classes)[
            np.array(positions).T
        ]
    members = named_members(fitted)
    if isinstance(fitted, AdaBoostClassifier):  # its members know no column names
        X = _checked_rows(fitted, X, None)
    answers = []
    for member in members.values():
        answer = np.asarray(_predict(member, X), dtype=object)
        if _predicts_positions(member, fitted):
            answer = np.array(fitted.classes_.tolist(), dtype=object)[answer.astype(np.intp)]
        answers.append(answer)
    return np.array(answers).T


def _predicts_positions(member: Any, fitted: Any) -> bool:
    """Voting and Stacking fit their members on positions too, unless those came fitted."""
    if not isinstance(fitted, _CODED) or getattr(fitted, "cv", None) == "prefit":
        return False
    positions = list(range(len(fitted.classes_)))
    return list(getattr(member, "classes_", positions)) == positions  # a frozen one has labels


def named_members(fitted: Any) -> dict[str, Any]:
    """The members of anything but a bagged ensemble."""
    if isinstance(fitted, (*_CODED, AdaBoostClassifier)):
        if not hasattr(fitted, "estimators_"):
            raise InputError(
                f"The {type(fitted).__name__} is not fitted. Call its fit method first."
            )
        named = getattr(fitted, "named_estimators_", None)
        fitted = (
            {name: m for name, m in named.items() if m != "drop"} if named else fitted.estimators_
        )
    if isinstance(fitted, list | tuple):
        fitted = {f"voter {i + 1}": member for i, member in enumerate(fitted)}
    if not isinstance(fitted, Mapping) or not fitted:
        raise InputError(
            f"Cannot find the voters in a {type(fitted).__name__}. Pass a RandomForest, "
            "ExtraTrees, Bagging, Voting, Stacking or AdaBoost classifier, or a list or "
            "dictionary of fitted classifiers. For one model as a whole, use certify_model."
        )
    members = {str(name): member for name, member in fitted.items()}
    if len(members) < len(fitted):
        raise InputError("Two of the models have names that are written alike. Rename one.")
    return members


def without_earlier_steps(fitted: Any, X: Any) -> tuple[Any, Any]:
    """The ensemble that ends a pipeline, and X as it gets it. Anything else is unchanged."""
    if isinstance(fitted, Pipeline) and isinstance(
        fitted[-1], (*BAGGED, *_CODED, AdaBoostClassifier)
    ):
        return fitted[-1], fitted[:-1].transform(X) if len(fitted) > 1 else X
    return fitted, X


def members_with_rows(fitted: Any, X: Any) -> Iterator[tuple[Any, Any]]:
    """Each member of a bagged ensemble, with X cut to the columns that it was fitted on."""
    if not hasattr(fitted, "estimators_"):
        raise InputError(f"The {type(fitted).__name__} is not fitted. Call its fit method first.")
    if getattr(fitted, "n_outputs_", 1) != 1:
        raise InputError("The forest predicts several outputs, but the bounds need one label.")
    is_bagging = isinstance(fitted, BaggingClassifier)
    rows = _checked_rows(fitted, X, None if is_bagging else np.float32)
    for index, member in enumerate(fitted.estimators_):
        yield member, rows[:, fitted.estimators_features_[index]] if is_bagging else rows


def _checked_rows(fitted: Any, X: Any, dtype: Any) -> Any:
    """X as the ensemble hands it to its members, if it has the columns of `fit` in their order."""
    try:
        return validate_data(
            fitted, X, reset=False, accept_sparse="csr", dtype=dtype, ensure_all_finite=False
        )
    except ValueError as error:
        raise InputError(f"X does not match what the ensemble was fitted on. {error}") from error


def _predict(member: Any, X: Any) -> Any:
    if not hasattr(member, "predict") or (
        hasattr(member, "__sklearn_tags__") and is_regressor(member)
    ):
        raise InputError(f"The list must hold fitted classifiers, not a {type(member).__name__}.")
    try:
        return predicted_labels(member, X)
    except ValueError as error:
        raise InputError(f"A {type(member).__name__} cannot predict on X. {error}") from error
