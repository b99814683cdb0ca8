"""The errors and the warning that users meet, and the checks that most arguments share."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


class LimitError(InputError):
    """Input that is past one of the limits in `mvbounds.limits`."""


class GuaranteeWarning(UserWarning):
    """The data may break an assumption that the bounds rest on."""


def choose(table: Mapping[str, T], key: object, what: str) -> T:
    """Look `key` up, or list the valid choices."""
    if not isinstance(key, str) or key not in table:
        raise InputError(f"There is no {what} “{key}”. Choose one of: {', '.join(table)}.")
    return table[key]


def check_whole(value: Any, what: str, least: int) -> int:
    """Return `value` as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def check_share(value: Any, what: str, *, zero: bool = False, one: bool = False) -> float:
    """Return `value` as a float, if it lies between 0 and 1. The flags admit the two ends."""
    if isinstance(value, Real) and not isinstance(value, bool):
        share = float(value)
        if 0 < share < 1 or (zero and share == 0) or (one and share == 1):
            return share
    low, high = "at least" if zero else "above", "at most" if one else "below"
    raise InputError(f"{what} must be {low} 0 and {high} 1, not {value!r}.")


def check_delta(delta: Any) -> float:
    """Return δ as a float, if it lies strictly between 0 and 1."""
    return check_share(delta, "δ (delta), the chance that a bound fails,")
