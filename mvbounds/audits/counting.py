"""Play cases many times, and count the draws in which a bound lies below the true error."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binom

from mvbounds.exceptions import check_delta, check_whole

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Claim:
    """A bound that was stated for a vote, beside that vote's true error."""

    name: str
    bound: float | None  # None where the bound does not apply, and so claims nothing
    true_error: float


# One draw: from a source of randomness and δ to the claims made about it.
Case = Callable[[np.random.Generator, float], Iterable[Claim]]


def count_violations(
    cases: Mapping[str, Case], draws: int, delta: float, seed: int
) -> pd.DataFrame:
    """One row per case and claim. Draw i depends on (seed, i) alone, whatever the other cases."""
    draws, delta = check_whole(draws, "The number of draws", 1), check_delta(delta)
    seed = check_whole(seed, "The seed", 0)
    claims = pd.DataFrame(
        [
            (name, claim.name, claim.bound, claim.true_error)
            for name, case in cases.items()
            for draw in range(draws)
            for claim in case(np.random.default_rng([seed, draw]), delta)
            if claim.bound is not None
        ],
        columns=["case", "claim", "bound", "true_error"],
    )
    # Written so that a bound of NaN counts as broken.
    claims["violated"] = ~(claims["bound"] >= claims["true_error"] - _ROUNDING)
    return claims.groupby(["case", "claim"], as_index=False, sort=False).agg(
        draws=("violated", "size"),
        violations=("violated", "sum"),
        mean_bound=("bound", "mean"),
        mean_error=("true_error", "mean"),
    )


def allowed_violations(draws: int, delta: float) -> int:
    """A bound that fails with probability δ exceeds this count in under one audit of 1,000."""
    return int(binom.ppf(0.999, draws, delta))
