"""Check the rows that score a model which was fitted elsewhere, on rows that we cannot see."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.checks.dependence import Dependence, examine
from mvbounds.checks.finding import Finding
from mvbounds.checks.rows import Integers, Rows
from mvbounds.checks.shared_keys import agrees_beyond_chance
from mvbounds.checks.trial_trees import sample_size, standard_errors

_TREES, _SAMPLED_ROWS = 30, 2000
_FAR_BETTER, _CLEARLY = 0.8, 2  # a ratio of errors, and standard errors


def examine_held_out(rows: Rows, groups: Any, is_wrong: NDArray[np.bool_]) -> Dependence:
    """Groups repair the count only if the model has met none of them.

    A table that was split at random leaves most groups on both sides. So the model must not do far
    better on them than a forest that is a stranger to them. A user who names them overrules that.
    """
    found = examine(rows, groups)
    key = next((finding for finding in found.findings if finding.is_grouping), None)
    if found.groups is None or not (key or agrees_beyond_chance(found.groups, rows.labels, None)):
        return found
    sample = np.unique(found.groups, return_index=True)[1]
    sample = np.random.default_rng(0).permutation(sample)
    sample = sample[: sample_size(rows.features.shape[1], _SAMPLED_ROWS)]
    own, stranger = is_wrong[sample].astype(float), _strangers_mistakes(rows, sample)
    is_clear = standard_errors(stranger - own, np.arange(len(sample))) > _CLEARLY
    if not is_clear or own.mean() > _FAR_BETTER * stranger.mean():
        return found
    rates = float(own.mean()), float(stranger.mean())
    if key is None:
        doubt = Finding("known groups", "overruled", None, "all rows", *rates)
        return Dependence(found.groups, (doubt, *found.findings))
    known = Finding("known groups", "withheld", key.column, "all rows", *rates, parts=key.parts)
    return Dependence(None, (known,))


def _strangers_mistakes(rows: Rows, sample: Integers) -> NDArray[np.float64]:
    """With one row of each group, a tree that left a row out of its bag never met its group."""
    from sklearn.tree import DecisionTreeClassifier

    rng, features, labels = np.random.RandomState(0), rows.matrix[sample], rows.labels[sample]
    shares = np.zeros((len(sample), labels.max() + 1))
    for _ in range(_TREES):
        is_drawn = rng.permutation(len(sample)) < 0.7 * len(sample)
        tree = DecisionTreeClassifier(max_features="sqrt", min_samples_leaf=2, random_state=rng)
        tree.fit(features[is_drawn], labels[is_drawn])
        shares[np.ix_(~is_drawn, tree.classes_)] += tree.predict_proba(features[~is_drawn])
    return (shares.argmax(axis=1) != labels).astype(float)
