"""Turn labels and predictions of any type into small integer codes, and catch mix-ups."""

from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.text import listing, loose_spelling, quoted

Codes = NDArray[np.signedinteger]
NOT_SCORED = -1

# Predictions that no label matches are a misspelling once they are this common and some label
# is never predicted. Below it they are a rare class that the scored rows happen to lack.
_MISSPELT_SHARE = 0.1


def code_type(n_classes: int) -> np.dtype[Any]:
    """The smallest integer type that holds every class and NOT_SCORED."""
    return np.min_scalar_type(-max(n_classes, 1))


def as_array(values: ArrayLike, what: str) -> NDArray[Any]:
    """An array in which a None or NaN among text has not been turned into text itself.

    The masked cells of a masked array are None.
    """
    if (hidden := masked_cells(values)) is not None:
        return np.where(hidden, np.array(None), np.ma.asarray(values).data.astype(object))
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"The rows of the {what} differ in length.") from error
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        return np.asarray(values, dtype=object)
    return array


def masked_cells(values: Any) -> NDArray[np.bool_] | None:
    """What a masked array, or a list of them, hides. None if nothing is hidden."""
    parts = values if isinstance(values, list | tuple) else [values]
    if not any(isinstance(part, np.ma.MaskedArray) and np.ma.is_masked(part) for part in parts):
        return None
    return np.ma.getmaskarray(np.ma.asarray(values))


def encode_labels(labels: ArrayLike) -> tuple[NDArray[Any], Codes]:
    """The sorted classes, and each label's position among them."""
    values: Any = labels if isinstance(labels, pd.Series) else as_array(labels, "labels")
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 or not len(values):
        raise InputError(f"The labels must be one per row, but their shape is {values.shape}.")
    codes, found = pd.factorize(values)
    if (codes < 0).any():
        raise InputError(
            f"The label of row {np.argmax(codes < 0) + 1:,} is missing. Leave out rows that have "
            "no label, or pass them as `unlabelled`."
        )
    if len(found) > max(20, len(values) / 2) and any(map(_is_fraction, found)):
        raise InputError("The labels are continuous numbers. The bounds need classes: bin them.")
    classes = sorted_classes(found)
    return classes, recode(codes, list(found), classes)


def encode_predictions(
    predictions: NDArray[Any], mask: NDArray[np.bool_] | None, known: Iterable[Any]
) -> tuple[NDArray[Any], Codes]:
    """The sorted union of `known` and predicted classes, and the predictions coded by it."""
    known = set(known)
    position = {label: i for i, label in enumerate(known)}
    codes = np.full(predictions.shape, NOT_SCORED, np.int8, order="F")
    for voter in range(predictions.shape[1]):
        rows = slice(None) if mask is None else np.flatnonzero(mask[:, voter])
        local, found = pd.factorize(predictions[:, voter][rows])
        if (local < 0).any():
            raise InputError(
                f"Voter {voter + 1} has a missing prediction on a row where it is scored. If it "
                "trained on that row, pass a mask that is False there."
            )
        _refuse_scores(label for label in found if label not in known)
        for label in found:
            position.setdefault(label, len(position))
        limits.check_classes(len(position))
        codes = codes.astype(code_type(len(position)), copy=False)
        codes[rows, voter] = np.array([position[label] for label in found], codes.dtype)[local]
    classes = sorted_classes(position)
    return classes, recode(codes, list(position), classes)


def sorted_classes(labels: Iterable[Any]) -> NDArray[Any]:
    """Distinct labels in the order that breaks ties."""
    labels = list(labels)
    limits.check_classes(len(labels))
    try:
        labels.sort()
    except TypeError as error:
        words = [label for label in labels if isinstance(label, str)]
        others = [label for label in labels if not isinstance(label, str)]
        raise InputError(
            f"Labels and predictions mix text ({listing(words)}) with other values "
            f"({listing(others)}). Spell them all the same way."
        ) from error
    if labels and isinstance(labels[0], str):
        return np.array([str(label) for label in labels], dtype=object)
    return np.array(labels)


def recode(codes: Codes, old: Sequence[Any] | NDArray[Any], new: NDArray[Any]) -> Codes:
    """Codes into `old` as codes into `new`. NOT_SCORED stays."""
    position = {label: i for i, label in enumerate(new)}
    table = np.array([*(position[label] for label in old), NOT_SCORED], code_type(len(new)))
    return table[codes]


def check_spelling(codes: Codes, label_codes: Codes, classes: NDArray[Any]) -> None:
    """Refuse predictions that are plainly written in another alphabet than the labels."""
    is_label = np.bincount(label_codes, minlength=len(classes)) > 0
    if is_label.all():
        return
    predicted = np.sum([np.bincount(c[c >= 0], minlength=len(classes)) for c in codes.T], axis=0)
    strangers = classes[~is_label & (predicted > 0)]
    spellings = set(map(loose_spelling, classes[is_label]))
    lookalikes = [label for label in strangers if loose_spelling(label) in spellings]
    replaced = (
        is_label.sum() > 1
        and (predicted[is_label] == 0).any()
        and predicted[~is_label].sum() > _MISSPELT_SHARE * predicted.sum()
    )
    if lookalikes or replaced:
        raise InputError(
            f"The predictions are spelled unlike the labels: voters predict "
            f"{listing(lookalikes or strangers)}, but the labels are {listing(classes[is_label])}. "
            "Write both the same way."
        )


def _refuse_scores(strangers: Iterable[Any]) -> None:
    for value in strangers:
        if _is_fraction(value):
            raise InputError(
                f"The predictions look like probabilities or scores, such as {quoted(value)}. "
                "A vote needs classes: give each voter's most likely class."
            )


def _is_fraction(value: Any) -> bool:
    return isinstance(value, Real) and not float(value).is_integer()
