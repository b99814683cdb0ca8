"""`model_from_fitted`: a user's own classifier as a `CertifiedModel`."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from mvbounds.certificates.kinds import Certificate
from mvbounds.datasets.features import Encoder, is_categorical
from mvbounds.datasets.ranges import Ranges
from mvbounds.exceptions import InputError, own_errors
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.tokens import MISSING
from mvbounds.models.column_use import Shuffling
from mvbounds.models.model import CertifiedModel
from mvbounds.runs.any_model import Counted, count_model
from mvbounds.runs.methods.decisions import DecisionMethod
from mvbounds.text import with_text_names
from mvbounds.training.fitted_voter import FittedVoter, Form
from mvbounds.training.voter import take
from mvbounds.training.warning_filters import keeping_filters

_NO_VALUE = "None"  # a gap to pandas, and a word to our own reader


@own_errors
@keeping_filters()
def model_from_fitted(
    model: Any,
    X: Any,
    y: ArrayLike,
    delta: float = 0.05,
    *,
    groups: Any = None,
    method: DecisionMethod | None = None,
) -> CertifiedModel:
    """Certify a fitted classifier as `certify_model` does, and keep it with its certificate.

    The rows must have had no part in fitting, tuning or choosing the model. A rule whose target is
    out of reach is refused, and the error names the target that can be met.

    Parameters
    ----------
    model, X, y, delta, groups, method
        As in `certify_model`. The model is copied, so fitting it again changes nothing here.

    Returns
    -------
    CertifiedModel
        It predicts by the rule, saves and checks. ``mvbounds predict`` and ``mvbounds check`` read
        files that have the columns of X.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> data = mvbounds.load_dataset("twonorm", noise=0)
    >>> mine = GaussianNB().fit(data.X[:3000], data.y[:3000])
    >>> rule = mvbounds.Defer(0.01)
    >>> model = mvbounds.model_from_fitted(mine, data.X[3000:], data.y[3000:], method=rule)
    >>> None in model.predict(data.X[:100])
    True
    """
    try:
        model = copy.deepcopy(model)
    except Exception as error:  # an object may refuse in any way
        raise InputError(
            f"The {type(model).__name__} cannot be copied: {error}. Use certify_model."
        ) from error
    counted = count_model(model, X, y, delta, groups, method)
    (certificate := counted.certificate).check_target()
    form, table = _as_table(counted.table)
    plain = pd.DataFrame({n: _without_levels(c) for n, c in with_text_names(table).items()})
    texts = {name: _spelled(column) for name, column in plain.items() if is_categorical(column)}
    voter = FittedVoter(
        model,
        getattr(certificate, "columns", np.arange(0)),
        columns=tuple(table.columns.tolist()),
        classes=certificate.classes,
        form=form,
        dtypes=dict(zip(plain.columns, map(str, table.dtypes), strict=True)),
        levels={
            name: column.cat.categories.to_numpy()
            for name, column in with_text_names(table).select_dtypes("category").items()
        },
        spelled=texts,
    )
    made = CertifiedModel(certificate, certificate.classes, None, [voter])
    if sparse.issparse(counted.table):
        names = tuple(map(str, range(counted.table.shape[1])))
        encoder = Encoder(names, {}, is_sparse=True)
        layout = ColumnLayout(names, ("number",) * len(names), is_sparse=True)
        made = replace(made, encoder=encoder, layout=layout)
    elif form == "other":
        return made
    else:
        encoder = Encoder.of(plain, texts=tuple(texts))
        layout = ColumnLayout.of_features(plain, encoder, matrix := encoder.encode(plain)[0])
        known = {name: tuple(w for w in each if w != _NO_VALUE) for name, each in texts.items()}
        layout = replace(layout, texts=known, file_columns=tuple(plain.columns))
        made = replace(made, encoder=encoder, ranges=Ranges.of(matrix, encoder), layout=layout)
    return _finished(made, counted, table)


def _as_table(X: Any) -> tuple[Form, pd.DataFrame]:
    """The form in which the model takes its rows, and their columns if they have any."""
    if isinstance(X, pd.DataFrame):
        if not X.columns.is_unique:
            raise InputError("Each column of X needs a name of its own.")
        return "frame", X
    if isinstance(X, pd.Series | list | tuple | np.ndarray):
        if all(isinstance(row, str) for row in X):
            return "one column", pd.DataFrame({getattr(X, "name", None) or "text": list(X)})
        if isinstance(X, np.ndarray) and X.ndim == 2:
            return "array", pd.DataFrame(X).infer_objects()
    return "other", pd.DataFrame()


def _without_levels(column: pd.Series) -> pd.Series:
    is_levelled = isinstance(column.dtype, pd.CategoricalDtype)
    return column.astype(object).infer_objects() if is_levelled else column


def _spelled(column: pd.Series) -> dict[str, Any]:
    """Only the odd values, by their spelling in a file. So no name or message is stored."""
    values = column.dropna().unique().tolist()
    plain = {value for value in values if isinstance(value, str)}
    odd = {
        written: value
        for value in values
        if (written := str(value).strip()) not in plain or written.lower() in MISSING
    }
    return odd if _NO_VALUE in plain else {_NO_VALUE: np.nan} | odd


def _finished(made: CertifiedModel, counted: Counted, table: pd.DataFrame) -> CertifiedModel:
    """With the names of the label and the groups, and with what the model looks at."""
    assert made.layout
    certificate: Any = made.certificate
    scope, names = certificate.scope, made.layout.file_columns or made.layout.names
    groups = scope.grouping[0].column if scope.grouping else scope.groups or None
    rows = take(counted.table.tocsr() if made.layout.is_sparse else table, counted.rows)
    use = Shuffling(rows, counted.labels.astype(np.intp), names).measured(made.class_shares)
    described: Certificate = replace(certificate, scope=replace(scope, column_use=use))
    layout = replace(made.layout, target=scope.target, groups=groups)
    return replace(made, certificate=described, layout=layout)
