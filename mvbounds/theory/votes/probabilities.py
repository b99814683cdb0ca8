"""Line up the columns of a model's probabilities with the classes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.exceptions import InputError
from mvbounds.text import listing, loose_spelling
from mvbounds.theory.votes.matching import as_frame
from mvbounds.theory.votes.pairs import Floats

_TRUTH_VALUES = {"false": loose_spelling(0), "true": loose_spelling(1)}


def spread_over_classes(
    probabilities: ArrayLike, columns: NDArray[np.intp], classes: NDArray[Any]
) -> Floats:
    """A model's probabilities, with its columns in their places among all the classes."""
    table = as_frame(probabilities)
    try:
        given = np.asarray(table, float)
    except (TypeError, ValueError) as error:
        raise InputError("The probabilities must be numbers, with one column a class.") from error
    if given.ndim != 2 or given.shape[1] != len(columns):
        raise InputError(
            f"The probabilities must be rows × {len(columns):,} classes, as predict_proba gives "
            f"them, but their shape is {given.shape}."
        )
    if not ((given >= 0) & (given <= 1 + 1e-6)).all():
        raise InputError("Every probability must lie between 0 and 1, and none may be missing.")
    if isinstance(table, pd.DataFrame):
        columns = columns[_order_of(table.columns, classes[columns].tolist())]
    shares = np.zeros((len(given), len(classes)))
    shares[:, columns] = given.clip(max=1)
    return shares


def _order_of(names: pd.Index, own: list[Any]) -> list[int]:
    """For each column, its class's position in `own`. Names that say nothing go by position."""
    plain = list(range(len(own)))
    is_default = isinstance(names, pd.RangeIndex) and list(names) == plain
    if is_default or list(names) == [f"column_{i}" for i in plain]:  # of pandas, and of polars
        return plain
    named = _places(names, own)
    if sorted(named) == [[i] for i in plain]:
        return [place for [place] in named]
    numbered = _places(names, plain)
    if numbered == [[i] for i in plain]:  # a default index that has been through a file
        return plain
    orders = _orders_within(names, own)
    if len(orders) == 1:
        return list(orders.pop())
    if orders or any(named) or all(numbered):  # the last are positions, in another order
        raise InputError(
            f"The columns of the probabilities are named {listing(names)}, but the model's classes "
            f"are {listing(own)}, so it is unclear which column is which class. Name each column "
            "after its class, or pass an array with the classes in that order."
        )
    return plain


def _places(names: Iterable[Any], classes: Sequence[Any]) -> list[list[int]]:
    """The classes that each name may stand for. "1", 1.0 and True are 1, and "YES" is "Yes"."""
    exact, loose = {str(label): [i] for i, label in enumerate(classes)}, defaultdict(list)
    for i, label in enumerate(classes):
        loose[_key(label)].append(i)
    return [exact.get(str(name)) or loose[_key(name)] for name in names]


def _key(name: Any) -> str:
    return _TRUTH_VALUES.get(key := loose_spelling(name), key)


def _orders_within(names: pd.Index, own: list[Any]) -> set[tuple[int, ...]]:
    """Each way to read the names as the classes within the same words, as in "P(yes)", "P(no)"."""
    words, orders = [str(name).casefold() for name in names], set()
    first = words[0]
    for start in range(len(first)):
        for end in range(start + 1, len(first) + 1):
            before, after = first[:start], first[end:]
            if all(word.startswith(before) and word.endswith(after) for word in words):
                named = _places((word[start : len(word) - len(after)] for word in words), own)
                if sorted(named) == [[i] for i in range(len(own))]:
                    orders.add(tuple(place for [place] in named))
    return orders
