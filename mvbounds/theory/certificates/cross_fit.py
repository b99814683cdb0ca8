"""The bound on the cross-fit vote. docs/cross-fit.md has the proof."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.exceptions import InputError, check_whole
from mvbounds.theory.bounds import Bound, complexity, kl_upper
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes import Floats, check_weights


def check_folds(n_folds: Any) -> int:
    """Return the number of folds, if it is odd and at least 3."""
    folds = check_whole(n_folds, "The number of folds", 3)
    if folds % 2 == 0:
        raise InputError(f"The number of folds must be odd, such as 3 or 5, not {folds}.")
    return folds


@dataclass(frozen=True)
class CrossFitCertificate(Certificate):
    """The errors of K voters, each on the one fold that it did not train on.

    Attributes
    ----------
    fold_errors : tuple of float
        The share of its own fold on which each voter errs.
    fold_rows : tuple of int
        The size of each fold, in rows or in groups.

    Examples
    --------
    >>> mvbounds.run("moons", n_voters=6).certificate("cross_fit").fold_rows
    (1334, 1333, 1333)
    """

    fold_errors: tuple[float, ...]
    fold_rows: tuple[int, ...]
    delta: float
    scope: Scope = field(default=Scope(), repr=False)
    breaks_ties_by_probability = True

    @property
    def weights(self) -> Floats:  # type: ignore[override]
        """The folds' voters count equally."""
        return check_weights(np.ones(len(self.fold_rows)), len(self.fold_rows))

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
    def scored_rows(self) -> int:
        return min(self.fold_rows)

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the folds.

        Returns
        -------
        DataFrame
            One row per fold, with its `rows` and its voter's `error`.
        """
        folds = range(1, len(self.fold_rows) + 1)
        return pd.DataFrame({"fold": folds, "rows": self.fold_rows, "error": self.fold_errors})

    def to_dict(self) -> dict[str, Any]:
        folds = {"fold_errors": list(self.fold_errors), "fold_rows": list(self.fold_rows)}
        return {"bound": self.guarantee.value, **super().to_dict(), **folds}


def certify_folds(
    wrong: Sequence[NDArray[np.bool_]], delta: float, scope: Scope | None = None
) -> CrossFitCertificate:
    """`wrong[k]` marks the rows of fold k on which voter k errs."""
    errors = tuple(float(fold.mean()) for fold in wrong)
    return CrossFitCertificate(errors, tuple(map(len, wrong)), delta, scope or Scope())
