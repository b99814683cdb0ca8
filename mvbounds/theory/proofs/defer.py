"""The proof of a vote that answers only where it is sure. docs/decisions.md has the proof."""

import math
from typing import Any, Self

import numpy as np
import pandas as pd

from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import HoldOut, upper_limit
from mvbounds.theory.proofs.decision import Decide, DecisionProof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.threshold_rules import DeferRule

# Of the counted rows, so many percent lie above a threshold, or fewer where their scores tie.
PERCENTS = (5, 10, 20, 30, 40, 50, 55, 60, 65, 70, 75, 80, 85, 90, 93, 95, 97, 98, 99, 100)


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

    def _limits(self, delta: float, growth: float = 1) -> Floats:
        """Each percentage pays its part of δ, even if it shares its threshold with another."""
        counts = zip(self.mistakes * growth, self.tried * growth, strict=True)
        return np.array([upper_limit(k, n, delta / len(PERCENTS)) for k, n in counts])

    def _projected(self, growth: float, delta: float) -> float:
        """The least limit of any threshold."""
        if math.isinf(growth):
            return min(count.error for count in self._counts)
        return float(self._limits(delta, growth).min())

    def best_point_with(self, rows: int) -> int:
        """The place that would have the least limit on so many rows, at the measured rates."""
        return int(self._limits(self.delta / self.delta_parts, rows / self.n_held_out).argmin())

    def rules_out(self, target: float) -> bool:
        """Whether the true rate is above the target at every threshold, for all that rows tell."""
        return all(count.interval(self.delta)[0] >= target for count in self._counts)

    @property
    def _counts(self) -> list[HoldOut]:
        return [HoldOut(k, n) for k, n in zip(self.mistakes, self.tried, strict=True) if n]

    def _limits_by_class(self, delta: float) -> list[float]:
        return self._binomial_by_class(delta / len(PERCENTS))

    def _bound(self, delta: float) -> Bound:
        return self._limit_as_bound(
            "defer", "Limit among answers", "Too few held-out rows are right."
        )
