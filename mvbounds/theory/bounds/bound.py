"""`Bound`: one reported limit on a vote's error."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Bound:
    """A limit on a vote's true error that holds, on its own, with probability 1 − δ.

    Attributes
    ----------
    id, label : str
        Its name in programs, and in print.
    value : float or None
        Below 1 if `status` is "ok", 1 if it is "vacuous", and None if it is "not applicable".
    status : str
        Whether the bound says anything.
    reason : str
        Why it says nothing, and what would help.

    Examples
    --------
    >>> mvbounds.certify(mvbounds.Votes([[0], [1]], [0, 1])).bounds["fo"].status
    'vacuous'
    """

    id: str
    label: str
    value: float | None
    status: Literal["ok", "vacuous", "not applicable"]
    reason: str = ""
