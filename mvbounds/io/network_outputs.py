"""Networks' saved outputs, as .npy or .npz, turned into the columns of a votes table."""

import io
import os
import zipfile
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats import Sheet, read_bytes
from mvbounds.io.votes_slips import TRUTH_NAMES
from mvbounds.text import listing, quoted

_NPY = b"\x93NUMPY"
_LABEL_NAMES = TRUTH_NAMES | {"labels", "targets", "y_true", "y_val", "y_test", "val_labels"}
TOP_CLASS = "Each voter's top class is what votes. The bounds do not cover averaged probabilities."


def is_arrays(content: bytes) -> bool:
    if not content.startswith(b"PK\x03\x04") or not zipfile.is_zipfile(io.BytesIO(content)):
        return content.startswith(_NPY)
    return all(name.endswith(".npy") for name in zipfile.ZipFile(io.BytesIO(content)).namelist())


def outputs_sheet(content: bytes, target: str | None, labels: Any) -> Sheet:
    """A label column, and each voter's class. `labels` are given if the file has none."""
    arrays, notes = _load(content), []
    classes, names = arrays.pop("classes", None), arrays.pop("names", None)
    found = [
        name for name in arrays if (name == target if target else name.lower() in _LABEL_NAMES)
    ]
    if len(found) != (labels is None):
        raise InputError(
            f"The arrays {listing(arrays)} need exactly one set of labels. Save them in the .npz "
            "as “labels”, or give them apart: labels=…, --labels, or the upload for them."
        )
    truth = arrays.pop(found[0]) if found else _labels(labels)
    truth = _true_classes(truth, _checked(classes))
    voters: dict[str, NDArray[Any]] = {}
    for name, array in arrays.items():
        is_scores = array.ndim == 3 or (array.ndim == 2 and _are_scores(array, truth, len(arrays)))
        table = _by_row(name, array, len(truth))
        if is_scores or _is_one_hot(table):
            table, notes = _top_classes(name, table, truth, classes), [TOP_CLASS]
        else:
            table = _named(table, classes)
        stem = "voter" if len(arrays) == 1 else name
        voters |= (
            {name: table[:, 0]}
            if table.shape[1] == 1
            else {f"{stem} {i + 1}": c for i, c in enumerate(table.T)}
        )
    if names is not None and names.shape != (len(voters),):
        raise InputError(f"“names” must have one name for each of the {len(voters):,} voters.")
    limits.check_table_size(len(truth), len(voters))
    columns = [pd.Series(column) for column in (truth, *voters.values())]
    title = found[0] if found else "label"
    sheet = Sheet.of([title, *map(str, voters if names is None else names)], columns, notes)
    return replace(sheet, label=next(iter(sheet.columns)))


def _load(content: bytes) -> dict[str, NDArray[Any]]:
    try:
        if content.startswith(_NPY):
            return {"outputs": _plain(np.load(io.BytesIO(content), allow_pickle=False))}
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            limits.check_file_size(sum(entry.file_size for entry in archive.zip.infolist()))
            return {name: _plain(array) for name, array in archive.items()}
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(
            f"Cannot read the arrays: {quoted(error)}. Save plain arrays of numbers or text, since "
            "pickled objects are never loaded."
        ) from error


def _plain(array: NDArray[Any]) -> NDArray[Any]:
    """Text for bytes, and numbers in this machine's byte order."""
    if array.dtype.kind not in "biufSU":
        raise ValueError(f"one has the type {array.dtype}")
    if array.dtype.kind == "S":
        return np.char.decode(array)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _checked(classes: Any) -> Any:
    if classes is not None and (classes.ndim != 1 or len(set(classes)) < len(classes)):
        raise InputError("“classes” must be a list that names each class once.")
    return classes


def _true_classes(labels: NDArray[Any], classes: Any) -> NDArray[Any]:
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


def _labels(given: Any) -> NDArray[Any]:
    if not isinstance(given, str | os.PathLike) and not hasattr(given, "read"):
        return np.asarray(given)
    if not (content := read_bytes(given)).startswith(_NPY):
        raise InputError("The labels must be an array, or a .npy file of one.")
    return _load(content)["outputs"]


def _are_scores(array: NDArray[Any], truth: NDArray[Any], arrays: int) -> bool:
    """Whether a table is one voter's rows × classes, and not several voters' classes."""
    if array.dtype.kind != "f" or not (abs(np.modf(array)[0]) > 0).any():
        return array.dtype.kind == "f" and arrays > 1 and array.shape[1] > 1
    if arrays == 1 and array.shape[1] != len(np.unique(truth)):
        raise InputError(
            f"An array of shape {array.shape} is not one score for each of the "
            f"{len(np.unique(truth))} classes. Save voters × rows × classes, or each voter's class."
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
