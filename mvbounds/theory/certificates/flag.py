"""The certificate of a vote that flags one class early. docs/decisions.md has the proof."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds import text
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.certificates.decision import Decide, DecisionCertificate
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.threshold_rules import FlagRule, reaches


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FlagCertificate(DecisionCertificate):
    """Each threshold has two limits: on the class's missed share, and on the false alarms."""

    code: int  # the flagged class's position
    flagged: NDArray[np.int64]  # for each threshold, the rows of any class that it flags
    plain_misses: int  # the class's rows that the top class alone would miss

    # fmt: off
    thresholds = (
        0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25,
        0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002,
    )
    # fmt: on
    limits_per_threshold = 2
    verb = "flag"
    measured_on = "the held-out rows"

    @classmethod
    def of(cls, decide: Decide, labels: Codes, code: int, **facts: Any) -> Self:
        share, is_class = decide(FlagRule(code, 0)).support, labels == code
        flagged = np.array([reaches(share, threshold) for threshold in cls.thresholds])
        made = cls(
            n_held_out=len(labels),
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

    @property
    def quantity(self) -> str:
        return f"Share of {text.quoted(self.flagged_class)} missed"

    def curve(self) -> pd.DataFrame:
        false = self.flagged - (self.tried - self.mistakes)
        return self._curve(self.flagged).assign(
            false_flags=pd.Series(false) / self.flagged,
            false_flags_limit=self._limits_at(false, self.flagged, self.delta / self.delta_parts),
        )

    @property
    def false_flags_limit(self) -> float:
        """The limit on the share of the flagged cases that are of another class."""
        return float(self.curve()["false_flags_limit"][self.point])

    def _bound(self, delta: float) -> Bound:
        name = text.quoted(self.flagged_class)
        reason = (
            f"No threshold flags any held-out example of {name}: choose a class that it can find."
        )
        if not self.tried[0]:
            reason = f"No held-out example is of the class {name}: hold out more rows."
        return self._limit_as_bound("flag", "Limit on misses", reason)

    @property
    def promise(self) -> str:
        if self.guarantee.status != "ok":
            return super().promise
        missed = self.mistakes[self.point] / self.tried[0]
        return (
            f"With {text.confidence(self.delta)} confidence, this {self.scope.predictor} misses at "
            f"most {text.at_most(self.limits[self.point])} of the class "
            f"{text.quoted(self.flagged_class)} among {self.scope.examples}, and flags an "
            f"estimated {text.percent(self.share)} of all cases to do so; in the held-out "
            f"{self.scope.unit}s it missed {text.percent(missed)}, "
            f"against {text.percent(self.plain_misses / self.tried[0])} without the rule."
        )

    @property
    def rule_words(self) -> str:
        name = text.quoted(self.flagged_class)
        return f"It says {name} wherever that class has {self._score}, and nowhere else."

    @property
    def context(self) -> str:
        about = replace(self.scope, baseline_error=None).context(None)
        parts = (self.shortfall, self._price, self.rule_words, about, self._missed_classes())
        return " ".join(filter(None, parts))

    def _missed_classes(self) -> str:
        """The plain vote may do well on a class that the rule gives up."""
        words = super()._missed_classes()
        return words and f"With this rule, the{words.removeprefix('The')}"

    @property
    def _price(self) -> str:
        """The second limit, and what chance alone would catch."""
        if self.guarantee.status != "ok":
            return ""
        by_chance = 1 - self.share
        verdict = (
            ", so the limit is no better than that" if self.limits[self.point] >= by_chance else ""
        )
        return (
            f"With the same confidence, at most {text.at_most(self.false_flags_limit)} of the "
            f"flags are false alarms. Flagging as many cases at random would miss "
            f"{text.percent(by_chance)}{verdict}."
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "flagged_class": text.json_value(self.flagged_class),
            "false_flags_limit": self.false_flags_limit,
        }
