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
    truth = truth.argmax(axis=1) if truth.ndim == 2 and truth.shape[1] > 1 else truth.reshape(-1)
    voters: dict[str, NDArray[Any]] = {}
    for name, array in arrays.items():
        is_scores = array.ndim == 3 or (array.ndim == 2 and _are_scores(array, truth, len(arrays)))
        table = _by_row(name, array, len(truth))
        if is_scores:
            table, notes = _top_classes(name, table, truth, classes), [TOP_CLASS]
        stem = "voter" if len(arrays) == 1 else name
        voters |= (
            {name: table[:, 0]}
            if table.shape[1] == 1
            else {f"{stem} {i + 1}": c for i, c in enumerate(table.T)}
        )
    if names is not None and names.shape != (len(voters),):
        raise InputError(f"“names” must have one name for each of the {len(voters):,} voters.")
    if classes is not None and truth.dtype.kind in "iu" and classes.dtype.kind == "U":
        truth = classes[truth]
    limits.check_table_size(len(truth), len(voters))
    columns = [pd.Series(column) for column in (truth, *voters.values())]
    title = found[0] if found else "label"
    sheet = Sheet.of([title, *map(str, voters if names is None else names)], columns, notes)
    return replace(sheet, label=next(iter(sheet.columns)))


def _load(content: bytes) -> dict[str, NDArray[Any]]:
    try:
        if content.startswith(_NPY):
            return {"outputs": np.load(io.BytesIO(content), allow_pickle=False)}
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            limits.check_file_size(sum(entry.file_size for entry in archive.zip.infolist()))
            return dict(archive)
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(
            f"Cannot read the arrays: {quoted(error)}. Save plain arrays of numbers or text, since "
            "pickled objects are never loaded."
        ) from error


def _labels(given: Any) -> NDArray[Any]:
    if not isinstance(given, str | os.PathLike) and not hasattr(given, "read"):
        return np.asarray(given)
    if not (content := read_bytes(given)).startswith(_NPY):
        raise InputError("The labels must be an array, or a .npy file of one.")
    return _load(content)["outputs"]


def _are_scores(array: NDArray[Any], truth: NDArray[Any], arrays: int) -> bool:
    """Whether a table is one voter's rows × classes, and not several voters' classes."""
    if array.dtype.kind != "f" or not (array % 1 > 0).any():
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
    is_positions = np.isin(truth, np.arange(width)).all()
    if known.shape != (width,) or not (is_positions or np.isin(truth, known).all()):
        raise InputError(
            f"{quoted(name)} scores {width} classes on its last axis, but the labels are "
            f"{listing(np.unique(truth))}. Count them from 0, or save their order as “classes”."
        )
    top = scores.argmax(axis=2)
    if (
        is_positions
        and (scores.argmax(axis=1) == truth[:, None]).mean() > (top == truth[:, None]).mean() + 0.2
        and scores.shape[1] > 1
        and scores.shape[1] > truth.max()
    ):
        raise InputError(
            f"In {quoted(name)} the classes seem to come before the voters. Put them last."
        )
    return known[top]
