"""Groups of rows, such as a patient's visits, which are independent where single rows are not."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.checks.finding import Finding
from mvbounds.checks.rows import group_keys, index_columns
from mvbounds.exceptions import InputError
from mvbounds.text import counted, listing, quoted


def separate_groups(X: Any, groups: Any, rows: int, y: Any = None) -> tuple[Any, pd.Series]:
    """X without its group column, and each row's group. `groups` is a name or values."""
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame()
    if isinstance(groups, str):
        known = {**index_columns(table), **dict(table.items())}
        if groups not in known:
            remedy = f"The columns are {listing(known, 30)}." if known else "Give one value a row."
            raise InputError(f"There is no group column {quoted(groups)}. {remedy}")
        groups = known[groups]
    if np.ndim(groups) != 1 or len(groups) != rows:
        raise InputError(f"groups must be a column's name, or one value for each of {rows:,} rows.")
    name = getattr(groups, "name", None)
    if name not in table or table[name].tolist() != list(groups):
        groups, is_clear = in_row_order(groups, X if table is X else y)
        if not is_clear:
            raise InputError(
                "The groups and the rows have different indexes, so it is unclear which belong "
                "together. Give both the same index, or pass .to_numpy() to go by position."
            )
    values = pd.Series(groups, name=name).reset_index(drop=True)
    if same := [label for label, column in table.items() if _is_same(column, values)]:
        return X.drop(columns=same), values.rename(same[0]) if name is None else values
    return X, values


def in_row_order(values: Any, rows: Any) -> tuple[Any, bool]:
    """A Series in the order of the index of `rows`, and whether that order is certain.

    Beside a shuffled index, a plain 0, 1, 2, … may name the rows or only count them.
    """
    if not isinstance(values, pd.Series) or not isinstance(rows, pd.Series | pd.DataFrame):
        return values, True
    ours, theirs = rows.index, values.index
    if len(ours) != len(theirs) or ours.equals(theirs) or ours.nlevels != theirs.nlevels:
        return values, True
    shared = ours.isin(theirs)
    if any(index.equals(pd.RangeIndex(len(ours))) for index in (ours, theirs)):
        return values, not shared.all()
    return (
        (values.loc[ours], True) if shared.all() and ours.is_unique else (values, not shared.any())
    )


def labels_in_row_order(y: Any, X: Any) -> tuple[Any, tuple[Finding, ...]]:
    """The labels matched to X by index. Indexes that cannot be matched go by position."""
    ordered, is_clear = in_row_order(y, X)
    if is_clear:
        return ordered, ()
    if X.index.is_unique and X.index.isin(y.index).all():
        raise InputError(
            "X and y have the same index in different orders, so it is unclear which label belongs "
            "to which row. Give both the same index, or pass y.to_numpy() to go by position."
        )
    return y, (Finding("label order", "note"),)


def number_groups(groups: pd.Series) -> NDArray[np.intp]:
    """Each row's group as a number from 0."""
    keys = group_keys(groups)
    if missing := int((keys == "").sum()):
        where = "" if groups.name is None else f" in {quoted(groups.name)}"
        raise InputError(
            f"The group is missing{where} for {counted(missing, 'row')}, which could belong to "
            "any other group. Fill it in, or leave those rows out."
        )
    return pd.factorize(keys)[0]


def group_name(groups: pd.Series | None) -> str | None:
    """The user's word for the groups: "" if they gave none, and None without groups."""
    return None if groups is None else "" if groups.name is None else str(groups.name)


def _is_same(column: pd.Series, values: pd.Series) -> bool:
    if column.name == values.name:
        return True
    return all(column.iloc[:n].tolist() == values.iloc[:n].tolist() for n in (10, None))
