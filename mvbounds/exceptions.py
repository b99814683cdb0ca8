"""The errors and the warning that users meet, and the checks that most arguments share."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy.

    Examples
    --------
    >>> mvbounds.run("moons", n_voters=0)
    Traceback (most recent call last):
    mvbounds.exceptions.InputError: The number of voters must be a whole number of at least 1...
    """


class LimitError(InputError):
    """Input that is past one of the limits that docs/hosting.md lists.

    Examples
    --------
    >>> mvbounds.run("moons", n_voters=10**6)
    Traceback (most recent call last):
    mvbounds.exceptions.LimitError: An ensemble of 1,000,000 voters is past the limit...
    """


class GuaranteeWarning(UserWarning):
    """A check repaired the run, or withheld a guarantee. `result.findings` has it as data.

    Examples
    --------
    Refuse to go on after any such finding:

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=mvbounds.GuaranteeWarning):
    ...     mvbounds.run("patients")
    Traceback (most recent call last):
    mvbounds.exceptions.GuaranteeWarning: ...patient_id...
    """


class _KeywordError(InputError, TypeError):
    """A keyword that the function lacks. It is a TypeError too, as Python's own would be."""


def own_errors(function: Callable[P, T]) -> Callable[P, T]:
    """Answer a keyword that the function lacks with those that it has."""
    known = [name for name in inspect.signature(function).parameters if name != "self"]
    title = function.__qualname__.removesuffix(".__init__")

    @wraps(function)
    def checked(*args: P.args, **keywords: P.kwargs) -> T:
        for name in keywords.keys() - set(known):
            raise _KeywordError(f"{title} has no keyword “{name}”. It takes: {', '.join(known)}.")
        return function(*args, **keywords)

    return checked


def choose(table: Mapping[str, T], key: object, what: str) -> T:
    """Look `key` up, or list the valid choices."""
    if not isinstance(key, str) or key not in table:
        raise InputError(f"There is no {what} “{key}”. Choose one of: {', '.join(table)}.")
    return table[key]


def as_list(given: Any) -> list[Any]:
    """An argument that takes several values, of which a single one may be given bare."""
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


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
