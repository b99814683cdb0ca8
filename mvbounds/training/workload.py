"""What one voter of a run must do, and roughly what that costs each family of learner."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

MOST_ONE_HOT = 20  # the columns that the mixed learners make of one category column

# The blended vote's regression: the words of one column of text, and its columns × classes.
MOST_WORDS, MOST_WEIGHTS = 20_000, 400_000
TRIED_UNITS = 4000  # enough rows or groups to choose its share of the blend

# Seconds on one core, fitted by eye to the bundled sets. Expect a factor of three either way.
_PER_SORTED_VALUE = 4e-8  # a tree sorts rows × tried features values at each level
_CONTINUOUS = 2.5  # values that are all distinct take this much longer to sort and split
_PER_SPLIT_CLASS = 4e-9  # and it scores each split over all classes
_PER_DISTANCE = 1.5e-10  # nearest neighbours compare kept × asked rows × features values
_PER_LINEAR_VALUE = 6e-8  # a linear model passes over rows × features × classes values

_NODE_BYTES = 64  # and a node holds a float for each class


def most_columns(classes: int, features: int) -> int:
    """That regression's columns for each of so many features. A fit holds 30 floats a weight."""
    return max(MOST_ONE_HOT, MOST_WEIGHTS // classes // max(features, 1))


def most_regressed_rows(classes: int) -> int:
    """The rows that it learns from. Its fit cannot be paused, and more rows would gain little."""
    return max(5000, 400_000 // classes)


def most_searched_rows(classes: int) -> int:
    """The rows that a nearest-neighbours voter keeps. More classes need more to be told apart."""
    return min(max(2000, 400 * classes), 10_000)


class VoterCost(NamedTuple):
    """A voter's seconds, its own bytes, and the bytes that it needs while it works."""

    seconds: float
    kept_bytes: float
    working_bytes: float


@dataclass(frozen=True)
class Workload:
    """The sizes that decide a voter's cost."""

    bag: float  # the rows that it is fitted on
    asked: int  # the rows that it answers
    features: int
    classes: int
    width: float  # the values that are stored for a row, where one of 8 bytes counts twice
    one_hot_width: float
    distinct: float  # the share of a column's values that differ from each other

    def tree(self, max_depth: int | None, max_features: str | float | None) -> VoterCost:
        per_value = _PER_SORTED_VALUE * (1 + (_CONTINUOUS - 1) * self.distinct)
        per_value += _PER_SPLIT_CLASS * self.classes * self.distinct
        depth = max_depth or math.inf
        seconds = per_value * self.bag * min(depth, math.log2(self.bag)) * self._tried(max_features)
        nodes = 2 * min(self.bag, 2.0 ** min(depth, 40))
        kept = nodes * (_NODE_BYTES + 8 * self.classes)
        return VoterCost(seconds, kept, self.asked * (4 * self.width + 48))

    def linear(self) -> VoterCost:
        seconds = 0.02 + _PER_LINEAR_VALUE * self.bag * self.features * (self.classes + 5)
        working = 24 * self.asked * (self.one_hot_width + self.classes)
        return VoterCost(seconds, 8 * self.bag * self.one_hot_width, working)

    def neighbours(self) -> VoterCost:
        kept = min(self.bag, most_searched_rows(self.classes))
        seconds = _PER_DISTANCE * kept * self.asked * (self.features + 10)
        return replace(self, bag=kept).linear()._replace(seconds=seconds)

    def _tried(self, max_features: str | float | None) -> float:
        if isinstance(max_features, int):
            return min(max_features, self.features)
        if isinstance(max_features, float):
            return max_features * self.features
        return self.features if max_features is None else math.sqrt(self.features)
