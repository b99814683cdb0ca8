"""The learners inside a fitted model, each with rows and labels in the form that it had them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier
from sklearn.feature_selection import RFE
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import _safe_indexing

from mvbounds.checks.finding import Finding
from mvbounds.checks.seen_rows import Family, Part, find_traces
from mvbounds.models.members import BAGGED, members_with_rows
from mvbounds.stored.array_trees import ArrayForest, ArrayTree

TREES = (DecisionTreeClassifier, ArrayTree)
_MEMBERS = 20  # examined in each ensemble
_COPIES = 5  # examined of the copies that a wrapper fits, one for each fold or class


_Held = tuple[Any, Any, NDArray[Any]]  # what a wrapper holds, with its rows and labels


def seen_rows(fitted: Any, X: Any, y: ArrayLike) -> list[Finding]:
    """What shows that a model, or one in a list of models, was fitted on these rows."""
    return find_traces(families_of(fitted, X, np.ravel(y)), TREES)


def families_of(fitted: Any, X: Any, labels: NDArray[Any]) -> Iterator[Family]:
    """The parts of a model, or of a list of models, however deep they lie."""
    models = fitted if isinstance(fitted, list | tuple) else [fitted]
    return _side_by_side([(model, X, labels) for model in models])


def _side_by_side(held: Sequence[_Held], size: int = 0) -> Iterator[Family]:
    """Loose trees are one forest. Other models may each have had rows of their own."""
    trees = [each for each in held if isinstance(each[0], TREES)]
    yield from _pooled(_parts(*tree, size) for tree in trees)
    for each in held:
        if not isinstance(each[0], TREES):
            yield from _parts(*each, size)


def _pooled(members: Iterable[Iterable[Family]]) -> Iterable[Family]:
    """The members of an ensemble are alike, so the families in the same place make one."""
    pools: dict[tuple[int, int], Family] = defaultdict(list)
    for families in islice(members, _MEMBERS):
        for place, family in enumerate(families):
            pools[place, len(family[0].labels)] += family
    return pools.values()


def _parts(model: Any, X: Any, labels: NDArray[Any], size: int = 0) -> Iterator[Family]:
    if hasattr(ours := getattr(model, "model_", model), "fitted_learners"):  # a CertifiedModel
        yield from _pooled(
            _parts(learner, rows, labels if classes is None else _positions(labels, classes))
            for learner, rows, classes in ours.fitted_learners(X)
        )
    elif isinstance(model, FrozenEstimator):
        yield from _parts(model.estimator, X, labels, size)
    elif hasattr(model, "best_estimator_"):
        yield from _parts(model.best_estimator_, X, labels, size)
    elif isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:  # a resampler has no transform, and acts only in fit
            yield from _inside(step, X, labels, size)
            X = step.transform(X) if hasattr(step, "transform") else X
        yield from _parts(model[-1], X, labels, size)
    elif isinstance(model, ArrayForest):
        rows, codes = model.checked_rows(X), _positions(labels, model.classes_)
        yield [Part(tree, rows, codes, model.n_rows) for tree in model.estimators_[:_MEMBERS]]
    elif isinstance(model, BAGGED):
        codes, size = _positions(labels, model.classes_), getattr(model, "_n_samples", 0)
        yield from _pooled(_parts(m, rows, codes, size) for m, rows in members_with_rows(model, X))
    else:
        yield from _inside(model, X, labels, size) or [[Part(model, X, labels, size)]]


def _inside(model: Any, X: Any, labels: NDArray[Any], size: int) -> list[Family]:
    """The parts of a wrapper, as far as they can be asked.

    A subclass, or another library's wrapper, may prepare its rows in any way and fail in any way.
    """
    found = []
    with suppress(Exception):
        for held in _held_by(model, X, labels):
            with suppress(Exception):
                ready = [(learner, _as_given(rows, learner), y) for learner, rows, y in held]
                found += [
                    parts for parts in _side_by_side(ready, size) if all(map(_can_ask, parts))
                ]
    return found


def _held_by(model: Any, X: Any, labels: NDArray[Any]) -> Iterator[list[_Held]]:
    """A wrapper's fitted learners. Those in one list have the same task."""

    def held(learner: Any, rows: Any = X) -> _Held:
        """Some wrappers fit on positions in their classes. A frozen learner keeps its labels."""
        classes, own = getattr(model, "classes_", ()), list(getattr(learner, "classes_", ()))
        is_coded = bool(own) and own == list(range(len(classes)))
        return learner, rows, _positions(labels, classes) if is_coded else labels

    if isinstance(model, CalibratedClassifierCV):
        for calibrated in _some(model.calibrated_classifiers_):
            yield [held(calibrated.estimator)]
    elif isinstance(model, OneVsRestClassifier | OneVsOneClassifier | OutputCodeClassifier):
        yield from ([task] for task in _binary_tasks(model, X, _positions(labels, model.classes_)))
    elif isinstance(model, RFE) and hasattr(X, "columns"):  # its transform drops the names
        yield [held(model.estimator_, _safe_indexing(X, model.get_support(indices=True), axis=1))]
    elif isinstance(model, RFE):
        yield [held(model.estimator_, model.transform(X))]
    elif isinstance(members := getattr(model, "estimators_", None), list):
        yield [held(member) for member in members]
        if isinstance(model, StackingClassifier):
            yield [held(model.final_estimator_, model.transform(X))]
    elif hasattr(model, "estimator_"):
        yield [held(model.estimator_)]
    elif isinstance(model, FixedThresholdClassifier):  # it needs no fit if its learner had one
        yield [held(model.estimator)]


def _binary_tasks(model: Any, X: Any, codes: NDArray[np.intp]) -> Iterator[_Held]:
    """The learners of a wrapper that splits many classes into tasks of two."""
    count = len(model.classes_)
    for place, learner in _some(list(enumerate(model.estimators_))):
        if isinstance(model, OneVsRestClassifier):  # two classes need one learner, for the second
            yield learner, X, (codes == (1 if count == 2 else place)).astype(int)
        elif isinstance(model, OutputCodeClassifier):
            yield learner, X, model.code_book_[codes, place].astype(int)
        else:
            pair = next(islice(combinations(range(count), 2), place, None))
            if len(own := np.flatnonzero(np.isin(codes, pair))):
                rows = X.tocsr() if sparse.issparse(X) else np.asarray(X)
                yield learner, rows[own], (codes[own] == pair[1]).astype(int)


def _some(copies: Sequence[Any]) -> list[Any]:
    """A few, from the first to the last."""
    places = np.linspace(0, len(copies) - 1, min(len(copies), _COPIES))
    return [copies[round(place)] for place in places]


def _positions(labels: NDArray[Any], classes: Any) -> NDArray[np.intp]:
    """Members of an ensemble are fitted on positions in its classes."""
    return pd.Index(classes).get_indexer(pd.Index(labels))


def _as_given(X: Any, learner: Any) -> Any:
    """Some wrappers hand on a table as an array, and their learners know no column names."""
    is_named = any(isinstance(name, str) for name in getattr(X, "columns", ()))
    had_array = hasattr(learner, "n_features_in_") and not hasattr(learner, "feature_names_in_")
    return np.asarray(X) if is_named and had_array else X


def _can_ask(part: Part) -> bool:
    """Whether a learner that keeps traces of rows can read these. If not, it may also raise."""
    learner, rows = part.learner, part.rows
    if isinstance(learner, TREES):
        return learner.predict(rows).shape == part.labels.shape
    keeps_rows = hasattr(learner, "support_vectors_") or hasattr(learner, "_fit_X")
    return not keeps_rows or sparse.issparse(rows) or np.asarray(rows, np.float32).ndim == 2
