"""Equally good voters with a chosen overlap of errors: a model with an exact answer."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import betabinom, binom

from mvbounds.lesson.oracle import WrongWeight
from mvbounds.theory.votes.pairs import Floats


@dataclass(frozen=True)
class ToyVoters:
    """`count` voters that each err with chance `error`, with a `correlation` between any two.

    The number of wrong voters is beta-binomial. A correlation of None stands for errors that are
    as disjoint as they can be, which no beta-binomial gives: every example then has ⌊Mp⌋ or ⌈Mp⌉
    wrong voters.
    """

    count: int
    error: float
    correlation: float | None

    def wrong_weight(self) -> WrongWeight:
        return WrongWeight(np.arange(self.count + 1) / self.count, self._chances())

    def typical_mistakes(self, examples: int) -> NDArray[np.bool_]:
        """Voters × examples, with the examples at evenly spaced quantiles of W, hardest first."""
        quantiles = (np.arange(examples)[::-1] + 0.5) / examples
        wrong_voters = np.searchsorted(np.cumsum(self._chances()), quantiles)
        rng = np.random.default_rng(0)
        grid = np.zeros((self.count, examples), bool)
        for example, wrong in enumerate(wrong_voters):
            # Those with the fewest mistakes so far go next, so the voters stay equally good.
            order = np.argsort(grid.sum(axis=1) + 2 * rng.random(self.count))
            grid[order[:wrong], example] = True
        return grid

    def _chances(self) -> Floats:
        voters, p, correlation = self.count, self.error, self.correlation
        wrong = np.arange(voters + 1)
        if correlation is None:
            return np.maximum(0, 1 - np.abs(wrong - voters * p))
        if correlation == 0 or p in (0, 1):
            return binom.pmf(wrong, voters, p)
        if math.isclose(correlation, 1):
            return (wrong == 0) * (1 - p) + (wrong == voters) * p
        strength = 1 / correlation - 1
        return betabinom.pmf(wrong, voters, p * strength, (1 - p) * strength)
