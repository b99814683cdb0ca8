"""The bound on the cross-fit vote. docs/cross-fit.md has the proof."""

import math
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mvbounds.exceptions import InputError, check_whole
from mvbounds.theory.bounds.catalog import Bound
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.scope import Scope


def check_folds(n_folds: Any) -> int:
    """Return the number of folds, if it is odd and at least 3."""
    folds = check_whole(n_folds, "The number of folds", 3)
    if folds % 2 == 0:
        raise InputError(f"The number of folds must be odd, such as 3 or 5, not {folds}.")
    return folds


@dataclass(frozen=True)
class CrossFitCertificate:
    """The errors of K voters, each on the one fold that it did not train on."""

    fold_errors: tuple[float, ...]
    fold_rows: tuple[int, ...]
    delta: float
    scope: Scope = field(default=Scope(), repr=False)

    @property
    def guarantee(self) -> Bound:
        """K/⌈K/2⌉ · kl⁺(g, ln(2√n/δ)/n): the first-order bound at equal weights."""
        folds = len(self.fold_errors)
        gibbs = sum(self.fold_errors) / folds
        budget = complexity(0.0, min(self.fold_rows), self.delta)
        value = folds / math.ceil(folds / 2) * kl_upper(gibbs, budget)
        if value < 1:
            return Bound("cross_fit", "Cross-fit", value, "ok")
        reason = "The formula gives 100% or more. More rows or a stronger learner would help."
        return Bound("cross_fit", "Cross-fit", 1.0, "vacuous", reason)

    @property
    def statement(self) -> str:
        return self.scope.statement(self.guarantee, self.delta)

    @property
    def warnings(self) -> list[str]:
        return list(self.scope.warnings)

    @property
    def bounds(self) -> dict[str, Bound]:
        return {"cross_fit": self.guarantee}

    def to_frame(self) -> pd.DataFrame:
        """One row per fold."""
        folds = range(1, len(self.fold_rows) + 1)
        return pd.DataFrame({"fold": folds, "rows": self.fold_rows, "error": self.fold_errors})

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "bound": self.guarantee.value,
            "delta": self.delta,
            "statement": self.statement,
            **self.scope.to_dict(),
            "fold_errors": list(self.fold_errors),
            "fold_rows": list(self.fold_rows),
        }
