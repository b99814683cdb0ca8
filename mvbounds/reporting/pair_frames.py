"""Pairs of voters, arranged for heatmaps and tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from mvbounds.runs import Result
from mvbounds.theory import Floats, PairCounts, Votes

MEASURES = {
    "correlation": "Error correlation",
    "tandem": "Tandem loss",
    "split": "Exactly one errs",
}
ORDERS = ("Clustering", "Family", "Index", "Loss", "Weight")

# A heatmap of 1,000² cells with hover figures is tens of megabytes, and finer than the screen.
_MOST_DRAWN = 250
_MOST_HALVED, _LEAST_PAIRS = 100, 10


@dataclass(frozen=True, eq=False)
class PairView:
    """Voters × voters figures, which are NaN where a pair's rows leave them undefined."""

    names: NDArray[np.object_]
    measures: dict[str, Floats]
    shared: NDArray[np.int64]
    # The share of each measure's variance over pairs that sampling explains, or NaN if unknown.
    chance: dict[str, float]

    @classmethod
    def of(cls, votes: Votes) -> "PairView":
        errors = votes.statistics.errors
        names = np.array(votes.names, dtype=object)
        return cls(names, _measures(errors), errors.shared, _chance(votes))

    def is_mostly_chance(self, measure: str) -> bool:
        return self.chance[measure] > 0.5

    def can_be_ranked(self) -> bool:
        """Whether the order of the pairs' correlations is known to be more than chance."""
        return self.chance["correlation"] <= 0.5

    def drawn(self, order: NDArray[np.intp] | None = None) -> "PairView":
        """The voters in this order, thinned evenly if they are too many to draw."""
        order = np.arange(len(self.names)) if order is None else order
        order = order[
            np.linspace(0, len(order) - 1, min(len(order), _MOST_DRAWN)).round().astype(int)
        ]
        grid = np.ix_(order, order)
        measures = {name: values[grid] for name, values in self.measures.items()}
        return PairView(self.names[order], measures, self.shared[grid], self.chance)

    def off_diagonal(self, measure: str) -> Floats:
        """The defined values of the distinct pairs."""
        values = self.measures[measure][np.triu_indices(len(self.names), 1)]
        return values[~np.isnan(values)]

    def to_frame(self, pairs: tuple[NDArray[np.intp], ...] | None = None) -> pd.DataFrame:
        """One row per pair: every distinct pair, unless some are named."""
        pairs = pairs or np.triu_indices(len(self.names), 1)
        figures = {name: values[pairs] for name, values in self.measures.items()}
        names = {"first": self.names[pairs[0]], "second": self.names[pairs[1]]}
        return pd.DataFrame(names | figures | {"shared_rows": self.shared[pairs]})

    def extremes(self, count: int = 5) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The most and the least alike pairs, by error correlation."""
        first, second = np.nonzero(np.triu(~np.isnan(self.measures["correlation"]), 1))
        ranked = np.argsort(self.measures["correlation"][first, second])
        count = min(count, len(ranked) // 2)
        most, least = ranked[::-1][:count], ranked[:count]
        return self.to_frame((first[most], second[most])), self.to_frame(
            (first[least], second[least])
        )


def _measures(errors: PairCounts) -> dict[str, Floats]:
    unknown = np.where(errors.shared > 0, 0, np.nan)
    return {
        "correlation": errors.correlation(),
        "tandem": errors.tandem + unknown,
        "split": errors.split + unknown,
    }


def _chance(votes: Votes) -> dict[str, float]:
    """Measure each pair on two random halves of the rows.

    The halves differ by sampling alone, and a quarter of that variance is the whole table's.
    """
    rng = np.random.default_rng(0)
    codes = votes.codes[:, rng.permutation(votes.n_voters)[:_MOST_HALVED]]
    half = rng.random(votes.n_rows) < 0.5
    a, b = (PairCounts.of(codes[rows], votes.label_codes[rows]) for rows in (half, ~half))
    first, second, whole = map(_measures, (a, b, a + b))
    shares, pairs = {}, np.triu_indices(codes.shape[1], 1)
    for name in MEASURES:
        gap = (first[name] - second[name])[pairs]
        known = ~np.isnan(gap)
        spread = whole[name][pairs][known].var() if known.sum() >= _LEAST_PAIRS else 0
        shares[name] = min(1.0, gap[known].var() / 4 / spread) if spread > 1e-20 else np.nan
    return shares


def voter_order(result: Result, view: PairView, order: str, weighting: str) -> NDArray[np.intp]:
    """The voters' positions, in one of `ORDERS`."""
    if order == "Clustering" and len(view.names) > 2:
        distance = 1 - np.nan_to_num(view.measures["correlation"])
        return leaves_list(linkage(squareform(distance, checks=False), "average"))
    if order == "Family":  # a name without its number
        return np.argsort([name.rstrip("0123456789 _-#") for name in view.names], kind="stable")
    if order == "Loss":
        return np.argsort(result.votes.statistics.errors.loss, kind="stable")
    if order == "Weight":
        return np.argsort(-result.weighted(weighting).weights, kind="stable")
    return np.arange(len(view.names))


def error_table(votes: Votes, first: int, second: int) -> pd.DataFrame:
    """The pair's shared rows, by who is right and who is wrong."""
    errors = votes.statistics.errors
    both, rows = errors.both[first, second], errors.shared[first, second]
    only_first, only_second = errors.first[first, second] - both, errors.first[second, first] - both
    return pd.DataFrame(
        [[rows - both - only_first - only_second, only_second], [only_first, both]],
        index=["First is right", "First is wrong"],
        columns=["Second is right", "Second is wrong"],
    )
