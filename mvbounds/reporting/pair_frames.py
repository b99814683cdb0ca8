"""Pairs of voters, arranged for heatmaps and tables."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from mvbounds.reporting.pair_chance import Chance
from mvbounds.runs.result import Result
from mvbounds.text import percent, shortened
from mvbounds.theory.votes.pairs import Counts, Floats, PairCounts
from mvbounds.theory.votes.same_wrong import count_same_wrong
from mvbounds.theory.votes.table import Votes

MEASURES = {
    "correlation": "Error correlation",
    "tandem": "Tandem loss",
    "split": "Exactly one errs",
    "same_wrong": "Same wrong class",
}
ORDERS = ("Clustering", "Family", "Index", "Loss", "Weight")

# A heatmap of 1,000² cells with hover figures is tens of megabytes, and finer than the screen.
_MOST_DRAWN = 250
_MOST_TESTED, _BLOCKS = 100, 40
_MOST_RANKED = 5  # pairs at each end


@dataclass(frozen=True, eq=False)
class PairView:
    """Voters × voters figures, which are NaN where a pair's rows leave them undefined."""

    names: NDArray[np.object_]
    measures: dict[str, Floats]
    shared: NDArray[np.int64]
    chance: dict[str, Chance]

    @classmethod
    def of(cls, votes: Votes, tested: Collection[str] = tuple(MEASURES)) -> "PairView":
        """Only the `tested` measures are set against chance, which is most of the work."""
        errors = votes.statistics.errors
        names = np.array(list(map(shortened, votes.names)), dtype=object)
        return cls(
            names,
            _measures(errors, votes.statistics.same_wrong_counts),
            errors.shared,
            _chance(votes, tested),
        )

    @property
    def n_pairs(self) -> int:
        return len(self.names) * (len(self.names) - 1) // 2

    def is_mostly_blank(self, measure: str) -> bool:
        """Whether fewer than half of the pairs have a value, or none has."""
        return len(self.off_diagonal(measure)) < max(1, self.n_pairs / 2)

    def is_mostly_chance(self, measure: str) -> bool:
        """Whether the spread was tested, and may well be mostly chance."""
        return self.chance[measure].is_known and not self.chance[measure].is_ruled_out

    def can_be_ranked(self) -> bool:
        """Whether the order of the pairs' correlations is known to be more than chance."""
        return self.chance["correlation"].is_ruled_out

    def drawn(self, order: NDArray[np.intp] | None = None, most: int = _MOST_DRAWN) -> "PairView":
        """The voters in this order, thinned evenly if they are too many to draw."""
        order = np.arange(len(self.names)) if order is None else order
        order = order[np.linspace(0, len(order) - 1, min(len(order), most)).round().astype(int)]
        grid = np.ix_(order, order)
        measures = {name: values[grid] for name, values in self.measures.items()}
        return PairView(self.names[order], measures, self.shared[grid], self.chance)

    def clustered(self, most: int = _MOST_DRAWN) -> "PairView":
        """`drawn`, with like voters side by side."""
        return self.drawn(_by_clustering(self), most)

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

    def extremes(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The most and the least alike pairs, by error correlation."""
        first, second = np.nonzero(np.triu(~np.isnan(self.measures["correlation"]), 1))
        ranked = np.argsort(self.measures["correlation"][first, second])
        count = min(_MOST_RANKED, len(ranked) // 2)
        ends = ranked[::-1][:count], ranked[:count]
        most, least = (self.to_frame((first[end], second[end])) for end in ends)
        return most, least


def _measures(errors: PairCounts, same_wrong: Counts) -> dict[str, Floats]:
    unknown = np.where(errors.shared > 0, 0, np.nan)
    return {
        "correlation": errors.correlation(),
        "tandem": errors.tandem + unknown,
        "split": errors.split + unknown,
        "same_wrong": same_wrong / np.maximum(errors.shared, 1) + unknown,
    }


def _chance(votes: Votes, tested: Collection[str]) -> dict[str, Chance]:
    """Measure each pair again with each of some random blocks of rows left out."""
    if votes.n_rows < _BLOCKS:
        return dict.fromkeys(tested, Chance())
    rng = np.random.default_rng(0)
    codes = votes.codes[:, rng.permutation(votes.n_voters)[:_MOST_TESTED]]
    parts = [
        (codes[rows], votes.label_codes[rows])
        for rows in np.array_split(rng.permutation(votes.n_rows), _BLOCKS)
    ]
    blocks = [PairCounts.of(*part) for part in parts]
    is_counted = len(votes.classes) > 2 and "same_wrong" in tested
    same = [count_same_wrong(*part) for part in parts] if is_counted else [b.both for b in blocks]
    total, all_same = sum(blocks[1:], blocks[0]), np.sum(same, axis=0)
    left_out = [
        _measures(
            PairCounts(total.shared - b.shared, total.both - b.both, total.first - b.first),
            all_same - own,
        )
        for b, own in zip(blocks, same, strict=True)
    ]
    pairs = np.triu_indices(codes.shape[1], 1)
    return {
        name: Chance.of(values[pairs], np.array([rest[name][pairs] for rest in left_out]))
        for name, values in _measures(total, all_same).items()
        if name in tested
    }


def voter_order(result: Result, view: PairView, order: str, weighting: str) -> NDArray[np.intp]:
    """The voters' positions, in one of `ORDERS`."""
    if order == "Clustering":
        return _by_clustering(view)
    if order == "Family":  # a name without its number
        return np.argsort([name.rstrip("0123456789 _-#") for name in view.names], kind="stable")
    if order == "Loss":
        return np.argsort(result.votes.statistics.errors.loss, kind="stable")
    if order == "Weight":
        return np.argsort(-result.weighted(weighting).weights, kind="stable")
    return np.arange(len(view.names))


def _by_clustering(view: PairView) -> NDArray[np.intp]:
    if len(view.names) <= 2:
        return np.arange(len(view.names))
    distance = 1 - np.nan_to_num(view.measures["correlation"])
    return leaves_list(linkage(squareform(distance, checks=False), "average"))


def pairs_table(pairs: pd.DataFrame) -> pd.DataFrame:
    """Rows of `PairView.to_frame` as text."""
    return pd.DataFrame(
        {
            "Pair": [f"{a} and {b}" for a, b in zip(pairs["first"], pairs["second"], strict=True)],
            "Correlation": pairs["correlation"].map("{:.3f}".format),
            "Both err": pairs["tandem"].map(percent),
            "Rows": pairs["shared_rows"].map("{:,}".format),
        }
    )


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
