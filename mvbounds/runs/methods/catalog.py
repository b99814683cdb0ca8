"""The list of methods beside the weightings. Pages, plots and the command line all read it."""

from collections.abc import Iterable
from pkgutil import resolve_name

from numpy.typing import ArrayLike

from mvbounds.exceptions import InputError, choose
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.method import Method
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.theory.bounds.rule import BoundRule

# A module of this folder and the Method in it, in the order in which they are shown.
_METHODS = [
    "cross_fit:CROSS_FIT",
    "holdout:HOLDOUT",
    "blend:BLEND",
    "tightest:TIGHTEST",
]

METHODS: dict[str, Method] = {
    method.id: method for method in (resolve_name(f"{__package__}.{place}") for place in _METHODS)
}

# A method or its id, a weighting's id, a user's bound to minimise, or one weight per voter.
MethodLike = Method | str | BoundRule | ArrayLike


def method_of(run: TrainedRun, given: MethodLike, quote: Iterable[str] | None = None) -> Method:
    """The object for whatever a user may name a method by."""
    if isinstance(given, type) or (
        isinstance(given, str) and given in DECISIONS.keys() - run.all_weightings.keys()
    ):
        raise InputError('A rule needs its target, as in Defer(0.02) or Flag("Yes", 0.2).')
    if isinstance(given, str):
        choose({**run.all_weightings, **METHODS}, given, "method")
        given = METHODS.get(given, given)
    if not isinstance(given, Method):
        return Weighted.of(run, given, quote)
    if quote is not None:
        raise InputError("Only a weighting has several bounds to quote.")
    return given
