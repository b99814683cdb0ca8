"""A rough forecast of training time, for time estimates and for the hosted cap on work."""

import math
from typing import Any

import numpy as np

from mvbounds.datasets import Dataset
from mvbounds.ensembles import Shape, learners_of, voter_kind
from mvbounds.runs.settings import Settings

# Seconds on one core, fitted by eye to the bundled sets. Expect a factor of three either way.
_PER_VOTER = 1e-3
_PER_SORTED_VALUE = 4e-8  # a tree sorts rows × tried features values at each level
_CONTINUOUS = 2.5  # values that are all distinct take this much longer to sort and split
_PER_DISTANCE = 1.5e-10  # nearest neighbours compare rows × rows × features values
_PER_LINEAR_VALUE = 6e-8  # a linear model passes over rows × features × classes values
_PER_VOTE = 1e-7
_PER_PAIR_ROW = 5e-11


def core_seconds(data: Dataset, settings: Settings, extra_rows: int = 0) -> float:
    """The work of growing the ensemble, and of its votes on `extra_rows` further rows."""
    rows = max(2.0, len(data.y) * (1 - settings.test_share) * settings.labelled_share)
    bag, features = max(2.0, rows * settings.bag_fraction * 0.75), data.X.shape[1]
    asked = len(data.y) + extra_rows
    learners = learners_of(
        voter_kind(settings.kind), Shape(settings.max_depth, settings.max_features)
    )

    if data.sparse_names:  # few values to sort at a split, but the trees grow far deeper
        distinct = 1.0
    else:
        top = np.sort(data.encoder.transform(data.X.head(500)), axis=0)
        distinct = float((np.diff(top, axis=0) > 0).mean())
    per_value = _PER_SORTED_VALUE * (1 + (_CONTINUOUS - 1) * distinct)

    def one(family: str, template: Any) -> float:
        if family == "neighbours":
            return _PER_DISTANCE * bag * asked * (features + 10)
        if not hasattr(template, "max_depth"):
            return 0.02 + _PER_LINEAR_VALUE * bag * features * (len(data.classes) + 5)
        levels = min(template.max_depth or math.inf, math.log2(bag))
        return per_value * bag * levels * _tried(template.max_features, features)

    fitting = sum(one(learner.family, learner.template) for learner in learners) / len(learners)
    voting = _PER_VOTE * asked + _PER_PAIR_ROW * asked * settings.n_voters
    return settings.n_voters * (_PER_VOTER + fitting + voting)


def _tried(rule: str | int | float | None, features: int) -> float:
    if isinstance(rule, int | float):
        return min(rule, features) if isinstance(rule, int) else rule * features
    return features if rule is None else math.sqrt(features)
