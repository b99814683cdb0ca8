"""The proof of a vote that answers only where it is sure. docs/decisions.md has the proof."""

from typing import Any, Self

import numpy as np
import pandas as pd

from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.proofs.decision import Decide, DecisionProof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.threshold_rules import DeferRule, reaches

# fmt: off
THRESHOLDS = (
    0.0, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8,
    0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999,
)
# fmt: on


class DeferProof(DecisionProof):
    """Given that n rows are answered, their mistakes are binomial."""

    @classmethod
    def of(cls, decide: Decide, labels: Codes, **facts: Any) -> Self:
        top = decide(MAJORITY)
        answered = np.array([reaches(top.support, threshold) for threshold in THRESHOLDS])
        wrong = answered & (top.codes != labels)
        made = cls(
            n_held_out=len(labels),
            thresholds=THRESHOLDS,
            tried=answered.sum(axis=1),
            mistakes=wrong.sum(axis=1),
            **facts,
        )
        return made.counted_with(decide, labels)

    @property
    def rule(self) -> DeferRule:
        return DeferRule(self.threshold)

    def curve(self) -> pd.DataFrame:
        return self._curve(self.tried)

    def _bound(self, delta: float) -> Bound:
        return self._limit_as_bound(
            "defer", "Limit among answers", "Too few held-out rows are right."
        )
