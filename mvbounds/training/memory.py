"""Refuse forests that many classes would make too large to keep, before they are grown."""

from dataclasses import replace

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from mvbounds import limits
from mvbounds.training.bagger import Bagger


def check_tree_memory(source: Bagger, copies: int, share: float) -> None:
    """Every node holds a share for each class. A tree on `share` of the rows shows how many."""
    template = source.learners[0].template
    is_forest = isinstance(template, RandomForestClassifier | ExtraTreesClassifier)
    if not is_forest and not isinstance(template, DecisionTreeClassifier):
        return
    trees, classes = copies * getattr(template, "n_estimators", 1), int(source.codes.max()) + 1
    per_node = trees * classes * 8 / limits.MIB
    if 2 * share * len(source.codes) * per_node <= limits.MODEL_MIB.value:  # even at a leaf a row
        return
    probe = clone(template).set_params(n_estimators=1) if is_forest else template
    counts = np.random.default_rng(0).random(len(source.units)) < share
    fitted = source.fit_on(
        replace(source.learners[0], template=probe), counts.astype(np.intp), 0
    ).model
    tree = fitted.estimators_[0] if is_forest and fitted is not None else fitted
    size = 0 if tree is None else tree.tree_.node_count * per_node
    limits.MODEL_MIB.check(
        size,
        f"A model of {trees:,} trees on {classes:,} classes, at about {size:,.0f} MiB,",
        "Use fewer trees, or give them a min_samples_leaf",
    )
