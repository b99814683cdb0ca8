"""The proof of a vote that flags one class early. docs/decisions.md has the proof."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds import text
from mvbounds.caching import cached_property
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.proofs.decision import Decide, DecisionProof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.threshold_rules import FlagRule, reaches

# fmt: off
THRESHOLDS = (
    0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25,
    0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002,
)
# fmt: on


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FlagProof(DecisionProof):
    """Each threshold has two limits: on the class's missed share, and on the false alarms."""

    code: int  # the flagged class's position
    flagged: NDArray[np.int64]  # for each threshold, the rows of any class that it flags
    plain_misses: int  # the class's rows that the top class alone would miss

    limits_per_threshold = 2

    @classmethod
    def of(cls, decide: Decide, labels: Codes, code: int, **facts: Any) -> Self:
        share, is_class = decide(FlagRule(code, 0)).support, labels == code
        flagged = np.array([reaches(share, threshold) for threshold in THRESHOLDS])
        made = cls(
            n_held_out=len(labels),
            thresholds=THRESHOLDS,
            tried=np.full(len(flagged), is_class.sum()),
            mistakes=(is_class & ~flagged).sum(axis=1),
            code=code,
            flagged=flagged.sum(axis=1),
            plain_misses=int((is_class & (decide(MAJORITY).codes != code)).sum()),
            **facts,
        )
        return made.counted_with(decide, labels)

    @property
    def flagged_class(self) -> Any:
        return self.classes.tolist()[self.code]

    @property
    def rule(self) -> FlagRule:
        return FlagRule(self.code, self.threshold)

    @property
    def _named_classes(self) -> list[Any]:
        return [self.flagged_class]

    def _rule_among(self, classes: NDArray[Any]) -> FlagRule:
        super()._rule_among(classes)
        return FlagRule(classes.tolist().index(self.flagged_class), self.threshold)

    def curve(self) -> pd.DataFrame:
        return self._curve(self.flagged).assign(
            false_flags=pd.Series(self._false_flags) / self.flagged,
            false_flags_limit=self.false_flags_limits,
        )

    @property
    def _false_flags(self) -> NDArray[np.int64]:
        return self.flagged - (self.tried - self.mistakes)

    @cached_property
    def false_flags_limits(self) -> Floats:
        return self._limits_at(self._false_flags, self.flagged, self.delta / self.delta_parts)

    @property
    def false_flags_limit(self) -> float:
        """The limit on the share of the flagged cases that are of another class."""
        return float(self.false_flags_limits[self.point])

    def _bound(self, delta: float) -> Bound:
        name = text.quoted(self.flagged_class)
        reason = (
            f"No threshold flags any held-out example of {name}: choose a class that it can find."
        )
        if not self.tried[0]:
            reason = f"No held-out example is of the class {name}: hold out more rows."
        return self._limit_as_bound("flag", "Limit on misses", reason)
