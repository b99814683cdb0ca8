"""`certify_model`: the hold-out guarantee of anything that predicts."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike
from sklearn.base import is_regressor

from mvbounds.datasets import (
    group_name,
    labels_in_row_order,
    number_groups,
    row_warnings,
    separate_groups,
)
from mvbounds.ensembles.seen_rows import seen_row_warnings
from mvbounds.ensembles.units import Units
from mvbounds.ensembles.voter import count_rows
from mvbounds.exceptions import InputError, check_delta, own_errors
from mvbounds.theory import HoldOutCertificate, Votes, as_array, confusion_of, encode_labels


@own_errors
def certify_model(
    model: Any, X: Any, y: ArrayLike, delta: float = 0.05, *, groups: Any = None
) -> HoldOutCertificate:
    """Bound the true error of any fitted classifier, by counting its mistakes on held-out rows.

    The rows must have had no part in fitting, tuning or choosing the model. That is your promise:
    only trees, nearest neighbours and support vector machines keep traces that give a slip away.

    Parameters
    ----------
    model : object
        Anything whose `predict` gives one class a row: a booster, a stack, a pipeline.
    X : array-like or DataFrame
        The held-out rows, as `predict` takes them.
    y : array-like of shape (rows,)
        Their classes.
    delta : float, default 0.05
        The chance that the guarantee fails.
    groups : str or array-like, optional
        A column's name, or one value a row. One row of each group is counted, and the groups must
        be new to the model.

    Returns
    -------
    HoldOutCertificate
        The guarantee, with limits for each class.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> data = mvbounds.load_dataset("twonorm", noise=0)
    >>> model = GaussianNB().fit(data.X[:3000], data.y[:3000])
    >>> mvbounds.certify_model(model, data.X[3000:], data.y[3000:]).guarantee.value < 0.04
    True
    """
    delta = check_delta(delta)
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Pass a fitted model.")
    if not callable(getattr(model, "predict", None)):
        raise InputError(f"A {type(model).__name__} has no predict method. Pass a fitted model.")
    if hasattr(model, "__sklearn_tags__") and is_regressor(model):
        raise InputError("The model is a regressor, but the guarantee is about classes.")
    (y, doubts), features = labels_in_row_order(y, X), X
    if count_rows(X) != (rows := len(encode_labels(y)[1])):
        raise InputError(f"X has {count_rows(X):,} rows, but y has {rows:,} labels.")
    if groups is not None:
        features, groups = separate_groups(X, groups, rows, y)
    numbers = None if groups is None else number_groups(groups)
    # A model that was given the group column needs it still.
    is_needed = groups is not None and groups.name in getattr(model, "feature_names_in_", ())
    given = X if is_needed else features
    try:
        predicted = as_array(model.predict(given), "predictions")
    except ValueError as error:
        raise InputError(f"The {type(model).__name__} cannot predict on X. {error}") from error
    if predicted.size != rows:
        raise InputError(
            f"predict gave an array of shape {predicted.shape}, but the guarantee needs one class "
            f"for each of the {rows:,} rows. Of probabilities, take the most likely class."
        )
    votes = Votes(predicted.reshape(rows, 1), y)
    counted_rows = Units.of(rows, numbers).scored_row
    labels, answers = votes.label_codes[counted_rows], votes.codes[counted_rows, 0]
    scope = replace(votes.scope, groups=group_name(groups), predictor="model")
    scope = scope.with_baseline(votes.classes, labels).with_warnings(
        [*doubts, *seen_row_warnings(model, given, y), *row_warnings(features, y, numbers)]
    )
    scope.warn(3)
    counts = confusion_of(labels, answers, len(votes.classes))
    return HoldOutCertificate(counts, votes.classes, delta, scope)
