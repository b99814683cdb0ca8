"""The proof of a vote that flags one class early. docs/formulas.md has the proof."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds import text
from mvbounds.caching import cached_property
from mvbounds.theory.bounds import band
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import lower_limit, upper_limit
from mvbounds.theory.bounds.projection import shifted
from mvbounds.theory.proofs.decision import Decide, DecisionProof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.threshold_rules import DeferRule, FlagRule

_SETTLED = 2**14  # beyond so many rows, the band's level hardly moves


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FlagProof(DecisionProof):
    """The thresholds are the class's own scores at fixed ranks, under one band."""

    code: int  # the flagged class's position
    flagged: NDArray[np.int64]  # for each threshold, the rows of any class that it flags
    plain_misses: int  # the class's rows that the top class alone would miss

    @classmethod
    def of(cls, decide: Decide, labels: Codes, code: int, **facts: Any) -> Self:
        scores, is_class = decide(FlagRule(0, code)).support, labels == code
        own = np.sort(scores[is_class])
        thresholds = np.unique(own[band.ranks_of(len(own))])[::-1] if len(own) else np.zeros(1)
        made = cls(
            n_held_out=len(labels),
            thresholds=tuple(thresholds.tolist()),
            tried=np.full(len(thresholds), len(own)),
            mistakes=np.searchsorted(own, thresholds),
            code=code,
            flagged=len(labels) - np.searchsorted(np.sort(scores), thresholds),
            plain_misses=int((is_class & (decide(DeferRule(0)).codes != code)).sum()),
            **facts,
        )
        return made.counted_with(decide, labels)

    @property
    def class_rows(self) -> int:
        """The counted rows of the flagged class."""
        return int(self.tried[0])

    @property
    def flagged_class(self) -> Any:
        return self.classes.tolist()[self.code]

    @property
    def rule(self) -> FlagRule:
        return FlagRule(self.threshold, self.code, is_round_figure=self.has_round_thresholds)

    @property
    def _named_classes(self) -> list[Any]:
        return [self.flagged_class]

    def _rule_among(self, classes: NDArray[Any]) -> FlagRule:
        super()._rule_among(classes)
        return replace(self.rule, code=classes.tolist().index(self.flagged_class))

    def curve(self) -> pd.DataFrame:
        return self._curve().assign(
            false_flags=pd.Series(self._false_flags) / self.flagged,
            false_flags_limit=self.false_flags_limits,
        )

    @property
    def _acted_on(self) -> NDArray[np.int64]:
        return self.flagged

    @property
    def _false_flags(self) -> NDArray[np.int64]:
        return self.flagged - (self.tried - self.mistakes)

    @cached_property
    def false_flags_limits(self) -> Floats:
        """A second statement, with a δ of its own. A third of it goes to each of three shares."""
        third, ours = self.delta / self.delta_parts / 3, self.class_rows
        if self.scope.withheld or not ours:
            return np.ones(len(self.thresholds))
        of_class = lower_limit(ours, self.n_held_out, third)
        caught = of_class * (1 - self._limits(third))
        of_others = band.band_limits(self._false_flags, self.n_held_out - ours, third)
        false = (1 - of_class) * of_others
        return false / (false + caught)

    @property
    def false_flags_limit(self) -> float:
        """The limit on the share of the flagged cases that are of another class."""
        return float(self.false_flags_limits[self.point])

    def _limits(self, delta: float) -> Floats:
        return band.band_limits(self.mistakes, self.class_rows, delta)

    def _limits_by_class(self, delta: float) -> list[float]:
        """The other classes' rows have no part in the thresholds, which they pay for one by one."""
        limits = self._binomial_by_class(delta / len(self.thresholds))
        limits[self.code] = float(self._limits(delta)[self.point])
        return limits

    def _projected(self, growth: float, shift: float = 0) -> float:
        """The least limit misses no counted row, so only the class's share is left to chance."""
        if math.isinf(growth):
            return float(not self.class_rows and shift >= 0)
        share = shifted(self.class_rows / self.n_held_out, self.n_held_out, -shift)
        rows = share * self.n_held_out * growth
        # The level falls as the rows grow. Few sizes are tried, since each takes a recursion.
        about = 2 ** math.ceil(math.log2(max(1, min(rows, max(_SETTLED, 2 * self.class_rows)))))
        return upper_limit(0, rows, band.level(about, self.delta / self.delta_parts))

    def _bound(self, delta: float) -> Bound:
        name = text.quoted(self.flagged_class)
        reason = f"Choose another class, since no threshold flags any held-out example of {name}."
        if not self.class_rows:
            reason = f"Hold out more rows, since no held-out example is of the class {name}."
        return self._limit_as_bound("flag", "Limit on misses", reason)
