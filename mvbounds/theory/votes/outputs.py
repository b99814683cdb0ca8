"""Networks' classes, probabilities or logits, turned into each voter's class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.text import listing, quoted

TOP_CLASS = "Each voter's top class is what votes. The bounds do not cover averaged probabilities."


@dataclass(frozen=True, eq=False)
class Outputs:
    """One class a row, for the truth and for each voter."""

    truth: NDArray[Any]
    voters: dict[str, NDArray[Any]]
    notes: list[str]

    @classmethod
    def of(
        cls, arrays: Mapping[str, NDArray[Any]], labels: NDArray[Any], classes: Any = None
    ) -> "Outputs":
        """`classes` names the class of each score, and of each number that stands for one."""
        for array in (labels, *arrays.values()):  # before anything is built from them
            limits.check_table_size(*sorted([*array.shape[:2], 1, 1], reverse=True)[:2])
        texts = (a for a in (labels, classes) if a is not None and a.dtype.kind == "U")
        letters = max((a.itemsize // 4 for a in texts), default=0)  # which each cell will take
        limits.check_file_size(letters * max(labels.shape, default=0))
        truth, notes = true_classes(labels, _checked(classes)), []
        voters: dict[str, NDArray[Any]] = {}
        for name, array in arrays.items():
            table = _by_row(name, array, len(truth))
            limits.check_table_size(len(truth), len(voters) + 1)
            is_one_voter = len(arrays) > 1 and table.ndim == 2 and table.dtype.kind == "f"
            count = len(voters) + (1 if is_one_voter else table.shape[1])
            limits.check_file_size(letters * len(truth) * count)
            if _is_one_score(table, truth, len(arrays)):
                table, note = _by_one_score(name, table.reshape(len(table), -1), truth, classes)
                notes += [note, TOP_CLASS]
            elif table.ndim == 3 or _are_scores(table, truth, len(arrays)) or _is_one_hot(table):
                table = _top_classes(name, table, truth, classes)
                notes.append(TOP_CLASS)
            elif table.dtype.kind == "b":
                table = _two_classes(name, truth, classes)[table.astype(np.intp)]
            else:
                table = _named(table, classes)
                table = (
                    table.astype(bool)
                    if truth.dtype.kind == "b" and np.isin(table, (0, 1)).all()
                    else table
                )
            stem = "voter" if len(arrays) == 1 else name
            if table.shape[1] == 1:
                voters[name] = table[:, 0]
            else:
                voters |= {f"{stem} {i + 1}": column for i, column in enumerate(table.T)}
        limits.check_table_size(len(truth), len(voters))
        return cls(truth, voters, list(dict.fromkeys(notes)))


def are_outputs(array: NDArray[Any], truth: NDArray[Any]) -> bool:
    """Whether an array is anything but a table of classes with one row for each label."""
    if array.ndim != 2:
        return array.ndim == 3
    if len(array) != len(truth):
        return array.shape[1] == len(truth)
    is_boolean = array.dtype.kind == "b" and not np.isin(truth, (0, 1)).all()
    return is_boolean or _has_fractions(array, truth)


def _has_fractions(array: NDArray[Any], truth: NDArray[Any]) -> bool:
    """Fractions that are no class, so that they must be scores."""
    if array.dtype.kind != "f":
        return False
    fractions = array[abs(np.modf(array)[0]) > 0]
    return len(fractions) > 0 and (truth.dtype.kind != "f" or not np.isin(fractions, truth).all())


def _is_one_score(table: NDArray[Any], truth: NDArray[Any], arrays: int) -> bool:
    """Whether each voter gives a single number a row, as a sigmoid does."""
    if table.ndim == 3:
        return table.shape[2] == 1
    if not _has_fractions(table, truth):
        return False
    if table.shape[1] == 1:
        return True
    is_wider_than_classes = arrays == 1 and table.shape[1] > 2 and len(np.unique(truth)) == 2
    return is_wider_than_classes and not np.allclose(table.sum(axis=1), 1, atol=0.01)


def _by_one_score(
    name: str, scores: NDArray[Any], truth: NDArray[Any], classes: Any
) -> tuple[NDArray[Any], str]:
    """Each voter's class, and a note on how its score was read."""
    known = _two_classes(name, truth, classes)
    if scores.dtype.kind not in "biuf" or np.isnan(scores).any():
        raise InputError(f"{quoted(name)} must hold a score for each row, with none missing.")
    what, middle = ("probability", 0.5) if 0 <= scores.min() <= scores.max() <= 1 else ("logit", 0)
    note = (
        f"Read one score a row as the {what} of the second class, {quoted(known[1])}, which a "
        f"voter names if its score is above {middle}."
    )
    return known[(scores > middle).astype(np.intp)], note


def _two_classes(name: str, truth: NDArray[Any], classes: Any) -> NDArray[Any]:
    """The classes that a low and a high score stand for, or False and True."""
    known = np.unique(truth) if classes is None else classes
    if classes is None and known.dtype.kind in "biuf" and np.isin(known, (0, 1)).all():
        return np.array([0, 1]).astype(known.dtype)
    if len(known) != 2:
        raise InputError(
            f"{quoted(name)} has one score a row, which tells two classes apart, but the classes "
            f"are {listing(known)}. Save a score for each class, or each voter's class."
        )
    return known


def _checked(classes: Any) -> Any:
    if classes is not None and (classes.ndim != 1 or len(set(classes)) < len(classes)):
        raise InputError("“classes” must be a list that names each class once.")
    return classes


def true_classes(labels: NDArray[Any], classes: Any) -> NDArray[Any]:
    """One class a row, from classes, from positions in `classes`, or from one-hot rows."""
    if labels.ndim != 2 or min(labels.shape) <= 1:
        return _named(labels.reshape(-1), classes)
    if (
        labels.dtype.kind not in "biuf"
        or ((labels == labels.max(axis=1, keepdims=True)).sum(axis=1) != 1).any()
    ):
        raise InputError("Labels given as rows × classes must mark exactly one class in each row.")
    if classes is not None and len(classes) != labels.shape[1]:
        raise InputError(f"The labels have {labels.shape[1]} columns, unlike “classes”.")
    return labels.argmax(axis=1) if classes is None else classes[labels.argmax(axis=1)]


def _named(values: NDArray[Any], classes: Any) -> NDArray[Any]:
    """Numbers are positions in `classes`, unless they are among those classes themselves."""
    if classes is None or values.dtype.kind not in "iuf":
        return values
    is_given = ~np.isnan(values)
    if classes.dtype.kind != "U" and np.isin(values[is_given], classes).all():
        return values
    if not np.isin(values[is_given], np.arange(len(classes))).all():
        raise InputError(
            f"The values {listing(np.unique(values))} are not positions in “classes”, which has "
            f"{listing(classes)}. Count them from 0, or save the classes themselves."
        )
    named = classes[np.where(is_given, values, 0).astype(np.intp)]
    return (
        np.where(is_given, named, "" if named.dtype.kind == "U" else np.nan)
        if not is_given.all()
        else named
    )


def _is_one_hot(table: NDArray[Any]) -> bool:
    if table.dtype.kind not in "biuf" or table.shape[1] < 2:
        return False
    return bool(np.isin(table, (0, 1)).all() and (table.sum(axis=1) == 1).all())


def _are_scores(array: NDArray[Any], truth: NDArray[Any], arrays: int) -> bool:
    """Whether a table is one voter's rows × classes, and not several voters' classes."""
    if not _has_fractions(array, truth):
        return array.dtype.kind == "f" and arrays > 1 and array.shape[1] > 1
    if arrays == 1 and array.shape[1] != len(np.unique(truth)):
        raise InputError(
            f"An array of shape {array.shape} is not one score for each of the "
            f"{len(np.unique(truth))} classes. Save voters × rows × classes, or each voter's class."
        )
    if arrays == 1 and array.shape[1] == 2 and np.cov(array.T)[0, 1] > 0:
        raise InputError(
            "The two columns of scores rise together, so they may be two voters' and not one "
            "voter's two classes. Save two voters as rows × 2 × 1, or one as rows × 1 × 2."
        )
    return True


def _by_row(name: str, array: NDArray[Any], rows: int) -> NDArray[Any]:
    """The array with its rows first: the axis that is as long as the labels."""
    array = array.reshape(-1, 1) if array.ndim == 1 else array
    fitting = [axis for axis, size in enumerate(array.shape[:2]) if size == rows]
    if array.ndim > 3 or len(fitting) != 1:
        raise InputError(
            f"The array {quoted(name)} has the shape {array.shape}, but exactly one of its first "
            f"two axes must be the {rows:,} rows. Save each voter as an array of its own."
        )
    return array.swapaxes(0, fitting[0])


def _top_classes(
    name: str, scores: NDArray[Any], truth: NDArray[Any], classes: Any
) -> NDArray[Any]:
    """Rows × voters, from scores whose last axis is the classes."""
    scores = scores[:, None, :] if scores.ndim == 2 else scores
    width = scores.shape[2]
    if scores.dtype.kind not in "biuf" or np.isnan(scores).any() or width < 2:
        raise InputError(f"{quoted(name)} must hold a score for each class, with none missing.")
    known = np.arange(width) if classes is None else classes
    if classes is None and truth.dtype.kind == "b" and width == 2:
        known = known.astype(bool)
    if known.shape != (width,) or not np.isin(truth, known).all():
        raise InputError(
            f"{quoted(name)} scores {width} classes on its last axis, but the labels are "
            f"{listing(np.unique(truth))}. Count them from 0, or save their order as “classes”."
        )
    order = np.argsort(known)
    places, top = order[np.searchsorted(known[order], truth)][:, None], scores.argmax(axis=2)
    if (
        scores.shape[1] > max(1, places.max(initial=0))
        and (scores.argmax(axis=1) == places).mean() > (top == places).mean() + 0.2
    ):
        raise InputError(
            f"In {quoted(name)} the classes seem to come before the voters. Put them last."
        )
    return known[top]
