"""The bound on the cross-fit vote. docs/bounds.md has the proof."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mvbounds.exceptions import InputError, check_whole
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.bounds.projection import shifted
from mvbounds.theory.bounds.rule import way_below_100
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.decision_rule import POOLED_MAJORITY, DecisionRule
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.tally import check_weights


def check_folds(n_folds: Any) -> int:
    """Return the number of folds, if it is odd and at least 3."""
    folds = check_whole(n_folds, "The number of folds", 3)
    if folds % 2 == 0:
        raise InputError(f"The number of folds must be odd, such as 3 or 5, not {folds}.")
    return folds


@dataclass(frozen=True, repr=False)
class CrossFitProof(Proof):
    """The errors of K voters, each on the one fold that it did not train on."""

    fold_errors: tuple[float, ...]
    fold_rows: tuple[int, ...]
    delta: float
    scope: Scope
    classes: NDArray[Any] = field(compare=False)
    # Folds × classes: each class's rows, and those that the fold's voter misses.
    class_rows: NDArray[np.int64] = field(compare=False)
    class_misses: NDArray[np.int64] = field(compare=False)
    counts: NDArray[np.int64] = field(compare=False)
    delta_parts: int = 1

    @classmethod
    def of(
        cls,
        labels: Sequence[Codes],
        predicted: Sequence[NDArray[np.integer]],
        classes: NDArray[Any],
        delta: float,
        scope: Scope | None = None,
    ) -> Self:
        """From each fold's labels and its own voter's answers, as positions in `classes`."""
        folds = zip(labels, predicted, strict=True)
        counts = np.array([confusion_of(*fold, len(classes)) for fold in folds])
        rows = counts.sum(axis=2)
        misses = rows - counts.diagonal(axis1=1, axis2=2)
        sizes = rows.sum(axis=1)
        by_fold = tuple((misses.sum(axis=1) / sizes).tolist()), tuple(sizes.tolist())
        return cls(*by_fold, delta, scope or Scope(), classes, rows, misses, counts.sum(axis=0))

    @property
    def weights(self) -> Floats:  # type: ignore[override]
        """The folds' voters count equally."""
        return check_weights(np.ones(len(self.fold_rows)), len(self.fold_rows))

    @property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(f"fold {fold + 1}" for fold in range(len(self.fold_rows)))

    @property
    def rule(self) -> DecisionRule:
        return POOLED_MAJORITY

    @property
    def n_rows(self) -> int:
        return sum(self.fold_rows)

    def _bound(self, delta: float) -> Bound:
        rows = np.array(self.fold_rows)
        if (value := _limit(np.round(rows * self.fold_errors), rows, delta)) < 1:
            return Bound("cross_fit", "Cross-fit", value, "ok")
        reason = f"{way_below_100(self._projected)} The formula gives 100% or more."
        return Bound("cross_fit", "Cross-fit", 1.0, "vacuous", reason)

    def _projected(self, growth: float, shift: float = 0) -> float:
        """Every fold's error moves as far as that of all their rows together."""
        rows = np.array(self.fold_rows)
        pooled = min(1.0, float(rows @ self.fold_errors) / self.n_rows)
        moved = shifted(pooled, self.n_rows, shift) - pooled
        errors = np.add(self.fold_errors, moved).clip(0, 1)
        if math.isinf(growth):
            return min(1.0, float(errors.sum()) / math.ceil(len(rows) / 2))
        return _limit(errors * rows * growth, rows * growth, self.delta / self.delta_parts)

    def _limits_by_class(self, delta: float) -> list[float]:
        pairs = zip(self.class_misses.T, self.class_rows.T, strict=True)
        return [_limit(misses, rows, delta) for misses, rows in pairs]

    def _confusion(self) -> NDArray[np.int64]:
        return self.counts

    @property
    def scored_rows(self) -> int:
        return min(self.fold_rows)


def _limit(mistakes: NDArray[Any], rows: NDArray[Any], delta: float) -> float:
    """Σₖ CP(kₖ, nₖ, δ/K) / ⌈K/2⌉: a wrong vote needs ⌈K/2⌉ wrong voters."""
    limits = [upper_limit(k, n, delta / len(rows)) for k, n in zip(mistakes, rows, strict=True)]
    return min(1.0, sum(limits) / math.ceil(len(rows) / 2))
