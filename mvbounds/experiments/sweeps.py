"""The table of sweeps: bounds and test error as one setting moves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from mvbounds.experiments.frames import sizes_up_to, weights_row
from mvbounds.experiments.result import Result
from mvbounds.experiments.settings import Settings
from mvbounds.experiments.training import Ensemble
from mvbounds.theory.votes import Votes

# Gives the result for any settings. A cache behind it lets sweeps share their ensembles.
Obtain = Callable[[Settings], Result]
Points = Iterator[tuple[float, Result]]

_SHARES = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_BAG_FRACTIONS = (0.1, 0.25, 0.5, 0.75, 1.0)
_DEPTHS = (1, 2, 4, 8, 16, 32)
_DELTAS = (1e-6, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5)


@dataclass(frozen=True)
class Sweep:
    """A row of the table."""

    label: str
    axis: str
    points: Callable[[Result, Obtain], Points]
    ensembles: float = 1  # about how many full ensembles' work one repeat takes
    log_axis: bool = True

    @property
    def retrains(self) -> bool:
        return self.ensembles > 1


def _size(base: Result, obtain: Obtain) -> Points:
    return ((size, base.head(size)) for size in sizes_up_to(base.votes.n_voters))


def _delta(base: Result, obtain: Obtain) -> Points:
    return ((delta, replace(base, delta=delta)) for delta in _DELTAS)


def _labelled(base: Result, obtain: Obtain) -> Points:
    return ((s, obtain(replace(_settings(base), labelled_share=s))) for s in _SHARES)


def _rows(base: Result, obtain: Obtain) -> Points:
    """The same voters as `_labelled`, but the other rows are gone and not just unlabelled."""
    for _, result in _labelled(base, obtain):
        votes = result.votes
        if len(votes.unlabelled_codes):
            votes = Votes.from_codes(votes.codes, votes.label_codes, votes.classes, votes.names)
        yield votes.n_rows, replace(result, ensemble=Ensemble(votes, result.test_votes))


def _bags(base: Result, obtain: Obtain) -> Points:
    settings = _settings(base)
    fractions = [f for f in _BAG_FRACTIONS if settings.replace or f < 1]
    return ((f, obtain(replace(settings, bag_fraction=f))) for f in fractions)


def _depth(base: Result, obtain: Obtain) -> Points:
    return ((depth, obtain(replace(_settings(base), max_depth=depth))) for depth in _DEPTHS)


SWEEPS = {
    "size": Sweep("Ensemble size", "Voters", _size),
    "rows": Sweep("Training rows", "Training rows", _rows, sum(_SHARES)),
    "bags": Sweep("Bag fraction", "Bag fraction", _bags, sum(_BAG_FRACTIONS), log_axis=False),
    "depth": Sweep("Tree depth", "Greatest tree depth", _depth, len(_DEPTHS) / 2),
    "delta": Sweep("δ", "δ, the chance that a bound fails", _delta),
    "labelled": Sweep(
        "Labelled share", "Share of training rows with a label", _labelled, sum(_SHARES)
    ),
}


def sweep_frame(
    sweep: Sweep, base: Result, obtain: Obtain, weighting: str, bounds: Sequence[str], repeats: int
) -> pd.DataFrame:
    """One row per repeat and value. Repeat r is the run whose seed is r more than the base's."""
    rows = []
    for repeat in range(repeats):
        start = base
        if repeat:
            start = obtain(replace(_settings(base), seed=_settings(base).seed + repeat))
        for value, result in sweep.points(start, obtain):
            figures = weights_row(result, result.certificate(weighting).weights, bounds)
            rows.append({"repeat": repeat, "value": value, **figures})
    return pd.DataFrame(rows)


def _settings(result: Result) -> Settings:
    assert result.settings, "a votes table cannot be retrained"
    return result.settings
