"""`DecisionCertificate`: a limit for each of twenty thresholds, all of which hold at once."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds import text
from mvbounds.caching import cached_property
from mvbounds.exceptions import InputError
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import HoldOut, upper_limit
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.decision_rule import Answers, DecisionRule
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.probabilities import spread_over_classes
from mvbounds.theory.votes.tally import check_weights

# Gives a fixed predictor's answers under any rule, on the held-out rows.
Decide = Callable[[DecisionRule], Answers]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DecisionCertificate(Certificate):
    """The guarantee of `Defer` or `Flag`.

    Each threshold pays its part of δ, so the limits of the whole `curve` hold at once, and any
    point may be picked after seeing it.

    Attributes
    ----------
    threshold : float
        The share of the vote, or the probability, at which the rule answers or flags.
    target : float
        The limit that was asked for.
    meets_target : bool
        If False, no threshold reaches the target, and the guarantee is the least that there is.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=30).certificate(mvbounds.Defer(0.2))
    >>> certificate.meets_target, len(certificate.curve())
    (True, 20)
    """

    target: float
    delta: float
    classes: NDArray[Any]
    scope: Scope
    n_held_out: int
    # For each threshold: the rows that its limit is about, and the mistakes among them.
    tried: NDArray[np.int64]
    mistakes: NDArray[np.int64]
    counts: Any = None  # true classes × predicted classes, of the rows that the rule answers
    weights: Floats = field(default_factory=lambda: check_weights([1], 1))
    names: tuple[str, ...] = ("model",)
    columns: Any = None  # for a model's probabilities, each column's position among the classes
    delta_parts: int = 1

    is_on_a_curve = True
    thresholds: ClassVar[tuple[float, ...]]  # the most useful first
    limits_per_threshold: ClassVar[int] = 1
    verb: ClassVar[str]  # what the rule does to the cases that reach its threshold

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

    @property
    @abstractmethod
    def rule_words(self) -> str:
        """The rule, as a sentence."""

    def apply(self, probabilities: ArrayLike) -> NDArray[Any]:
        """Apply the certified rule to your own model's probabilities.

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
        """The certificate, with the counts by class at the threshold that it chose."""
        answers = decide(self.rule)
        answered = ~answers.is_deferred
        counts = confusion_of(labels[answered], answers.codes[answered], len(self.classes))
        return replace(self, counts=counts)

    def _limits_at(self, mistakes: Any, rows: Any, delta: float) -> Floats:
        if self.scope.withheld:
            return np.ones(len(rows))
        each = delta / len(self.thresholds) / self.limits_per_threshold
        return np.array([upper_limit(k, n, each) for k, n in zip(mistakes, rows, strict=True)])

    @cached_property
    def limits(self) -> Floats:
        return self._limits_at(self.mistakes, self.tried, self.delta / self.delta_parts)

    @cached_property
    def point(self) -> int:
        """The first threshold that meets the target, or else the one with the least limit."""
        return int(np.argmax(self.limits <= max(self.target, self.limits.min())))

    @property
    def threshold(self) -> float:
        return self.thresholds[self.point]

    @property
    def meets_target(self) -> bool:
        return bool(self.limits[self.point] <= self.target)

    def _curve(self, acted_on: NDArray[np.int64]) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "threshold": self.thresholds,
                "share": acted_on / self.n_held_out,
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
        return float(self.curve()["share"][self.point])

    @property
    def _score(self) -> str:
        """How high a share must be."""
        bar = text.percent(self.threshold)
        return (
            f"at least {bar} of the vote"
            if self.columns is None
            else f"a probability of at least {bar}"
        )

    def _limit_as_bound(self, name: str, label: str, why_vacuous: str) -> Bound:
        if (value := float(self.limits[self.point])) < 1:
            return Bound(name, label, value, "ok")
        return Bound(name, label, 1.0, "vacuous", why_vacuous)

    @property
    def shortfall(self) -> str:
        """If the target is out of reach: that it is, and what would reach it."""
        if self.meets_target or self.scope.withheld:
            return ""
        start = f"The target of {text.percent(self.target)} is out of reach"
        if self.guarantee.status != "ok":
            return f"{start}."
        held_out = text.counted(self.n_held_out, f"held-out {self.scope.unit}")
        return (
            f"{start} on {held_out}, and this is the least limit that they give. "
            f"{self.outlook(self.target)}"
        )

    def outlook(self, target: float) -> str:
        """Whether more rows would reach a target that these do not, and what that rests on."""
        units, counted = f"{self.scope.unit}s", np.flatnonzero(self.tried)
        if (needed := self.rows_needed(target)) is not None:
            growth, delta = needed / self.n_held_out, self.delta / self.delta_parts
            best = int(self._limits_at(self.mistakes * growth, self.tried * growth, delta).argmin())
            share = text.percent(self.curve()["share"][best])
            return (
                f"At the measured rates, about {text.roughly(needed)} held-out {units} would reach "
                f"it{self.table_for(needed)}. The rule would then {self.verb} about {share} of the "
                f"cases. That is a rough projection from {self._count_at(best)}, and it may take "
                f"many more {units}."
            )
        lowest = (HoldOut(self.mistakes[i], self.tried[i]).interval(self.delta)[0] for i in counted)
        if all(low >= target for low in lowest):
            return (
                f"At the measured rates no number of {units} would reach it: it takes a "
                f"{self.scope.predictor} that errs less."
            )
        best = int(counted[np.argmin(self.mistakes[counted] / self.tried[counted])])
        return (
            f"The least measured rate, {self._count_at(best)}, is not below the target either, but "
            f"these {units} are too few to tell whether more would reach it."
        )

    def _count_at(self, point: int) -> str:
        return f"{text.counted(self.mistakes[point], 'mistake')} in {self.tried[point]:,}"

    def _projected(self, growth: float, delta: float) -> float:
        """The least limit of any threshold."""
        if math.isinf(growth):
            rates = (k / n for k, n in zip(self.mistakes, self.tried, strict=True) if n)
            return float(min(rates, default=1))
        return float(self._limits_at(self.mistakes * growth, self.tried * growth, delta).min())

    def _class_limits(self, delta: float) -> list[float]:
        pairs = zip(self.counts.sum(axis=1), self.counts.diagonal(), strict=True)
        return [upper_limit(n - found, n, delta / len(self.thresholds)) for n, found in pairs]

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

    def to_dict(self) -> dict[str, Any]:
        curve = self.curve()
        return super().to_dict() | {
            "threshold": self.threshold,
            "target_limit": self.target,
            "meets_target": self.meets_target,
            "held_out_rows": self.n_held_out,
            "curve": curve.astype(object).where(curve.notna(), None).to_dict("records"),
        }
