"""`certify_model`: the hold-out guarantee of anything that predicts."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_regressor

from mvbounds.certificates.kinds import Certificate, HoldOutCertificate
from mvbounds.checks.finding import announce
from mvbounds.datasets.features import as_pandas, like
from mvbounds.datasets.groups import labels_in_row_order, separate_groups
from mvbounds.exceptions import InputError, check_delta, own_errors
from mvbounds.models.fitted_parts import seen_rows
from mvbounds.models.held_out_rows import counted_rows
from mvbounds.runs.methods.decisions import DecisionMethod
from mvbounds.theory.proofs.decision import Decide
from mvbounds.theory.votes.codes import Codes, check_spelling, encode_labels, recode, sorted_classes
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.decision_rule import MAJORITY, Ballots
from mvbounds.theory.votes.probabilities import spread_over_classes
from mvbounds.theory.votes.table import Votes
from mvbounds.training.learner_output import check_are_classes, count_rows, predicted_labels
from mvbounds.training.warning_filters import keeping_filters


@own_errors
@keeping_filters()
def certify_model(
    model: Any,
    X: Any,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    groups: Any = None,
    method: DecisionMethod | None = None,
) -> Certificate:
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
    groups : str, array-like or False, optional
        A column's name, or one value a row. One row of each group is counted, and the groups must
        be new to the model. False says that you have checked that the rows are independent. By
        default the rows are measured, and put in groups if they need it.
    method : Defer or Flag, optional
        A rule to put on the model's `predict_proba`, in place of its `predict`.

    Returns
    -------
    HoldOutCertificate or DecisionCertificate
        The guarantee, with limits for each class. With a rule, predict by
        ``certificate.apply(model.predict_proba(X))``.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> data = mvbounds.load_dataset("twonorm", noise=0)
    >>> model = GaussianNB().fit(data.X[:3000], data.y[:3000])
    >>> mvbounds.certify_model(model, data.X[3000:], data.y[3000:]).guarantee.value < 0.04
    True
    """
    return count_model(model, X, y, delta, groups, method).certificate


@dataclass(frozen=True, eq=False)
class Counted:
    """A model's certificate, the table that it was asked about, and the rows that were counted."""

    certificate: Certificate
    table: Any
    rows: NDArray[np.intp]
    labels: Codes


def count_model(
    model: Any, X: Any, y: Any, delta: float, groups: Any, method: DecisionMethod | None
) -> Counted:
    delta = check_delta(delta)
    _check_model(model, method)
    table, groups = as_pandas(X), as_pandas(groups)
    y, findings = labels_in_row_order(as_pandas(y), table)
    if count_rows(table) != (rows := len(encode_labels(y)[1])):
        raise InputError(f"X has {count_rows(table):,} rows, but y has {rows:,} labels.")
    if groups is not None and groups is not False:
        features, groups = separate_groups(table, groups, rows, y)
        if groups.name not in getattr(
            model, "feature_names_in_", ()
        ):  # or the model needs it still
            table = features
    as_given = partial(like, X)
    classes, labels, decide, columns = _ask(model, as_given(table), y, method)
    is_wrong, predict = (
        decide(MAJORITY).codes != labels,
        model.predict_proba if method else model.predict,
    )
    counted, scope = counted_rows(table, y, groups, is_wrong, lambda rows: predict(as_given(rows)))
    scope = replace(scope, predictor="model").with_baseline(classes, labels := labels[counted])
    scope = scope.with_findings([*findings, *seen_rows(model, as_given(table), y)])
    announce(scope.findings, 5)
    certificate: Certificate
    if method:
        facts = {"classes": classes, "delta": delta, "scope": scope, "columns": columns}
        certificate = method.certificate_of(lambda r: decide(r).take(counted), labels, **facts)
    else:
        counts = confusion_of(labels, decide(MAJORITY).codes[counted], len(classes))
        certificate = HoldOutCertificate(counts, classes, delta, scope)
    return Counted(certificate, table, counted, labels)


def _check_model(model: Any, method: Any) -> None:
    if not isinstance(method, DecisionMethod | None):
        raise InputError(
            'The method must be a rule, such as Defer(0.02) or Flag("Yes", 0.2). Leave it out for '
            "the hold-out bound on the model's own predictions."
        )
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Pass a fitted model.")
    needed = "predict_proba" if method else "predict"
    if not callable(getattr(model, needed, None)):
        remedy = (
            "A rule needs a fitted model with probabilities." if method else "Pass a fitted model."
        )
        raise InputError(f"A {type(model).__name__} has no {needed} method. {remedy}")
    if hasattr(model, "__sklearn_tags__") and is_regressor(model):
        raise InputError("The model is a regressor, but the guarantee is about classes.")


def _ask(
    model: Any, X: Any, y: Any, method: DecisionMethod | None
) -> tuple[NDArray[Any], Codes, Decide, NDArray[np.intp] | None]:
    """The classes, the rows' labels, their answers, and where the model's columns stand."""
    try:
        said = model.predict_proba(X) if method else predicted_labels(model, X)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"The {type(model).__name__} cannot predict on X. {error}") from error
    if not method:
        check_are_classes(said[:, None], y)
        votes = Votes(said[:, None], y)
        met, named = votes.classes, getattr(model, "classes_", ())
        named = named.tolist() if isinstance(named, np.ndarray) and named.ndim == 1 else []
        is_complete = set(named) <= set(met.tolist()) or not set(named) >= set(said.tolist())
        classes = met if is_complete else sorted_classes({*named, *met.tolist()})
        ballots = Ballots(recode(votes.codes, met, classes))
        labels = recode(votes.label_codes, met, classes)
        return classes, labels, lambda rule: rule.count(ballots, np.ones(1), len(classes)), None
    found, codes = encode_labels(y)
    own = _own_classes(model, found)
    classes = sorted_classes({*own, *found.tolist()})
    columns, labels = recode(np.arange(len(own)), own, classes), recode(codes, found, classes)
    shares = spread_over_classes(said, columns, classes)
    if len(shares) != len(labels):
        raise InputError(f"predict_proba gave {len(shares):,} rows for {len(labels):,} rows of X.")
    check_spelling(MAJORITY.decide(shares).codes[:, None], labels, classes)
    return classes, labels, lambda rule: rule.decide(shares), columns


def _own_classes(model: Any, labelled: NDArray[Any]) -> list[Any]:
    """The classes of the model's columns. One that names none is taken to sort those of y."""
    named = getattr(model, "classes_", getattr(model, "classes", None))
    own = np.asarray(labelled if named is None else named, object)
    if own.ndim != 1 or any(map(np.ndim, own)) or len(set(own)) < len(own):
        raise InputError(
            "The model's classes_ must name one class for each column of predict_proba, and none "
            "twice. A model with several outputs has no single class to decide on."
        )
    return list(own)
