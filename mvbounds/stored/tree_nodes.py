"""A tree's nodes as plain arrays, and the way from the root to each row's leaf."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mvbounds.caching import cached_property
from mvbounds.theory.votes.pairs import Floats

LEAF = -1  # in place of a child

_LEVELS_A_ROUND = 4  # after which the rows that have reached a leaf are set aside
_FEW_ROWS = 12  # a plain loop takes so few down faster than NumPy does
_DENSE_CELLS = 2**22  # of sparse rows, that are made dense at a time


@dataclass(frozen=True, eq=False)
class Nodes:
    """One entry a node, with the root first. A row goes left if its value is ≤ the threshold."""

    children_left: NDArray[np.int32]
    children_right: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: Floats
    missing_go_to_left: NDArray[np.bool_]
    n_node_samples: NDArray[np.int32]
    weighted_n_node_samples: Floats
    value: Floats  # nodes × 1 × classes: each class's share of the node's training rows

    @property
    def node_count(self) -> int:
        return len(self.children_left)

    def leaves(self, rows: Any) -> NDArray[np.intp]:
        """The leaf that each row of float32 values reaches."""
        if not sparse.issparse(rows):
            return self._descend(rows, self._steps[0])
        is_inner = self.children_left != LEAF
        stored = np.bincount(rows.indices, minlength=rows.shape[1])[self.feature[is_inner]].sum()
        mean_depth = self.n_node_samples[is_inner].sum() / max(1, self.n_node_samples[0])
        if stored < mean_depth * rows.shape[0]:  # whichever way compares fewer values
            return self._skip_zeros(rows)
        used, places = np.unique(self._steps[0], return_inverse=True)
        rows, size = rows[:, used], max(1, _DENSE_CELLS // len(used))
        blocks = (rows[start : start + size].toarray() for start in range(0, rows.shape[0], size))
        return np.concatenate([self._descend(block, places) for block in blocks])

    @cached_property
    def _steps(self) -> tuple[NDArray[Any], ...]:
        """Features, thresholds, whether a gap goes right, and where a row goes next.

        Node n has two places: 2n leads left, and 2n + 1 leads right. A leaf leads to itself.
        """
        is_leaf, own = self.children_left == LEAF, np.arange(self.node_count)
        children = np.where(is_leaf, own, [self.children_left, self.children_right])
        # Rounded down, a float32 threshold parts float32 values just as the exact one does.
        rounded = self.threshold.astype(np.float32)
        rounded = np.where(rounded > self.threshold, np.nextafter(rounded, -np.inf), rounded)
        features = np.where(is_leaf, 0, self.feature).astype(np.intp)
        doubled = (part.repeat(2) for part in (features, rounded, ~self.missing_go_to_left))
        return *doubled, 2 * children.T.ravel()

    def _descend(self, rows: NDArray[np.float32], features: NDArray[np.intp]) -> NDArray[np.intp]:
        """Take all the rows down together, a level at a time."""
        _, thresholds, gap_goes_right, onward = self._steps
        cells = rows.ravel()
        has_gaps = np.isnan(cells.min(initial=0))
        reached, moving = np.empty(len(rows), np.intp), np.arange(len(rows))
        places, starts = np.zeros(len(rows), np.intp), moving * rows.shape[1]
        while len(moving) > _FEW_ROWS:
            for _ in range(_LEVELS_A_ROUND):
                wanted = _take(features, places)
                wanted += starts
                values = _take(cells, wanted)
                goes_right = values > _take(thresholds, places)
                if has_gaps:
                    goes_right |= np.isnan(values) & _take(gap_goes_right, places)
                places += goes_right
                places = _take(onward, places)
            reached[moving] = places
            inner = (_take(onward, places) != places).nonzero()[0]
            moving, places, starts = (_take(part, inner) for part in (moving, places, starts))
        for row, place, start in zip(*(v.tolist() for v in (moving, places, starts)), strict=True):
            while onward.item(place) != place:
                value = cells.item(start + features.item(place))
                is_gap = value != value
                right = gap_goes_right.item(place) if is_gap else value > thresholds.item(place)
                place = onward.item(place + right)
            reached[row] = place
        return reached >> 1

    @cached_property
    def _chains(self) -> tuple[NDArray[Any], ...]:
        """A chain is the nodes that zeros pass on their way to one leaf.

        Gives the splits in order, chain by chain. Then, for each node, its chain's leaf, its
        place in that order, and the place at which its chain ends.
        """
        own, is_leaf = np.arange(self.node_count), self.children_left == LEAF
        leaf = np.where(self.threshold >= 0, self.children_left, self.children_right)
        leaf = np.where(is_leaf, own, leaf)
        while not is_leaf[leaf].all():
            leaf = leaf[leaf]
        order = np.argsort(leaf, kind="stable")
        place = np.empty_like(own)
        place[order] = np.cumsum(~is_leaf[order]) - ~is_leaf[order]
        return order[~is_leaf[order]], leaf, place, place[leaf]

    def _skip_zeros(self, rows: Any) -> NDArray[np.intp]:
        """Trees on sparse rows are deep, so jump to the next split where a row parts from zeros."""
        splits, leaf, place, end = self._chains
        thresholds, stored = self.threshold[splits], rows[:, self.feature[splits]].tocoo()
        aside = np.where(thresholds >= 0, self.children_right[splits], self.children_left[splits])
        parts = (stored.data <= thresholds[stored.col]) != (thresholds >= 0)[stored.col]
        turns = np.sort(stored.row[parts].astype(np.int64) * len(splits) + stored.col[parts])
        turns = np.append(turns, rows.shape[0] * len(splits))  # so that every search finds one
        at, moving = np.zeros(rows.shape[0], np.intp), np.arange(rows.shape[0])
        while len(moving):
            start, here = moving * len(splits), at[moving]
            turn = turns[np.searchsorted(turns, start + place[here])] - start
            leaves_chain = turn < end[here]
            moving = moving[leaves_chain]
            at[moving] = aside[turn[leaves_chain]]
        return leaf[at]


def _take(values: NDArray[Any], places: NDArray[np.intp]) -> NDArray[Any]:
    """`check_nodes` keeps every place in range, and NumPy's own check would double the time."""
    return values.take(places, mode="clip")


def check_nodes(nodes: Any, n_features: int) -> None:
    """Refuse a tree, ours or scikit-learn's, in which a row could stray or go round in a circle."""
    inner = np.flatnonzero(nodes.children_left != LEAF)
    children = np.array([nodes.children_left, nodes.children_right])[:, inner]
    features = nodes.feature[inner]
    leads_down = (inner < children) & (children < nodes.node_count)
    if not nodes.node_count or not (leads_down & (features >= 0) & (features < n_features)).all():
        raise ValueError("a tree's nodes are out of range")
