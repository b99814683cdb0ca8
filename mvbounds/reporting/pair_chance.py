"""How much of the spread among pairs of voters is due to the draw of the rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from mvbounds.theory.votes.pairs import Floats

_LEAST_PAIRS, _LEVEL = 10, 0.01


@dataclass(frozen=True)
class Chance:
    """Sampling's part in a measure's variance over pairs. Both figures are NaN if unknown."""

    share: float = np.nan
    p_value: float = np.nan  # of so wide a spread, were all pairs alike

    @classmethod
    def of(cls, values: Floats, left_out: Floats) -> "Chance":
        """From each pair's value, and its values with each block of rows left out in turn.

        This is a repeated-measures F test on the jackknife's replicates. Pairs that share a voter
        move together, so the degrees of freedom are Greenhouse and Geisser's, not the pairs' count.
        """
        known = ~np.isnan(left_out).any(axis=0)
        if known.sum() < _LEAST_PAIRS or (spread := values[known].var()) < 1e-20:
            return cls()
        moves = left_out[:, known] - left_out[:, known].mean(axis=0)
        moves -= moves.mean(axis=1, keepdims=True)  # what moves every pair alike spreads none
        blocks, products = len(moves), moves @ moves.T
        noise = (blocks - 1) * np.mean(moves**2)
        if not noise:
            return cls(0.0, 0.0)
        freedom = products.trace() ** 2 / np.sum(products**2)
        p_value = fdtrc(freedom, freedom * (blocks - 1), spread / noise)
        return cls(min(1.0, float(noise / spread)), float(p_value))

    @property
    def is_known(self) -> bool:
        return not np.isnan(self.share)

    @property
    def explains_most(self) -> bool:
        return self.share > 0.5

    @property
    def is_ruled_out(self) -> bool:
        """Whether the pairs differ significantly, and by more than sampling makes them."""
        return self.p_value < _LEVEL and not self.explains_most
