"""`model_from_fitted`: a user's own classifier as a `CertifiedModel`."""

import copy
import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from mvbounds.certificates.kinds import Certificate
from mvbounds.checks.free_text import free_text_among
from mvbounds.checks.identifiers import identifiers_among
from mvbounds.datasets.features import Encoder, is_categorical
from mvbounds.datasets.ranges import Ranges
from mvbounds.exceptions import InputError, own_errors
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.formats.tokens import MISSING
from mvbounds.models.column_use import Shuffling
from mvbounds.models.model import CertifiedModel
from mvbounds.runs.any_model import count_model
from mvbounds.runs.methods.decisions import DecisionMethod
from mvbounds.text import with_text_names
from mvbounds.theory.votes.codes import Codes
from mvbounds.training.fitted_voter import GAP, TABLES, FittedVoter, Form
from mvbounds.training.voter import take
from mvbounds.training.warning_filters import keeping_filters

_NO_VALUE = "None"  # a gap to pandas, and a word to our own reader
_TRIED_ROWS, _TRIED_CELLS = 5000, 500_000
_FILLER = "a column that keeps a blank row"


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
    form, table = _as_table(counted.table, type(X).__module__.partition(".")[0])
    voter = _as_voter(model, certificate, form, table)
    made = CertifiedModel(certificate, certificate.classes, None, [voter])
    if sparse.issparse(counted.table):
        table = counted.table.tocsr()
        names = tuple(map(str, range(table.shape[1])))
        layout = ColumnLayout(names, ("number",) * len(names), is_sparse=True)
        made = replace(made, encoder=Encoder(names, {}, is_sparse=True))
    elif form == "other":
        return made
    else:
        plain = pd.DataFrame({n: _without_levels(c) for n, c in with_text_names(table).items()})
        encoder = Encoder.of(plain, texts=tuple(voter.spelled))
        inputs = encoder.inputs(plain, encoder.encode(plain)[0])
        layout = replace(
            ColumnLayout.of_features(plain, encoder, inputs.matrix, {}),
            texts={name: tuple(filter(None, each)) for name, each in voter.spelled.items()},
            file_columns=tuple(plain.columns),
        )
        made = replace(made, encoder=encoder, ranges=Ranges.of(inputs, encoder))
    scope = certificate.scope
    group = scope.grouping[0].column if scope.grouping else scope.groups or None
    made = replace(made, layout=replace(layout, target=scope.target, groups=group))
    if not layout.is_sparse:
        made = replace(made, voters=[replace(voter, reads_files=_survives_a_file(made, table))])
    return _described(made, take(table, counted.rows), counted.labels)


def _as_table(X: Any, library: str) -> tuple[Form, pd.DataFrame]:
    """The form in which the model takes its rows, and their columns if they have any."""
    form: Form = "other"
    if isinstance(X, pd.DataFrame):
        form, table = library if library in TABLES else "pandas", X  # type: ignore[assignment]
    elif isinstance(X, pd.Series | list | tuple | np.ndarray):
        if all(isinstance(row, str) for row in X):
            form, table = "one column", pd.Series(X).to_frame(getattr(X, "name", None) or "text")
        elif np.array(X[:9], object).ndim == 2:
            form, table = "array", pd.DataFrame(X).infer_objects()
    if form != "other" and table.columns.is_unique:
        with suppress(TypeError):  # cells that hold lists
            table.nunique()
            return form, table
    return "other", pd.DataFrame()


def _as_voter(model: Any, certificate: Certificate, form: Form, table: pd.DataFrame) -> FittedVoter:
    """It stores the values of categories, and none of a column of names or messages."""
    named = with_text_names(table)
    private = {*identifiers_among(named), *free_text_among(named)}
    levelled = {name: column.cat for name, column in named.select_dtypes("category").items()}
    plain = {name: _without_levels(column) for name, column in named.items()}
    return FittedVoter(
        model,
        getattr(certificate, "columns", np.arange(0)),
        columns=tuple(table.columns.tolist()),
        classes=certificate.classes,
        form=form,
        dtypes={name: str(kind) for name, kind in named.dtypes.items()},
        levels={n: cat.categories.to_numpy() for n, cat in levelled.items() if n not in private},
        ordered=tuple(name for name, cat in levelled.items() if cat.ordered),
        spelled={
            name: _spelled(column, name in private)
            for name, column in plain.items()
            if is_categorical(column)
        },
    )


def _without_levels(column: pd.Series) -> pd.Series:
    is_levelled = isinstance(column.dtype, pd.CategoricalDtype)
    return column.astype(object).infer_objects() if is_levelled else column


def _spelled(column: pd.Series, is_private: bool) -> dict[str, Any]:
    """The odd values, and what stands for a gap, by their spelling in a file."""
    values = [] if is_private else column.dropna().unique().tolist()
    plain = {value for value in values if isinstance(value, str)}
    odd = {
        written: value
        for value in values
        if (written := str(value).strip()) not in plain or written.lower() in MISSING
    }
    gap = None if any(value is None for value in column[column.isna()].head(1)) else np.nan
    return {GAP: gap} | ({} if _NO_VALUE in plain else {_NO_VALUE: gap}) | odd


def _survives_a_file(made: CertifiedModel, table: pd.DataFrame) -> bool:
    """Whether rows get the same answers once pandas has written them, and we have read them."""
    assert made.layout
    size = min(_TRIED_ROWS, _TRIED_CELLS // table.shape[1] + 1)
    rows = table.iloc[np.random.default_rng(0).permutation(len(table))[:size]]
    written = with_text_names(rows).assign(**{_FILLER: 1}).to_csv(index=False).encode()
    options = ReadOptions(separator=",", header=True, encoding="utf-8")
    with suppress(Exception):  # the reader may refuse them, and the model may fail in any way
        read = made.layout.rows_of(made.layout.read(io.BytesIO(written), options), options, "")[0]
        now, then = (made.answers(each) for each in (made.prepared(read)[0], rows))
        is_alike = (now.codes == then.codes) & (now.is_deferred == then.is_deferred)
        return bool(is_alike.all())
    return False


def _described(made: CertifiedModel, rows: Any, labels: Codes) -> CertifiedModel:
    """With what the model looks at. One that cannot answer shuffled rows only has them listed."""
    assert made.layout
    names = made.layout.file_columns or made.layout.names
    use = (shuffling := Shuffling(rows, labels.astype(np.intp), names)).described()
    with suppress(InputError):
        use = shuffling.measured(made.class_shares)
    certificate: Any = made.certificate
    scope = replace(certificate.scope, column_use=use)
    return replace(made, certificate=replace(certificate, scope=scope))
