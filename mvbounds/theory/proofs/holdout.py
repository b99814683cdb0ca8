"""The proof of one fixed predictor, from its mistakes on rows that chose nothing."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.bounds.projection import shifted
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.tally import check_weights

NONE_RIGHT = "Hold out more rows, or try a stronger learner. Too few held-out rows are right."


@dataclass(frozen=True, eq=False, repr=False)
class HoldOutProof(Proof):
    """The exact Clopper–Pearson limit on a predictor's error."""

    counts: NDArray[np.int64]  # true classes × predicted classes
    classes: NDArray[Any]
    delta: float
    scope: Scope = field(default=Scope())
    weights: Floats = field(default_factory=lambda: check_weights([1], 1))
    names: tuple[str, ...] = ("model",)
    delta_parts: int = 1

    @property
    def n_rows(self) -> int:
        return int(self.counts.sum())

    @property
    def scored_rows(self) -> int:
        return self.n_rows

    @property
    def error(self) -> float:
        return self.mistakes / self.n_rows

    @property
    def counts_whole_vote(self) -> bool:
        return True

    @property
    def counts_own_mistakes(self) -> bool:
        return True

    @property
    def mistakes(self) -> int:
        return self.n_rows - int(self.counts.trace())

    def _bound(self, delta: float) -> Bound:
        if (value := upper_limit(self.mistakes, self.n_rows, delta)) < 1:
            return Bound("holdout", "Hold-out", value, "ok")
        return Bound("holdout", "Hold-out", 1.0, "vacuous", NONE_RIGHT)

    def _projected(self, growth: float, shift: float = 0) -> float:
        error, rows = shifted(self.error, self.n_rows, shift), self.n_rows * growth
        if math.isinf(growth):
            return error
        return upper_limit(error * rows, rows, self.delta / self.delta_parts)

    def _limits_by_class(self, delta: float) -> list[float]:
        pairs = zip(self.counts.sum(axis=1), self.counts.diagonal(), strict=True)
        return [upper_limit(rows - found, rows, delta) for rows, found in pairs]

    def _confusion(self) -> NDArray[np.int64]:
        return self.counts
