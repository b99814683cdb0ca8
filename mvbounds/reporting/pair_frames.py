"""Pairs of voters, arranged for heatmaps and tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from mvbounds.runs import Result
from mvbounds.theory import Floats, Votes

MEASURES = {
    "correlation": "Error correlation",
    "tandem": "Tandem loss",
    "split": "Exactly one errs",
}
ORDERS = ("Clustering", "Family", "Index", "Loss", "Weight")

# A heatmap of 1,000² cells with hover figures is tens of megabytes, and finer than the screen.
_MOST_DRAWN = 250


@dataclass(frozen=True, eq=False)
class PairView:
    """Voters × voters figures, which are NaN where a pair's rows leave them undefined."""

    names: NDArray[np.object_]
    measures: dict[str, Floats]
    shared: NDArray[np.int64]

    @classmethod
    def of(cls, votes: Votes) -> "PairView":
        errors = votes.statistics.errors
        unknown = np.where(errors.shared > 0, 0, np.nan)
        measures = {
            "correlation": errors.correlation(),
            "tandem": errors.tandem + unknown,
            "split": errors.split + unknown,
        }
        return cls(np.array(votes.names, dtype=object), measures, errors.shared)

    def drawn(self, order: NDArray[np.intp]) -> "PairView":
        """The voters in this order, thinned evenly if they are too many to draw."""
        order = order[
            np.linspace(0, len(order) - 1, min(len(order), _MOST_DRAWN)).round().astype(int)
        ]
        grid = np.ix_(order, order)
        measures = {name: values[grid] for name, values in self.measures.items()}
        return PairView(self.names[order], measures, self.shared[grid])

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
        most, least = ranked[::-1][:count], ranked[:count]
        return self.to_frame((first[most], second[most])), self.to_frame(
            (first[least], second[least])
        )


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
