"""Turn scikit-learn's fitted trees and forests into plain arrays, where that changes no answer."""

import copy
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from mvbounds.stored.array_trees import ArrayForest, ArrayTree
from mvbounds.stored.tree_nodes import Nodes

# Exactly these classes, since a subclass may predict in a way of its own.
TREES = (DecisionTreeClassifier, ExtraTreeClassifier)
_FORESTS = (RandomForestClassifier, ExtraTreesClassifier)
# Learners that only ask their fitted members for answers, and the attribute that holds those.
_MEMBERS = {
    AdaBoostClassifier: "estimators_",
    BaggingClassifier: "estimators_",
    GridSearchCV: "best_estimator_",
    RandomizedSearchCV: "best_estimator_",
    VotingClassifier: "estimators_",
}


def as_arrays(learner: Any) -> Any:
    """A fitted tree or forest as arrays. Anything else is returned as it is."""
    if _is_convertible(learner):
        return ArrayTree(*_classes_and_columns(learner), _nodes(learner.tree_))
    trees = getattr(learner, "estimators_", []) if type(learner) in _FORESTS else []
    if trees and all(map(_is_convertible, trees)):
        rows = int(getattr(learner, "_n_samples", 0))
        return ArrayForest(*_classes_and_columns(learner), list(map(as_arrays, trees)), rows)
    return learner


def with_members(convert: Callable[[Any], Any], learner: Any) -> Any:
    """A copy of a pipeline or an ensemble, with the parts that answer for it converted."""
    if type(learner) is Pipeline:
        *earlier, (step, last) = learner.steps
        changed: dict[str, Any] = {"steps": [*earlier, (step, convert(last))]}
    elif (name := _MEMBERS.get(type(learner))) and hasattr(learner, name):
        changed = {name: convert(getattr(learner, name))}
        if type(learner) is VotingClassifier:  # it holds the same members again, by name
            changed["named_estimators_"] = {}
    else:
        return learner
    vars(learner := copy.copy(learner)).update(changed)
    return learner


def _is_convertible(learner: Any) -> bool:
    """A fitted tree with one output, whose splits are all thresholds."""
    return (
        type(learner) in TREES
        and getattr(learner, "n_outputs_", 0) == 1
        and getattr(learner, "is_categorical_", None) is None
    )


def _classes_and_columns(learner: Any) -> tuple[Any, int, Any]:
    names = getattr(learner, "feature_names_in_", None)
    return learner.classes_, int(learner.n_features_in_), names


def _nodes(tree: Any) -> Nodes:
    if isinstance(tree, tuple):  # as `skops_archive` leaves it: its arguments and its state
        state = tree[1]
        if state["node_count"] != len(state["nodes"]):
            raise ValueError("a tree's nodes are out of range")
        columns = {name: state["nodes"][name] for name in state["nodes"].dtype.names}
        tree = SimpleNamespace(**columns, value=state["values"])
        tree.children_left, tree.children_right = tree.left_child, tree.right_child
    return Nodes(
        _narrowed(tree.children_left),
        _narrowed(tree.children_right),
        _narrowed(tree.feature),
        np.array(tree.threshold),
        tree.missing_go_to_left.astype(bool),
        _narrowed(tree.n_node_samples),
        np.array(tree.weighted_n_node_samples),
        tree.value,
    )


def _narrowed(numbers: Any) -> Any:
    """As int32. A damaged number stays out of range, and does not wrap round into it."""
    return numbers.clip(-(2**31), 2**31 - 1).astype(np.int32)
