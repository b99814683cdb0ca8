"""`DecisionProof`: a limit for each threshold of a rule, all of which hold at once."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.caching import cached_property
from mvbounds.exceptions import InputError
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.decision_rule import Answers, DecisionRule
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.probabilities import spread_over_classes
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.tally import check_weights

# Gives a fixed predictor's answers under any rule, on the held-out rows.
Decide = Callable[[DecisionRule], Answers]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DecisionProof(Proof):
    """Any threshold may be picked after seeing the limits."""

    target: float
    delta: float
    classes: NDArray[Any]
    scope: Scope
    n_held_out: int
    thresholds: tuple[float, ...]  # the most useful first
    # For each threshold: the rows that its limit is about, and the mistakes among them.
    tried: NDArray[np.int64]
    mistakes: NDArray[np.int64]
    counts: Any = None  # true classes × predicted classes, of the rows that the rule answers
    weights: Floats = field(default_factory=lambda: check_weights([1], 1))
    names: tuple[str, ...] = ("model",)
    columns: Any = None  # for a model's probabilities, each column's position among the classes
    delta_parts: int = 1
    has_round_thresholds: bool = False  # those of release 1.2, which a saved rule keeps

    is_on_a_curve = True

    @abstractmethod
    def _limits(self, delta: float) -> Floats:
        """One for each threshold. Any of them fails with a chance of at most δ."""

    @abstractmethod
    def curve(self) -> pd.DataFrame:
        """Tabulate the whole trade-off.

        Returns
        -------
        DataFrame
            One row per `threshold`, with its `limit`, the `measured` rate that it limits, the
            estimated `share` of all cases that is answered or flagged, and whether it is `chosen`.
            `rows` and `mistakes` are the counts. `Flag` adds the share of the flags that are
            wrong, as `false_flags` and `false_flags_limit`.
        """

    def apply(self, probabilities: ArrayLike) -> NDArray[Any]:
        """Apply the certified rule to your own model's probabilities, or a blended vote's scores.

        Parameters
        ----------
        probabilities : array-like of shape (rows, classes)
            What the model's `predict_proba` gives on new rows. If a DataFrame's columns are named
            after the classes, they are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            Each row's class, or None where the rule defers.
        """
        if self.columns is None:
            raise InputError(
                "This certificate is about a vote, which has no probabilities to give. Use "
                "model.predict(X), or certificate.predict(predictions) on the voters' classes."
            )
        shares = spread_over_classes(probabilities, self.columns, self.classes)
        return self.rule.labels(self.rule.decide(shares), self.classes)

    def _rule_among(self, classes: NDArray[Any]) -> DecisionRule:
        if self.columns is not None:  # one voter is always unanimous, so no threshold would act
            raise InputError(
                "This rule is about a model's probabilities, and not about its predicted classes. "
                "Use certificate.apply(model.predict_proba(X))."
            )
        return self.rule

    def counted_with(self, decide: Decide, labels: Codes) -> Self:
        """The proof, with the counts by class at the threshold that it chose."""
        answers = decide(self.rule)
        answered = ~answers.is_deferred
        counts = confusion_of(labels[answered], answers.codes[answered], len(self.classes))
        return replace(self, counts=counts)

    @cached_property
    def limits(self) -> Floats:
        if self.scope.withheld:
            return np.ones(len(self.thresholds))
        return self._limits(self.delta / self.delta_parts)

    @cached_property
    def threshold(self) -> float:
        """The first that meets the target, or else the one with the least limit."""
        return self.thresholds[np.argmax(self.limits <= max(self.target, self.limits.min()))]

    @property
    def point(self) -> int:
        """That threshold's place on the curve."""
        return self.thresholds.index(self.threshold)

    @property
    def meets_target(self) -> bool:
        return bool(self.limits[self.point] <= self.target)

    @property
    def _acted_on(self) -> NDArray[np.int64]:
        """For each threshold, the rows that it answers or flags."""
        return self.tried

    def _curve(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "threshold": self.thresholds,
                "share": self._acted_on / self.n_held_out,
                "measured": pd.Series(self.mistakes) / self.tried,
                "limit": self.limits,
                "rows": self.tried,
                "mistakes": self.mistakes,
                "chosen": np.arange(len(self.thresholds)) == self.point,
            }
        )

    @property
    def share(self) -> float:
        """The share of the held-out rows that the rule answers or flags."""
        return int(self._acted_on[self.point]) / self.n_held_out

    def _limit_as_bound(self, name: str, label: str, why_vacuous: str) -> Bound:
        if (value := float(self.limits[self.point])) < 1:
            return Bound(name, label, value, "ok")
        return Bound(name, label, 1.0, "vacuous", why_vacuous)

    def _binomial_by_class(self, delta: float) -> list[float]:
        pairs = zip(self.counts.sum(axis=1), self.counts.diagonal(), strict=True)
        return [upper_limit(rows - found, rows, delta) for rows, found in pairs]

    def _confusion(self) -> NDArray[np.int64]:
        return self.counts

    @property
    def n_rows(self) -> int:
        return self.n_held_out

    @property
    def scored_rows(self) -> int:
        return int(self.tried[self.point])

    @property
    def counts_whole_vote(self) -> bool:
        return True

    @property
    def counts_own_mistakes(self) -> bool:
        return True

    @property
    def calls_for_a_rule(self) -> bool:
        return False
