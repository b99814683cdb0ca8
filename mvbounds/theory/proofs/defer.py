"""The proof of a vote that answers only where it is sure. docs/formulas.md has the proof."""

import math
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.bounds.projection import probable, shifted
from mvbounds.theory.proofs.decision import Decide, DecisionProof
from mvbounds.theory.proofs.holdout import NONE_RIGHT
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.threshold_rules import DeferRule

# Of the counted rows, so many percent lie above a threshold, or fewer where their scores tie.
PERCENTS = (5, 10, 20, 30, 40, 50, 55, 60, 65, 70, 75, 80, 85, 90, 93, 95, 97, 98, 99, 100)
_PICKING = 0.15  # found by simulation, with scores that tell nothing and so differ only by chance


class DeferProof(DecisionProof):
    """Given a threshold and how many rows lie above it, their mistakes are binomial."""

    @classmethod
    def of(cls, decide: Decide, labels: Codes, **facts: Any) -> Self:
        top = decide(DeferRule(0))
        surest_first = np.append(np.sort(top.support)[::-1], 0)
        found = np.unique(surest_first[np.array(PERCENTS) * len(labels) // 100])
        thresholds = found[(found < surest_first[0]) | (found == 0)].tolist()
        answered = np.array([~DeferRule(t).defers(top.support) for t in thresholds])
        made = cls(
            n_held_out=len(labels),
            thresholds=tuple(thresholds),
            tried=answered.sum(axis=1),
            mistakes=(answered & (top.codes != labels)).sum(axis=1),
            **facts,
        )
        return made.counted_with(decide, labels)

    @property
    def rule(self) -> DeferRule:
        return DeferRule(self.threshold, is_round_figure=self.has_round_thresholds)

    def curve(self) -> pd.DataFrame:
        return self._curve()

    def _limits(self, delta: float) -> Floats:
        """Each percentage pays its part of δ, even if it shares its threshold with another."""
        counts = zip(self.mistakes, self.tried, strict=True)
        return np.array([upper_limit(k, n, delta / len(PERCENTS)) for k, n in counts])

    def _projected(self, growth: float, shift: float = 0) -> float:
        """The least limit of any threshold."""
        return min(self._projected_at(point, growth, shift) for point in range(len(self.tried)))

    def _projected_at(self, point: int, growth: float, shift: float) -> float:
        if not (tried := int(self.tried[point])):
            return float(shift >= 0)
        # The threshold that looks best was picked among several, which flatters it as weights do.
        picking = _PICKING * math.log(len(self.tried)) * (shift > 0)
        error, rows = shifted(self.mistakes[point] / tried, tried, shift, picking), tried * growth
        if math.isinf(growth):
            return float(error)
        return upper_limit(error * rows, rows, self.delta / self.delta_parts / len(PERCENTS))

    def best_point_with(self, rows: int) -> int:
        """The place that would probably have the least limit on so many rows."""
        growth, points = rows / self.n_held_out, range(len(self.tried))
        return min(points, key=lambda point: probable(partial(self._projected_at, point), growth))

    def _limits_by_class(self, delta: float) -> list[float]:
        return self._binomial_by_class(delta / len(PERCENTS))

    def _bound(self, delta: float) -> Bound:
        return self._limit_as_bound("defer", "Limit among answers", NONE_RIGHT)
