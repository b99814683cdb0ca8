"""`Certificate`: what the certificates of all kinds of vote share."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import pandas as pd

from mvbounds.theory.bounds import Bound
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes import Floats


class Certificate(ABC):
    """What can be guaranteed about one vote.

    Attributes
    ----------
    guarantee : Bound
        The bound to quote, which was fixed before any row was seen.
    statement : str
        The guarantee in words, with what it is about.
    warnings : list of str
        Doubts about the guarantee.
    bounds : dict of Bound
        Every bound on this vote, by id. Each holds on its own.
    delta : float
        The chance that the guarantee fails.
    weights : ndarray
        Each voter's share of the vote: read-only, and summing to 1.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=10).certificate()
    >>> certificate.statement
    'With 95% confidence, this vote errs on at most ...% of new examples. The vote predicts ...'
    """

    delta: float
    scope: Scope
    weights: Floats
    breaks_ties_by_probability: ClassVar[bool] = False

    @property
    @abstractmethod
    def guarantee(self) -> Bound:
        """The bound to quote, which was fixed before any row was seen."""

    @property
    @abstractmethod
    def scored_rows(self) -> int:
        """The count of rows, or of groups, that the guarantee divides by."""

    @property
    def bounds(self) -> dict[str, Bound]:
        """Every bound on this vote, by id. Each holds on its own."""
        return {self.guarantee.id: self.guarantee}

    @property
    def statement(self) -> str:
        """The guarantee in words, with what it is about."""
        return self.scope.statement(self.guarantee, self.delta)

    @property
    def warnings(self) -> list[str]:
        """Doubts about the guarantee."""
        return list(self.scope.warnings)

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the bounds.

        Returns
        -------
        DataFrame
            One row per bound, with its `label`, `value`, `status` and `reason`.
        """
        rows = [(b.id, b.label, b.value, b.status, b.reason) for b in self.bounds.values()]
        return pd.DataFrame(rows, columns=["bound", "label", "value", "status", "reason"])

    def to_dict(self) -> dict[str, Any]:
        """Give the certificate in plain values.

        Returns
        -------
        dict
            Ready for JSON. docs/exports.md lists the keys.
        """
        return {
            "delta": self.delta,
            "guarantee": {"bound": self.guarantee.id, "value": self.guarantee.value},
            "statement": self.statement,
            **self.scope.to_dict(),
            "weights": self.weights.tolist(),
            "bounds": {i: bound.value for i, bound in self.bounds.items()},
            "reasons": {i: bound.reason for i, bound in self.bounds.items() if bound.reason},
        }
