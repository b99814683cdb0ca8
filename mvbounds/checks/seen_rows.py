"""Signs that rows which are said to be held out had a part in a fitted model's training."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from mvbounds.checks.finding import Finding

_TELLING_LEAVES = 100
_TELLING_MATCHES = 10
_SUMS = 4
_LONE_LEAF_ACCURACY = 2 / 3
_LONE_LEAF_SHARE = 0.01  # with fewer, they can be rare but exact rules


class Part(NamedTuple):
    """An innermost learner of a fitted model, with the rows in the form that it takes."""

    learner: Any
    rows: Any
    labels: NDArray[Any]
    size: int = 0  # the number of rows that its ensemble was fitted on, if that is known


Family = list[Part]  # on the same rows, and judged together, as a forest's trees are


def find_traces(families: Iterable[Family], tree_types: Any) -> list[Finding]:
    """Refuse rows that a model surely trained on, and withhold the guarantee if it likely did.

    Only trees, nearest neighbours and support vector machines keep traces of single rows.
    """
    likely = False
    for family in families:
        trees = []
        for part, rows, labels, size in family:
            if isinstance(part, tree_types):
                trees.append((part, rows, part.apply(rows), part.predict(rows) == labels, size))
            else:
                likely = likely or _stores(part, rows)
        if not trees:
            continue
        splits = _splits_between([tree[:3] for tree in trees])
        is_as_many = all(
            len(family[0].labels) in (n, t.tree_.weighted_n_node_samples[0]) for t, *_, n in trees
        )
        if (splits or is_as_many) and _fills_every_leaf(trees):
            return [Finding("seen rows", "refused")]
        likely = likely or splits or _right_in_lone_leaves(trees)
    return [Finding("seen rows", "withheld")] if likely else []


def _fills_every_leaf(trees: list[Any]) -> bool:
    """A whole training set puts the bag's own count in every leaf. Fresh rows miss small ones."""
    small = 0
    for tree, _, leaves, *_ in trees:
        nodes, is_leaf = tree.tree_, tree.tree_.children_left < 0
        filled = np.bincount(leaves, minlength=nodes.node_count)
        if (filled < nodes.n_node_samples)[is_leaf].any():
            return False
        small += int((nodes.n_node_samples[is_leaf] <= 2).sum())
    return small >= _TELLING_LEAVES


def _splits_between(trees: list[Any]) -> bool:
    """A tree splits exactly halfway between two training values, and fresh ones only nearly so."""
    exact: set[Any] = set()
    near: set[Any] = set()
    for tree, X, _ in trees:
        if sparse.issparse(X):
            continue
        nodes, values = tree.tree_, np.asarray(X, np.float32)
        reached = tree.decision_path(X).tocsc()
        for feature in np.unique(nodes.feature[nodes.feature >= 0]):
            column = values[:, feature].astype(float)
            found, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            step, unique = np.diff(found).min(initial=np.inf), set(found[counts == 1].tolist())
            for node in np.flatnonzero(nodes.feature == feature)[-100:] if unique else ():
                here = column[reached.indices[reached.indptr[node] : reached.indptr[node + 1]]]
                split = nodes.threshold[node]
                low = here[here <= split].max(initial=-np.inf)
                high = here[here > split].min(initial=np.inf)
                # Common values, and values a few steps of their grid apart, match by chance.
                if low in unique and high in unique and high - low > 20 * step:
                    miss = abs(low + high - 2 * split)
                    if miss < 5 * step:
                        (near if miss else exact).add((feature, low, high))
    return len(exact) >= _TELLING_MATCHES + len(near)


def _right_in_lone_leaves(trees: list[Any]) -> bool:
    """A leaf grown for a single row is right on that row, and little but a guess on fresh ones."""
    sizes = [tree.tree_.n_node_samples for tree, *_ in trees]
    if np.mean([(size == 1).sum() / size[0] for size in sizes]) < _LONE_LEAF_SHARE:
        return False
    # Rows that repeat among themselves would repeat a training row by chance, too.
    single = ~pd.DataFrame(np.transpose([tree[2] for tree in trees])).duplicated(keep=False).values
    excess = sum(
        (single & (tree.tree_.n_node_samples[leaves] == 1)) * (right - _LONE_LEAF_ACCURACY)
        for tree, _, leaves, right, _ in trees
    )
    return bool(np.sum(excess) > 3 * np.linalg.norm(excess))


def _stores(model: Any, X: Any) -> bool:
    """Whether the model keeps more of these rows than their own repeats would explain."""
    kept: Any = getattr(model, "support_vectors_", getattr(model, "_fit_X", None))
    if kept is None or not kept.shape[0]:
        return False
    if sparse.issparse(kept) or sparse.issparse(X):
        X, kept = _sums(X), _sums(kept)
    ours, theirs = (
        pd.util.hash_pandas_object(pd.DataFrame(np.asarray(rows, np.float32)), index=False)
        for rows in (X, kept)
    )
    # Of fresh rows that stand once, about two are in training for each that stands twice.
    counts = ours.value_counts()
    natural = 2 * ((counts == 2).sum() + 1) * max(1, len(theirs) / len(ours))
    return bool(counts.index[counts == 1].isin(theirs).sum() >= _TELLING_MATCHES + 2 * natural)


def _sums(rows: Any) -> NDArray[np.float64]:
    """A few randomly weighted sums of each row, which only equal rows share."""
    rows = sparse.csr_array(rows, dtype=np.float32).sorted_indices()
    return np.asarray(rows @ np.random.default_rng(0).normal(size=(rows.shape[1], _SUMS)))
