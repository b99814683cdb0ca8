"""A rough forecast of a run's time and memory, for estimates and for the hosted limits."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mvbounds.datasets import Dataset
from mvbounds.ensembles import Shape, learners_of, voter_kind
from mvbounds.runs.settings import Settings

# Seconds on one core, fitted by eye to the bundled sets. Expect a factor of three either way.
_PER_VOTER = 1e-3
_PER_SORTED_VALUE = 4e-8  # a tree sorts rows × tried features values at each level
_CONTINUOUS = 2.5  # values that are all distinct take this much longer to sort and split
_PER_SPLIT_CLASS = 4e-9  # and it scores each split over all classes
_PER_DISTANCE = 1.5e-10  # nearest neighbours compare rows × rows × features values
_PER_LINEAR_VALUE = 6e-8  # a linear model passes over rows × features × classes values
_PER_VOTE = 1e-7
_PER_PAIR_ROW = 5e-11

_NODE_BYTES = 64  # and a node holds a float for each class
_MOST_ONE_HOT = 20


@dataclass(frozen=True)
class Cost:
    """Seconds on one core, and bytes at the worst: for trees, those with a leaf for every row."""

    seconds: float
    slowest_voter: float
    shared_bytes: float
    bytes_per_thread: float


def cost_of(
    data: Dataset, settings: Settings, extra_rows: int = 0, cross_fit: bool = False
) -> Cost:
    """The cost of growing the ensemble, and of its votes on `extra_rows` further rows."""
    kept = 1 if data.test else 1 - settings.test_share
    rows = max(2.0, len(data.y) * kept * settings.labelled_share)
    bag, features = max(2.0, rows * settings.bag_fraction * 0.75), data.X.shape[1]
    asked = len(data.y) + extra_rows + (len(data.test.label_codes) if data.test else 0)
    classes, voters = len(data.classes), settings.n_voters
    if data.sparse_names:  # few values to sort at a split, but the trees grow far deeper
        distinct, width = 1.0, 2 * data.X.nnz / len(data.y)
    else:
        top = np.sort(data.encoder.transform(data.X.head(500)), axis=0)
        distinct, width = float((np.diff(top, axis=0) > 0).mean()), features
    per_value = _PER_SORTED_VALUE * (1 + (_CONTINUOUS - 1) * distinct)
    per_value += _PER_SPLIT_CLASS * classes * distinct
    one_hot = width + sum(min(_MOST_ONE_HOT, len(v)) for v in data.encoder.spellings.values())

    def one(family: str, template: Any) -> tuple[float, float, float]:
        """A voter's seconds, its own bytes, and the bytes that it needs while it works."""
        if not hasattr(template, "max_depth"):
            seconds = 0.02 + _PER_LINEAR_VALUE * bag * features * (classes + 5)
            if family == "neighbours":
                seconds = _PER_DISTANCE * bag * asked * (features + 10)
            return seconds, 8 * bag * one_hot, 24 * asked * (one_hot + classes)
        depth = template.max_depth or math.inf
        seconds = per_value * bag * min(depth, math.log2(bag)) * _tried(template, features)
        nodes = 2 * min(bag, 2.0 ** min(depth, 40))
        return seconds, nodes * (_NODE_BYTES + 8 * classes), asked * (4 * width + 48)

    shape = Shape(settings.max_depth, settings.max_features)
    learners = learners_of(voter_kind(settings.kind), shape)[:voters]
    costs = np.array([one(each.family, each.template) for each in learners])
    times, kept_bytes, working_bytes = costs.T
    voting = _PER_VOTER + _PER_VOTE * asked + _PER_PAIR_ROW * asked * voters
    shared = asked * (8 * width + 64 + 3 * voters) + 80 * voters**2
    if cross_fit:  # it pools probabilities, and a few finished members wait their turn
        shared, kept_bytes = shared + 32 * asked * classes, 3 * (kept_bytes + 8 * asked * classes)
    per_thread = max(kept_bytes + working_bytes)
    return Cost(voters * (times.mean() + voting), times.max(), shared, per_thread)


def core_seconds(data: Dataset, settings: Settings) -> float:
    return cost_of(data, settings).seconds


def _tried(template: Any, features: int) -> float:
    if isinstance(rule := template.max_features, int | float):
        return min(rule, features) if isinstance(rule, int) else rule * features
    return features if rule is None else math.sqrt(features)
