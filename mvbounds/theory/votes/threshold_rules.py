"""The two decision rules with a threshold: defer when unsure, and flag one class early."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Answers, DecisionRule
from mvbounds.theory.votes.pairs import Floats

_ROUNDING = 1e-9


def reaches(shares: Floats, threshold: float) -> NDArray[np.bool_]:
    """Whether each share is at least the threshold. Seven tenths may sum to just under 0.7."""
    return shares >= threshold - _ROUNDING


@dataclass(frozen=True)
class DeferRule(DecisionRule):
    """Answer only where the top class has at least this share."""

    threshold: float
    may_defer = True

    def decide(self, shares: Floats, pooled: Floats | None = None) -> Answers:
        top = super().decide(shares, pooled)
        return replace(top, is_deferred=~reaches(top.support, self.threshold))


@dataclass(frozen=True)
class FlagRule(DecisionRule):
    """Say one class wherever it has at least this share, and elsewhere the best other class."""

    code: int
    threshold: float

    def decide(self, shares: Floats, pooled: Floats | None = None) -> Answers:
        others = shares.copy()
        others[:, self.code] = -np.inf
        best_other = super().decide(others, pooled)
        codes = np.where(reaches(shares[:, self.code], self.threshold), self.code, best_other.codes)
        return replace(best_other, codes=codes, support=shares[np.arange(len(codes)), codes])

    def mistakes(self, answers: Answers, label_codes: Codes) -> NDArray[np.bool_]:
        """For each row of the flagged class, whether it is missed."""
        return np.asarray(answers.codes[label_codes == self.code] != self.code)
