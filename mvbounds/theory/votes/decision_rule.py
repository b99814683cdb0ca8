"""`DecisionRule`: the one place where class shares become an answer, or none."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import class_weights

_BLOCK_CELLS = 2**17  # small enough to stay in the processor's cache
_TIE = 1e-12  # shares this close differ by rounding alone


@dataclass(frozen=True, eq=False)
class Ballots:
    """What the voters say on some rows."""

    codes: Codes  # rows × voters
    pooled: Floats | None = None  # rows × classes: summed probabilities, which only break ties
    scores: Floats | None = None  # rows × classes, of a predictor that gives them in place of votes

    @classmethod
    def of_scores(cls, scores: Floats) -> "Ballots":
        return cls(np.empty((len(scores), 0), np.int8), scores=scores)


@dataclass(frozen=True, eq=False)
class Answers:
    """A rule's decision on each row. A deferred row keeps the class that came nearest."""

    codes: NDArray[np.intp]  # positions among the classes
    support: Floats  # that class's share of the vote
    is_deferred: NDArray[np.bool_]

    def take(self, rows: Any) -> "Answers":
        return Answers(self.codes[rows], self.support[rows], self.is_deferred[rows])


@dataclass(frozen=True)
class DecisionRule:
    """The class with the most weight wins, and a tie goes to the first in sorted order."""

    needs_probabilities: ClassVar[bool] = False
    may_defer: ClassVar[bool] = False

    def decide(self, shares: Floats, pooled: Floats | None = None) -> Answers:
        """From rows × classes shares. Every other method here, and every caller, ends in this."""
        is_top = shares >= shares.max(axis=1, keepdims=True) - _TIE
        if pooled is None:
            codes = is_top.argmax(axis=1)
        else:
            codes = np.where(is_top, np.nan_to_num(pooled), -np.inf).argmax(axis=1)
        return Answers(codes, shares[np.arange(len(codes)), codes], np.zeros(len(codes), bool))

    def count(self, ballots: Ballots, weights: Floats, n_classes: int) -> Answers:
        """Weigh the ballots and decide, in blocks. Unanimous rows are decided once a class."""
        if ballots.scores is not None:
            return self.decide(ballots.scores)
        codes, pooled = ballots.codes, ballots.pooled
        highest = codes.max(axis=1)
        answers = self.decide(np.eye(n_classes)).take(highest)
        contested = np.flatnonzero(highest != codes.min(axis=1))
        step = max(1, _BLOCK_CELLS // max(len(weights), n_classes))
        for start in range(0, len(contested), step):
            rows = contested[start : start + step]
            shares = class_weights(codes[rows], weights, n_classes)
            block = self.decide(shares, None if pooled is None else pooled[rows])
            answers.codes[rows], answers.support[rows] = block.codes, block.support
            answers.is_deferred[rows] = block.is_deferred
        return answers

    def mistakes(self, answers: Answers, label_codes: Codes) -> NDArray[np.bool_]:
        """For each row that a guarantee on this rule is about, whether its answer is wrong."""
        return np.asarray(answers.codes != label_codes)[~answers.is_deferred]

    def labels(self, answers: Answers, classes: NDArray[Any]) -> NDArray[Any]:
        """The answers as a user gets them: a class, or None where the rule defers."""
        if not self.may_defer:
            return classes[answers.codes]
        return np.where(answers.is_deferred, np.array(None), classes.astype(object)[answers.codes])


@dataclass(frozen=True)
class PooledMajority(DecisionRule):
    """The same, but a tie goes to the class with the greatest sum of the voters' probabilities."""

    needs_probabilities = True


MAJORITY = DecisionRule()
POOLED_MAJORITY = PooledMajority()


def hard_vote(codes: Codes, weights: Floats, n_classes: int) -> NDArray[np.intp]:
    """Each row's class under the plain weighted majority, which the paper's bounds are about."""
    return MAJORITY.count(Ballots(codes), weights, n_classes).codes
