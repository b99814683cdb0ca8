"""Oracle bounds: what FO, TND and the C-bound give when the law of W is known exactly.

W is the weight on the voters that are wrong on a random example.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mvbounds.theory.bounds.cctnd import best_shift, shifted_moment
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes


@dataclass(frozen=True, eq=False)
class WrongWeight:
    """A distribution of W: its values and their chances."""

    values: Floats
    chances: Floats

    @classmethod
    def of(cls, votes: Votes, weights: Floats) -> "WrongWeight":
        """W over the rows on which every voter that has weight is scored."""
        rows = votes.whole_rows(weights)
        wrong, labels = np.zeros(len(rows)), votes.label_codes[rows]
        for codes, weight in zip(votes.codes.T, weights, strict=True):
            wrong += weight * (codes[rows] != labels)
        values, counts = np.unique(wrong.round(12), return_counts=True)
        return cls(values, counts / len(rows))

    @property
    def gibbs(self) -> float:
        return float(self.chances @ self.values)

    @property
    def tandem(self) -> float:
        return float(self.chances @ self.values**2)

    @property
    def majority_wrong(self) -> float:
        """P(W ≥ ½): the vote's error for two classes and no ties, and above it otherwise."""
        return float(self.chances[self.values >= 0.5].sum())

    @property
    def first_order(self) -> float:
        return 2 * self.gibbs

    @property
    def tandem_bound(self) -> float:
        return 4 * self.tandem

    @property
    def best_shift(self) -> float:
        return best_shift(self.gibbs, self.gibbs, self.tandem)

    @property
    def c_bound(self) -> float:
        return float(c_bound(self.gibbs, self.tandem))

    def shifted(self, shift: float) -> float:
        """The average of the parabola that touches zero at `shift`."""
        return max(0.0, shifted_moment(self.gibbs, self.tandem, shift))


def c_bound(gibbs: ArrayLike, tandem: ArrayLike) -> Floats:
    """The oracle C-bound, Var(W)/E[(W − ½)²], and 1 where E[W] ≥ ½."""
    g, t = np.broadcast_arrays(np.asarray(gibbs, float), np.asarray(tandem, float))
    variance = np.maximum(t - g**2, 0)
    return np.divide(variance, variance + (0.5 - g) ** 2, out=np.ones(g.shape), where=g < 0.5)
