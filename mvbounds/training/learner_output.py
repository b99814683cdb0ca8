"""The one place where a learner is asked for its answers, and where their form is checked."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.exceptions import InputError
from mvbounds.text import listing
from mvbounds.theory.votes.codes import as_array
from mvbounds.theory.votes.outputs import are_outputs
from mvbounds.theory.votes.pairs import Floats


def count_rows(features: Any) -> int:
    return int(features.shape[0]) if hasattr(features, "shape") else len(features)


def predicted_labels(model: Any, features: Any) -> NDArray[Any]:
    """One label a row. A single column, as CatBoost gives, means the same."""
    labels, rows = as_array(model.predict(features), "predictions"), count_rows(features)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"{type(model).__name__}.predict gave an array of shape {labels.shape}, but the "
            f"guarantee needs one class for each of the {rows:,} rows. Of probabilities, take the "
            "most likely class."
        )
    return labels.reshape(rows)


def check_are_classes(predictions: NDArray[Any], labels: Any) -> None:
    """`Votes` would turn scores into classes, but the model would go on giving its scores."""
    truth = as_array(labels, "labels")
    if truth.ndim == 1 and len(truth) == len(predictions) and are_outputs(predictions, truth):
        raise InputError(
            f"The predictions, such as {listing(pd.unique(predictions[:, 0]), 3)}, look like "
            "probabilities or scores. The guarantee needs a model whose predict gives the labels' "
            "own classes."
        )


def predicted_positions(model: Any, features: Any) -> NDArray[np.intp]:
    """Each row's predicted class, as a position among the model's classes in sorted order."""
    labels, classes = predicted_labels(model, features), np.sort(model.classes_)
    positions = pd.Index(classes.astype(object)).get_indexer(labels.astype(object))
    if (positions < 0).any():
        raise InputError(
            f"{type(model).__name__}.predict gave {listing(pd.unique(labels[positions < 0]))}, "
            f"but its classes are {listing(classes)}. Make it predict the labels that it is given."
        )
    return positions


def predicted_probabilities(model: Any, features: Any) -> Floats:
    """Rows × the model's classes in sorted order."""
    found, shape = (
        np.asarray(model.predict_proba(features)),
        (count_rows(features), len(model.classes_)),
    )
    if found.shape != shape:
        raise InputError(
            f"{type(model).__name__}.predict_proba gave an array of shape {found.shape}, but it "
            f"must have one row a case and one column a class: {shape}."
        )
    return found[:, np.argsort(model.classes_)]
