"""Line up tables and series by the voters' names and the row index, where they carry them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.text import listing

_PANDAS = (pd.Series, pd.DataFrame)
_NO_INDEX = "mvbounds: rows by position"  # names the index of a table that came without one


def as_frame(values: Any) -> Any:
    """A polars or Arrow table as a DataFrame, whose rows go by position. The rest is unchanged."""
    if not all(hasattr(type(values), name) for name in ("to_pandas", "columns")):
        return values
    frame = values.to_pandas()
    return frame.set_axis(pd.RangeIndex(len(frame), name=_NO_INDEX))


def by_voter(values: Any, names: Sequence[str], what: str) -> Any:
    """A DataFrame's columns, or a Series' or dictionary's entries, in the order of `names`.

    They go by position only if none of them has a voter's name. A dictionary never does.
    """
    values = as_frame(values)
    if not isinstance(values, (*_PANDAS, Mapping)):
        return values
    keys = [str(key) for key in values.keys()]  # noqa: SIM118 (a Series iterates over its values)
    place = {key: i for i, key in enumerate(keys)}
    absent = [name for name in names if name not in place]
    if len(absent) == len(names) and not isinstance(values, Mapping):
        return values
    if absent:
        raise InputError(f"The {what} lack the voters {listing(absent)}.")
    is_table = isinstance(values, pd.DataFrame)  # whose other columns, such as an id, are no voters
    if sum(key in names or not is_table for key in keys) > len(names):
        raise InputError(f"The {what} must name each of the {len(names):,} voters once.")
    order = [place[name] for name in names]
    if isinstance(values, pd.DataFrame):
        return values.iloc[:, order]
    return pd.Series(values).iloc[order]


def by_row(values: Any, predictions: Any, what: str) -> Any:
    """`values` in the row order of `predictions`, if both have an index of the same rows.

    A plain 0, 1, 2, … may be no more than a position. Against a shuffled index it could mean
    either order: labels show which, since voters only guess in the other, and a mask is refused.
    """
    if not isinstance(values, _PANDAS) or not isinstance(predictions, pd.DataFrame):
        return values
    ours, theirs = predictions.index, values.index
    if len(ours) != len(theirs) or ours.equals(theirs) or _NO_INDEX in (ours.name, theirs.name):
        return values
    has_plain = any(index.equals(pd.RangeIndex(len(ours))) for index in (ours, theirs))
    shared = ours.isin(theirs)
    if not shared.any() or (has_plain and not shared.all()):
        return values
    if has_plain and what == "labels" and values.size == len(ours):
        cells = predictions.astype(object)
        orders = (values, values.loc[ours])
        return max(orders, key=lambda y: cells.eq(y.squeeze().tolist(), axis=0).sum().sum())
    if has_plain or not (shared.all() and ours.is_unique):
        raise InputError(
            f"The {what} and the predictions have different row indexes, so it is unclear which "
            "rows belong together. Give both the same index, or pass .to_numpy() to go by position."
        )
    return values.loc[ours]
