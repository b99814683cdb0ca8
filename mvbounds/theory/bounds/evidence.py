"""The few numbers that the bounds are computed from."""

import math
from dataclasses import dataclass, replace

from mvbounds.theory.bounds.kl import kl_from_uniform
from mvbounds.theory.votes.pairs import Floats, Statistics, times


@dataclass(frozen=True)
class Moments:
    """Weighted averages of the statistics, the weights' KL, and the rows behind them."""

    gibbs: float  # g: one voter errs
    tandem: float  # t: both of a pair err
    split: float  # s: exactly one of a pair errs
    kl: float
    rows: float  # n
    pair_rows: float  # m
    # s and m again, with unlabelled rows joined in. None and 0 unless there are two classes.
    disagreement: float | None = None
    disagreement_rows: float = 0

    @classmethod
    def of(cls, statistics: Statistics, weights: Floats) -> "Moments":
        errors, pooled = statistics.errors, statistics.pooled

        def mean(values: Floats) -> float:
            return min(1.0, float((values * weights).sum()))

        return cls(
            gibbs=mean(errors.loss),
            tandem=mean(times(errors.tandem, weights)),
            split=mean(times(errors.split, weights)),
            kl=kl_from_uniform(weights),
            rows=errors.rows,
            pair_rows=errors.pair_rows,
            disagreement=mean(times(pooled.split, weights)) if pooled else None,
            disagreement_rows=pooled.pair_rows if pooled else 0,
        )

    def with_endless_rows(self) -> "Moments":
        """The same rates as if they were exact, which turns each bound into its oracle form."""
        return replace(self, rows=math.inf, pair_rows=math.inf, disagreement_rows=math.inf)
