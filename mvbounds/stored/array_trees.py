"""Fitted trees and forests as plain arrays, which answer exactly as scikit-learn's do.

scikit-learn's own trees open only in the release that made them. These have the same public
attributes, so a pipeline can end in one, and code that reads trees reads these too.
"""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import validate_data

from mvbounds.caching import cached_property
from mvbounds.exceptions import InputError
from mvbounds.stored.tree_nodes import LEAF, Nodes, check_nodes
from mvbounds.theory.votes.pairs import Floats


@dataclass(eq=False, repr=False)
class _ArrayClassifier(ClassifierMixin, BaseEstimator):
    classes_: NDArray[Any]
    n_features_in_: int
    feature_names_in_: NDArray[Any] | None

    def fit(self, X: Any, y: Any) -> NoReturn:
        raise InputError("A tree from a saved model cannot be fitted again. Train a new model.")

    def predict(self, X: Any) -> NDArray[Any]:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Any) -> Floats:
        raise NotImplementedError

    def checked_rows(self, X: Any) -> Any:
        """The rows as float32 values, if they have the columns of training."""
        is_ready = isinstance(X, np.ndarray) and X.dtype == np.float32
        if is_ready and X.shape[1:] == (self.n_features_in_,) and not np.isinf(X).any():
            return X
        finite = True if sparse.issparse(X) else "allow-nan"
        return validate_data(
            self, X, reset=False, dtype=np.float32, accept_sparse="csr", ensure_all_finite=finite
        )


@dataclass(eq=False, repr=False)
class ArrayTree(_ArrayClassifier):
    """A fitted decision tree."""

    tree_: Nodes

    def __post_init__(self) -> None:
        nodes, count = self.tree_, self.tree_.node_count
        check_nodes(nodes, self.n_features_in_)
        splits = (nodes.feature, nodes.threshold, nodes.missing_go_to_left)
        sizes = (nodes.n_node_samples, nodes.weighted_n_node_samples)
        is_whole = all(part.shape == (count,) for part in (*splits, *sizes))
        if not is_whole or nodes.value.shape != (count, 1, len(self.classes_)):
            raise ValueError("a tree's arrays do not match")

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Each row's leaf."""
        return self.tree_.leaves(self.checked_rows(X))

    def predict_proba(self, X: Any) -> Floats:
        return self.tree_.value[:, 0].take(self.apply(X), axis=0)

    def predicted_positions(self, X: Any) -> NDArray[np.intp]:
        """Each row's class, as a position in `classes_`."""
        return self._winners.take(self.apply(X))

    def decision_path(self, X: Any) -> sparse.csr_array:
        """Rows × nodes: whether the row passes the node."""
        nodes, parent = self.tree_, np.full(self.tree_.node_count, -1)
        inner = np.flatnonzero(nodes.children_left != LEAF)
        parent[nodes.children_left[inner]] = parent[nodes.children_right[inner]] = inner
        at = self.apply(X)
        rows, shape, passed = np.arange(len(at)), (len(at), nodes.node_count), []
        while len(rows):
            passed.append([rows, at])
            rows, at = rows[at > 0], parent[at[at > 0]]
        rows, at = np.hstack(passed)
        return sparse.csr_array((np.ones(len(at), bool), (rows, at)), shape)

    @cached_property
    def _winners(self) -> NDArray[np.intp]:
        return self.tree_.value[:, 0].argmax(axis=1)


@dataclass(eq=False, repr=False)
class ArrayForest(_ArrayClassifier):
    """A fitted forest, which averages its trees' probabilities."""

    estimators_: list[ArrayTree]
    n_rows: int  # that it was fitted on

    def __post_init__(self) -> None:
        shapes = {(tree.n_features_in_, len(tree.classes_)) for tree in self.estimators_}
        if shapes != {(self.n_features_in_, len(self.classes_))}:
            raise ValueError("a forest's trees do not match")

    def predict_proba(self, X: Any) -> Floats:
        rows = self.checked_rows(X)
        total = np.zeros((rows.shape[0], len(self.classes_)))
        for tree in self.estimators_:
            total += tree.predict_proba(rows)
        return total / len(self.estimators_)
