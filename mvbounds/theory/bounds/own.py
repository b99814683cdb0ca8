"""Users' own bounds: labelled as theirs, and kept from breaking anything else."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from io import IOBase
from typing import Any

from mvbounds import text
from mvbounds.exceptions import InputError
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.rule import BoundRule, FailedCondition, require

FORMULA_FAILED, OBSTACLE_FAILED = "Its formula", "Its obstacle raised"  # how the reasons start
_MARK = " (your own)"
_RESERVED = {
    *("uniform", "best", "prior", "custom", "cross_fit", "holdout", "blend", "tightest"),
    *("guarantee", "weighting", "test_error", "holdout_bound"),
    *("g", "t", "s", "kl", "n", "m", "effective_voters"),
    *("dataset", "repeat", "value", "kept", "seed", "delta", "kind", "vary"),
}


@dataclass(frozen=True)
class Guarded:
    """A user's formula, whose exceptions and odd values make its bound vacuous."""

    formula: Callable[[Evidence, float], float]

    def __call__(self, evidence: Evidence, delta: float) -> float:
        try:
            value = float(self.formula(evidence, delta))
        except (Exception, SystemExit) as error:
            cause = text.quoted(error)
            raise FailedCondition(
                f"{FORMULA_FAILED} raised {type(error).__name__}: {cause}."
            ) from error
        require(value >= 0, f"{FORMULA_FAILED} gave {value:g}, which is no error rate.")
        return value


@dataclass(frozen=True)
class GuardedObstacle:
    """A user's reason why a bound does not apply. An exception in it becomes that reason."""

    obstacle: Callable[[Evidence], str]

    def __call__(self, evidence: Evidence) -> str:
        try:
            return str(self.obstacle(evidence) or "")
        except (Exception, SystemExit) as error:
            return f"{OBSTACLE_FAILED} {type(error).__name__}: {text.quoted(error)}."


def has_failed(bound: Bound) -> bool:
    """Whether a user's code gave no value. As a guarantee that is vacuous, but it is no figure."""
    return bound.reason.startswith((FORMULA_FAILED, OBSTACLE_FAILED))


def failure_note(label: str, where: str, cause: str) -> str:
    """What every page and table says of such a bound."""
    return f"{label} could not be computed{where}. {cause} No other bound is affected."


def _as_own(bound: BoundRule) -> BoundRule:
    """Labelled and guarded once, whatever its fields claim. Its formula alone finds its weights."""
    formula, obstacle = bound.formula, bound.obstacle
    if obstacle and not isinstance(obstacle, GuardedObstacle):
        obstacle = GuardedObstacle(obstacle)
    return replace(
        bound,
        formula=formula if isinstance(formula, Guarded) else Guarded(formula),
        obstacle=obstacle,
        label=bound.label.removesuffix(_MARK) + _MARK,
        objective=None,
        best_weights=None,
        is_own=True,
    )


def checked_bounds(bounds: BoundRule | Iterable[BoundRule]) -> tuple[BoundRule, ...]:
    """The bounds, checked and ready to stand beside the built-in ones."""
    is_several = isinstance(bounds, Iterable) and not isinstance(bounds, Mapping | str | IOBase)
    given: Any = bounds if is_several else [bounds]
    found: dict[str, BoundRule] = {}
    for bound in given:
        if not isinstance(bound, BoundRule):
            raise InputError("Each of your bounds must be a BoundRule(id, formula).")
        bound = _as_own(bound)
        if bound.id.lower() in {*BOUNDS, *_RESERVED} or found.setdefault(bound.id, bound) != bound:
            raise InputError(f"The id {text.quoted(bound.id)} is taken. Give your bound another.")
        if any(other.label == bound.label and other.id != bound.id for other in found.values()):
            raise InputError(f"Two bounds are labelled {text.quoted(bound.label)}. Rename one.")
    return tuple(found.values())


def with_own(bounds: Iterable[BoundRule]) -> dict[str, BoundRule]:
    """The built-in bounds and then these, by id."""
    return BOUNDS | {bound.id: bound for bound in bounds}


def without_formula(bound: BoundRule) -> BoundRule:
    """The bound's name and look alone, for a certificate that is stored."""
    return replace(bound, formula=left_behind, obstacle=None)


def left_behind(evidence: Evidence, delta: float) -> float:
    """Stands for a user's formula in a stored certificate."""
    raise FailedCondition("Its formula was not stored with the certificate.")
