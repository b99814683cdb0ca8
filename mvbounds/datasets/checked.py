"""A data set as a run takes it: checked, with what the findings call for already done."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.checks.dependence import examine, naming_keys
from mvbounds.checks.finding import DEPENDENCE, Finding, about, in_order, key_name
from mvbounds.checks.given_test import examine_both
from mvbounds.checks.rows import Integers, Rows, group_keys, index_columns
from mvbounds.checks.telling_identifiers import telling_identifiers
from mvbounds.datasets.catalog import DATASETS, is_bundled
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.given_test import GivenTest
from mvbounds.datasets.inputs import Inputs
from mvbounds.datasets.sparse_rows import row_keys
from mvbounds.exceptions import InputError

_SURE = 1e-4


def checked(data: Dataset) -> Dataset:
    """Without identifiers, and in groups if its rows need them. A second call changes nothing."""
    if (
        data.test
        or any(finding.kind in DEPENDENCE for finding in data.findings)
        or is_bundled(data)
    ):
        return data
    data, rows = without_identifiers(data)
    found = examine(rows, _users_groups(data))
    return with_findings(data, rows, [*found.findings, *_made_dependent(data)], found.groups)


def _made_dependent(data: Dataset) -> list[Finding]:
    """Rows declared independent are not tested, but the key of a synthetic set is known."""
    key = data.recipe and data.name in DATASETS and DATASETS[data.name].group_column
    return [Finding("key", "overruled", key)] if key and data.is_declared_independent else []


def without_identifiers(data: Dataset) -> tuple[Dataset, Rows]:
    """Those that the user named as features stay, as do a sparse table's. The checks see none."""
    rows = data.rows()
    if not (names := rows.identifiers):
        return data, rows
    if data.has_named_features or data.sparse_names:
        findings = telling_identifiers(rows, "overruled" if data.has_named_features else "withheld")
    else:
        data, findings = (
            data.leaving_out(names),
            [Finding("identifier", "note", names=tuple(names))],
        )
    return replace(data, findings=in_order([*data.findings, *findings])), rows.without(names)


def with_findings(
    data: Dataset, rows: Rows, findings: Iterable[Finding], groups: Integers | None
) -> Dataset:
    """`groups` are used if a finding about the training rows made them."""
    findings = in_order([*data.findings, *findings])
    if findings == data.findings:
        return data
    ours = [finding for finding in findings if finding.bears_on(test_rows=False)]
    if not (name := key_name(ours)):
        return replace(data, findings=findings)
    if not data.sparse_names:
        data = data.leaving_out(
            [key for key in naming_keys(rows, ours) if key not in data.text_names]
        )
    groups_found = pd.Series(groups, name=name)
    return replace(data, findings=findings, groups=groups_found, unused_columns=data.beside)


def checked_with_test(
    data: Dataset, test: GivenTest, columns: dict[str, pd.Series], is_independent: bool
) -> Dataset:
    """The same with given test rows, of which only those that may be counted are kept.

    `columns` has all of theirs but the label. `is_independent` is the user's word for them alone.
    """
    if _copies_training(data, test):
        raise InputError(
            f"All {len(test.label_codes):,} test rows are equal to a training row. The test rows "
            "must be separate ones."
        )
    if data.is_declared_independent or is_independent:
        found = examine(rows := _seen_by_checks(data), _users_groups(data))
        ours = about(found.findings, "training rows")
        return with_findings(replace(data, test=test), rows, ours, found.groups)
    both, size, groups = _stacked(data, test, columns), len(data.y), data.group_codes
    if groups is not None:  # each test row is one of a new group by now
        groups = np.append(groups, groups.max() + 1 + np.arange(len(test.label_codes)))
    groups, counted, findings = examine_both(both, size, groups)
    name = key_name(finding for finding in findings if finding.bears_on(test_rows=True))
    test = replace(test.take(counted), groups=name or test.groups)
    return with_findings(replace(data, test=test), both, findings, groups)


def columns_of(data: Dataset) -> dict[str, pd.Series]:
    """The index, the left-out columns and the features. A sparse matrix has none to look at."""
    index = index_columns(pd.DataFrame(index=data.row_index))
    return index | data.beside | ({} if data.sparse_names else dict(data.X.items()))


def _users_groups(data: Dataset) -> Any:
    return False if data.is_declared_independent else data.group_codes


def _seen_by_checks(data: Dataset) -> Rows:
    return (rows := data.rows()).without(rows.identifiers)


def _copies_training(data: Dataset, test: GivenTest) -> bool:
    """Fresh rows equal a training row about as often as the training rows equal each other."""
    ours, theirs = (
        row_keys(rows.matrix)
        if data.sparse_names
        else pd.util.hash_pandas_object(
            _as_frame(data, replace(rows, matrix=rows.matrix.astype(float))), index=False
        )
        for rows in (data.inputs, test.inputs)
    )
    return bool(
        theirs.isin(ours).all() and ours.duplicated(keep=False).mean() ** len(theirs) < _SURE
    )


def _as_frame(data: Dataset, rows: Inputs) -> pd.DataFrame:
    table = pd.DataFrame(rows.matrix, columns=data.encoder.columns)
    return table.join(pd.DataFrame(rows.texts))[data.feature_names] if rows.texts else table


def _stacked(data: Dataset, test: GivenTest, columns: dict[str, pd.Series]) -> Rows:
    """The training rows and then the test rows. A column that one side lacks has gaps there."""
    sides, sizes = (columns_of(data), columns), (len(data.y), len(test.label_codes))

    def column(name: str) -> pd.Series:
        parts = [side[name].reset_index(drop=True) for side in sides if name in side]
        if len({"f" if part.dtype.kind in "biuf" else str(part.dtype) for part in parts}) > 1:
            parts = [(keys := group_keys(part)).mask(keys == "") for part in parts]
        start = 0 if name in sides[0] else sizes[0]
        known = pd.concat(parts, ignore_index=True)
        return known.set_axis(known.index + start).reindex(range(sum(sizes)))

    X = (inputs := Inputs.stacked([data.inputs, test.inputs])).matrix
    if not data.sparse_names:
        X = _as_frame(data, inputs)
        texts = [name for name, kind in data.X.dtypes.items() if kind.kind not in "biuf"]
        X = X.assign(**{name: column(name) for name in texts if name in columns})
    beside = {name: column(name) for name in sides[0] | sides[1] if name not in data.feature_names}
    labels = test.classes[np.append(data.label_codes, test.label_codes)]
    rows = replace(Rows.of(X, labels, beside, data.sparse_names), left_out=data.left_out)
    if data.row_index.dtype.kind in "iu":
        rows = replace(rows, numbering=np.append(data.row_index, np.arange(sizes[1])))
    return rows.without(data.rows().identifiers)
