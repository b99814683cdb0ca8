"""The certificate of a vote that answers only where it is sure. docs/decisions.md has the proof."""

from typing import Any, Self

import numpy as np
import pandas as pd

from mvbounds import text
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.certificates.decision import Decide, DecisionCertificate
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.threshold_rules import DeferRule, reaches


class DeferCertificate(DecisionCertificate):
    """Given that n rows are answered, their mistakes are binomial."""

    # fmt: off
    thresholds = (
        0.0, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8,
        0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999,
    )
    # fmt: on
    verb = "answer"
    measured_on = "the held-out rows that the rule answers"

    @classmethod
    def of(cls, decide: Decide, labels: Codes, **facts: Any) -> Self:
        top = decide(MAJORITY)
        answered = np.array([reaches(top.support, threshold) for threshold in cls.thresholds])
        wrong = answered & (top.codes != labels)
        made = cls(
            n_held_out=len(labels), tried=answered.sum(axis=1), mistakes=wrong.sum(axis=1), **facts
        )
        return made.counted_with(decide, labels)

    @property
    def rule(self) -> DeferRule:
        return DeferRule(self.threshold)

    @property
    def quantity(self) -> str:
        return "Error among answers"

    def curve(self) -> pd.DataFrame:
        return self._curve(self.tried)

    def _bound(self, delta: float) -> Bound:
        return self._limit_as_bound(
            "defer", "Limit among answers", "Too few held-out rows are right."
        )

    @property
    def promise(self) -> str:
        if self.guarantee.status != "ok":
            return super().promise
        start = f"With {text.confidence(self.delta)} confidence, this {self.scope.predictor}"
        limit, of_all = text.at_most(self.limits[self.point]), text.at_most(self.limits[0])
        if not self.threshold:
            return f"{start} errs on at most {limit} of {self.scope.examples}, and defers none."
        return (
            f"{start} errs on at most {limit} of the cases that it answers, which are an estimated "
            f"{text.percent(self.share)} of all {self.scope.examples}; answering every one, it "
            f"would err on at most {of_all}."
        )

    @property
    def rule_words(self) -> str:
        if not self.threshold:
            return "It answers every case with its top class."
        return f"It answers where its top class has {self._score}, and leaves the rest to a person."

    @property
    def context(self) -> str:
        about = self.scope.context(self.guarantee)
        parts = (self.shortfall, self.rule_words, about, self._missed_classes())
        return " ".join(filter(None, parts))

    def _missed_classes(self) -> str:
        if not self.threshold or not len(missed := self._mostly_missed):
            return super()._missed_classes()
        names = self.classes[missed]
        rows, found = self.counts[missed[0]].sum(), self.counts[missed[0], missed[0]]
        return (
            f"Where it answers, it misses most of {text.listing(names, 3)}: it finds {found:,} of "
            f"the {rows:,} answered examples of {text.quoted(names[0])}."
        )
