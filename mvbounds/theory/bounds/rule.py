"""`BoundRule`: one bound as an object, and what turns its formula's number into a `Bound`."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.objectives import Problem, Term
from mvbounds.theory.bounds.projection import growth_needed
from mvbounds.theory.votes import Floats

WEAK_VOTERS = "A voter drawn by weight may be wrong half of the time or more."
IMPOSSIBLE = "No real voters have these rates, which come from different rows for each pair."
MAY_BE_CHANCE = "As far as these rows can tell, the voters may err too much for any number of rows."


class FailedCondition(Exception):
    """A condition of the bound does not hold. The message says which."""


def require(condition: bool, otherwise: str) -> None:
    """Make the bound vacuous, for the reason given, unless the condition holds."""
    if not condition:
        raise FailedCondition(otherwise)


@dataclass(frozen=True)
class Parts:
    """Three terms that add up to a bound's value."""

    empirical: float
    finite_data: float
    moved_weights: float


@dataclass(frozen=True)
class BoundRule:
    """A bound: how it is computed, when it applies, how it is minimised and how it is shown."""

    id: str
    formula: Callable[[Evidence, float], float]  # may exceed 1, or raise FailedCondition
    _: KW_ONLY
    label: str = ""
    summary: str = ""
    colour: str = "#8A919C"
    marker: str = "circle"
    # The count of the evidence that it divides by.
    count: Literal["rows", "pair_rows", "disagreement_rows", "whole_rows"] = "rows"
    obstacle: Callable[[Evidence], str] | None = None  # why it does not apply, or ""
    objective: Callable[[Floats, Problem], Term] | None = None  # makes it a weighting too
    best_weights: Callable[[Problem, float], Floats] | None = None  # in closed form, given λ

    def why_not(self, evidence: Evidence) -> str:
        """Why the bound does not apply, or "" if it does."""
        return self.obstacle(evidence) if self.obstacle else ""

    def evaluate(self, evidence: Evidence, delta: float) -> Bound:
        """A number below 1, or the reason why there is none."""
        if reason := self.why_not(evidence):
            return Bound(self.id, self.label, None, "not applicable", reason)
        value, cause = self.capped(evidence, delta)
        if not cause:
            return Bound(self.id, self.label, value, "ok")
        return Bound(
            self.id, self.label, 1.0, "vacuous", f"{cause} {self._remedy(evidence, delta)}"
        )

    def value(self, evidence: Evidence, delta: float) -> float | None:
        """The value alone, which is quicker than `evaluate` where it is vacuous."""
        return None if self.why_not(evidence) else self.capped(evidence, delta)[0]

    def parts(self, evidence: Evidence, delta: float) -> Parts:
        """Split the bound by taking away first its KL term and then the limit on rows."""
        total, _ = self.capped(evidence, delta)
        without_kl = min(total, self.capped(replace(evidence, kl=0.0), delta)[0])
        empirical = min(without_kl, self.oracle(evidence))
        return Parts(empirical, without_kl - empirical, total - without_kl)

    def capped(self, evidence: Evidence, delta: float) -> tuple[float, str]:
        """The formula's value and "", or 1 and the cause."""
        try:
            require(evidence.rows > 0, "A voter has no row to be scored on.")
            require(getattr(evidence, self.count) > 0, "A pair of voters shares no scored row.")
            require(evidence.kl < math.inf, "A voter whose prior is zero has weight.")
            value = self.formula(evidence, delta)
            require(not value < 0, IMPOSSIBLE)
            require(value < 1, "The formula gives 100% or more.")
        except FailedCondition as failure:
            return 1.0, str(failure)
        return value, ""

    def oracle(self, evidence: Evidence) -> float:
        """What the bound would be if the measured rates were exact."""
        value, cause = self.capped(evidence.scaled(math.inf), 0.5)
        return 0.0 if cause == IMPOSSIBLE else value

    def may_be_chance(self, evidence: Evidence, delta: float) -> bool:
        """Whether the true rates may well be ones at which no number of rows would do."""
        return evidence.rows == 0 or self.oracle(evidence.at_worst(delta)) == 1

    def _remedy(self, evidence: Evidence, delta: float) -> str:
        if evidence.rows == 0 or getattr(evidence, self.count) == 0:
            return "More rows, smaller bags or fewer voters would help."
        if evidence.kl == math.inf:
            return "Give such voters no weight."
        if self.oracle(evidence) == 1:
            return "More scored rows would not help: these voters err too much, or too alike."
        growth = growth_needed(lambda f: self.capped(evidence.scaled(f), delta)[0], 1, 0.25)
        if growth is None or self.may_be_chance(evidence, delta):
            return MAY_BE_CHANCE
        rows = f"About {growth:,.2f}".rstrip("0").rstrip(".") + " times the scored rows"
        if not self.capped(replace(evidence, kl=0.0), delta)[1]:
            return f"{rows}, or weights nearer to uniform, would bring it below 100%."
        return f"{rows} would bring it below 100%: more data, or smaller bags."


def picked(bound: Bound, among: int) -> Bound:
    """The bound, with a label that says that it was the least of several."""
    if among == 1 or bound.status != "ok":
        return bound
    return replace(bound, label=f"{bound.label}, the tightest of {among} at δ/{among} each")
