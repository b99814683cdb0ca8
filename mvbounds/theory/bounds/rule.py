"""`BoundRule`: one bound as an object, and what turns its formula's number into a `Bound`."""

import math
import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Literal

from mvbounds.exceptions import InputError
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.evidence import COUNTS, Evidence
from mvbounds.theory.bounds.objectives import Problem, Term
from mvbounds.theory.bounds.projection import Projection, floor_range, growth_needed
from mvbounds.theory.votes.pairs import Floats

WEAK_VOTERS = "A voter drawn by weight may be wrong half of the time or more."
IMPOSSIBLE = "No real voters have these rates, which come from different rows for each pair."
_NEARLY_ENDLESS = 1e12  # a user's formula need not cope with infinite counts
_MARKERS = (
    "circle|square|diamond|diamond-tall|diamond-wide|cross|x|triangle-up|triangle-down|"
    "triangle-left|triangle-right|pentagon|hexagon|octagon|star|hexagram|hourglass|bowtie"
)
_BETTER_VOTERS = "Try a stronger learner, or more training rows."
_MOST_TIMES = 100  # more rows than that, merely to get below 100%, are no advice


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
    """A bound: how it is computed and how it is shown.

    Pass yours as `bounds=[rule]` to `certify`, `run` or `study`, or as a weighting. It is always
    labelled as your own. An exception in it makes it vacuous, with the cause as the reason.

    Parameters
    ----------
    id : str
        Its name in programs and in results files: letters, digits and underscores.
    formula : callable
        ``formula(evidence, delta)`` gives a limit on the vote's true error, from an `Evidence`.
        A value of 1 or more is vacuous. `audit` tries whether it holds.
    label : str, optional
        Its name in print. By default, the id.
    summary : str, optional
        One sentence for tooltips.
    colour, marker : str, optional
        Its look in figures: a colour such as "#7A5C3E", and a Plotly symbol such as "square".
    obstacle : callable, optional
        ``obstacle(evidence)`` says why the bound does not apply, or gives "" if it does.

    Examples
    --------
    >>> def first_order(evidence, delta):
    ...     budget = (evidence.kl + np.log(2 * evidence.rows**0.5 / delta)) / evidence.rows
    ...     return 2 * mvbounds.kl_upper(evidence.gibbs, budget)
    >>> rule = mvbounds.BoundRule("mine", first_order, label="Mine")
    >>> mvbounds.run("moons", n_voters=5, bounds=[rule]).certificate().bounds["mine"].label
    'Mine (your own)'
    """

    id: str
    formula: Callable[[Evidence, float], float]  # may exceed 1, or raise FailedCondition
    _: KW_ONLY
    label: str = ""
    summary: str = ""
    colour: str = "#7A5C3E"
    marker: str = "circle"
    gist: str = ""  # a few plain words that follow its label, over its bar
    # The count of the evidence that it divides by.
    count: Literal["rows", "pair_rows", "disagreement_rows", "whole_rows"] = "rows"
    obstacle: Callable[[Evidence], str] | None = None  # why it does not apply, or ""
    objective: Callable[[Floats, Problem], Term] | None = None  # makes it a weighting too
    best_weights: Callable[[Problem, float], Floats] | None = None  # in closed form, given λ
    is_own: bool = False  # a user's, and so guarded and labelled

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", self.id):
            raise InputError(f"A bound's id is a word of letters, digits and _, not {self.id!r}.")
        if not callable(self.formula):
            raise InputError("A bound's formula must be a function of (evidence, delta).")
        if not re.fullmatch("#[0-9A-Fa-f]{6}", str(self.colour)):
            raise InputError(f"A bound's colour is written like #7A5C3E, not {self.colour!r}.")
        if self.count not in COUNTS:
            raise InputError(f"A bound's count is one of {', '.join(COUNTS)}, not {self.count!r}.")
        if not re.fullmatch(f"({_MARKERS})(-open)?", str(self.marker)):
            raise InputError(
                f"A bound's marker is one of {_MARKERS.replace('|', ', ')}, with or without "
                f"-open, and not {self.marker!r}."
            )
        object.__setattr__(self, "label", str(self.label or self.id))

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
            self.id, self.label, 1.0, "vacuous", f"{self._remedy(evidence, delta)} {cause}".strip()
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
            require(not evidence.withheld, evidence.withheld)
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
        value, cause = self.capped(
            evidence.scaled(_NEARLY_ENDLESS if self.is_own else math.inf), 0.5
        )
        return 0.0 if cause == IMPOSSIBLE else value

    def projected(self, evidence: Evidence, delta: float, growth: float, shift: float) -> float:
        """The value with `growth` times the rows, and rates that are `shift` standard errors worse.

        A C-bound falls as the Gibbs loss alone rises, so that loss is tried on either side.
        """

        def value(rates: Evidence) -> float:
            if math.isinf(growth):
                return self.oracle(rates)
            if getattr(rates, self.count) * growth < 1:
                return 1.0
            return self.capped(rates.scaled(growth), delta)[0]

        if shift < 0 and not getattr(evidence, self.count):  # nothing is known
            return 0.0
        values = [value(evidence)]  # first, since it measures what is then shifted
        values += [value(evidence.shifted(shift, side)) for side in (shift, -shift) if shift]
        return max(values) if shift > 0 else min(values)

    def _remedy(self, evidence: Evidence, delta: float) -> str:
        if evidence.withheld:
            return ""
        if evidence.rows == 0 or getattr(evidence, self.count) == 0:
            return "Use more rows or fewer voters, or leave more rows out of each voter's training."
        if self.is_own:
            return ""
        if evidence.kl == math.inf:
            return "Give such voters no weight."
        is_out_of_bag = evidence.pair_rows < evidence.rows
        way = way_below_100(partial(self.projected, evidence, delta), is_out_of_bag)
        if self.capped(replace(evidence, kl=0.0), delta)[1]:
            return way
        return f"Try weights nearer to uniform, which pay less for their choice. {way}"


def way_below_100(projected: Projection, is_out_of_bag: bool = False) -> str:
    """What would help a vacuous bound: more scored rows, or else better voters."""
    growth = growth_needed(projected, 1, 0.25)
    bags = " Smaller bags leave more rows to score." * is_out_of_bag
    if growth and growth <= _MOST_TIMES:
        return (
            f"Score the voters on about {max(2, math.ceil(growth))} times as many rows, which "
            f"would probably bring it below 100%.{bags}"
        )
    if growth:
        return (
            f"{_BETTER_VOTERS} These voters may need over {_MOST_TIMES} times the scored rows."
            f"{bags}"
        )
    if floor_range(projected)[0] < 1:
        return (
            "Try a stronger learner, or more rows. These rows are too few to tell whether "
            "more would be enough."
        )
    return (
        f"{_BETTER_VOTERS} More scored rows alone would not help, since these voters err too "
        "much, or too alike."
    )


def picked(bound: Bound, among: int) -> Bound:
    """The bound, with a label that says that it was the least of several."""
    if among == 1 or bound.status != "ok":
        return bound
    return replace(bound, label=f"{bound.label}, the lowest of {among} at δ/{among} each")
