"""The two decision rules with a threshold: defer when unsure, and flag one class early."""

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Answers, DecisionRule
from mvbounds.theory.votes.pairs import Floats

_SLACK = 1e-9  # seven tenths may sum to just under 0.7


def rounded(scores: Floats) -> Floats:
    """To float32, so that a score falls on one side of a threshold whichever type it comes in."""
    return scores.astype(np.float32).astype(float)


@dataclass(frozen=True)
class ThresholdRule(DecisionRule):
    """A threshold is a counted row's rounded score, and is compared with rounded scores."""

    threshold: float
    _: KW_ONLY
    # A rule that was saved with a round figure acts from there on, and rounds no score.
    is_round_figure: bool = False

    def _scores(self, shares: Floats) -> Floats:
        return shares.copy() if self.is_round_figure else rounded(shares)

    @property
    def _bar(self) -> float:
        return self.threshold - _SLACK * self.is_round_figure


@dataclass(frozen=True)
class DeferRule(ThresholdRule):
    """Answer only where the top class scores above the threshold. At 0, answer everywhere."""

    may_defer = True

    def decide(self, shares: Floats, pooled: Floats | None = None) -> Answers:
        top = super().decide(self._scores(shares), pooled)
        return replace(top, is_deferred=self.defers(top.support))

    def defers(self, top_scores: Floats) -> NDArray[np.bool_]:
        return (top_scores <= self._bar) & (self.threshold > 0)


@dataclass(frozen=True)
class FlagRule(ThresholdRule):
    """Say one class wherever it scores at least the threshold, and elsewhere the best other."""

    code: int

    def decide(self, shares: Floats, pooled: Floats | None = None) -> Answers:
        scores = self._scores(shares)
        own, scores[:, self.code] = scores[:, self.code].copy(), -np.inf
        other, is_flagged = super().decide(scores, pooled), own >= self._bar
        codes = np.where(is_flagged, self.code, other.codes)
        return replace(other, codes=codes, support=np.where(is_flagged, own, other.support))

    def mistakes(self, answers: Answers, label_codes: Codes) -> NDArray[np.bool_]:
        """For each row of the flagged class, whether it is missed."""
        return np.asarray(answers.codes[label_codes == self.code] != self.code)
