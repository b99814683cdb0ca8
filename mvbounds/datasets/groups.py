"""Groups of rows, such as a patient's visits, which are independent where single rows are not."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.exceptions import InputError
from mvbounds.text import counted, listing, quoted


def separate_groups(X: Any, groups: Any, rows: int) -> tuple[Any, pd.Series]:
    """X without its group column, and each row's group. `groups` is a column's name or values."""
    is_frame = isinstance(X, pd.DataFrame)
    if isinstance(groups, str):
        if not is_frame or groups not in X:
            known = f"The columns are {listing(X, 30)}." if is_frame else "Give one value a row."
            raise InputError(f"There is no group column {quoted(groups)}. {known}")
        groups = X[groups]
    if np.ndim(groups) != 1 or len(groups) != rows:
        raise InputError(f"groups must be a column's name, or one value for each of {rows:,} rows.")
    values = pd.Series(groups, name=getattr(groups, "name", None)).reset_index(drop=True)
    if is_frame and (same := [name for name, column in X.items() if _is_same(column, values)]):
        return X.drop(columns=same), values.rename(same[0]) if values.name is None else values
    return X, values


def group_keys(groups: pd.Series) -> pd.Series:
    """Each row's group as text, in which “P1” and “p1 ” are one group, as are 7 and 7.0."""
    codes, values = pd.factorize(groups)
    keys = [str(value).strip().casefold().removesuffix(".0") for value in values]
    return pd.Series(np.array([*keys, ""], dtype=object)[codes], name=groups.name)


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
