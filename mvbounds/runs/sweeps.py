"""The table of sweeps: bounds and test error as one setting moves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.certificates.certify import certify_quietly
from mvbounds.exceptions import InputError, check_delta, check_share
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings, sizes_up_to
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes

Obtain = Callable[[Settings], Result]
Point = tuple[float, Result]  # where it stands on the axis, and its run

_SHARES = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
_BAG_FRACTIONS = (0.1, 0.25, 0.5, 0.75, 1.0)
_DEPTHS = (1, 2, 4, 8, 16, 32)
_DELTAS = (1e-6, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5)


def weights_row(result: Result, weights: Floats, bounds: Sequence[str]) -> dict[str, float]:
    """The test error, the bounds and the KL of any weights."""
    certificate = certify_quietly(result.votes, weights, result.delta, result.prior)
    test = result.test_votes
    values = {i: result.formulas[i].value(certificate.moments, result.delta) for i in bounds}
    return {
        "test_error": test.mistakes(certificate.weights).mean() if test else np.nan,
        **{i: value for i, value in values.items() if value is not None},
        "kl": certificate.moments.kl,
        "effective_voters": certificate.effective_voters,
    }


@dataclass(frozen=True)
class Sweep:
    """A row of the table."""

    label: str
    axis: str
    setting: str  # the argument of `run` that it moves
    values: Callable[[Result], Sequence[Any]]
    point: Callable[[Result, Any, Obtain], Point]
    ensembles: float = 1  # about how many full ensembles' work one repeat takes
    log_axis: bool = True

    def check(self, value: Any, kind: Any) -> None:
        """Refuse a value that no run of this kind of voter takes."""
        if self.setting == "delta":
            check_delta(value)
        elif self.setting == "labelled_share":  # which the sweep of rows moves too
            check_share(value, "Each share of the training rows", one=True)
        else:
            Settings(kind=kind, **{self.setting: value})

    @property
    def retrains(self) -> bool:
        return self.ensembles > 1


def _sizes(base: Result) -> list[int]:
    """Voters that the prior removes make no ensemble on their own."""
    sizes = sizes_up_to(base.votes.n_voters)
    return [size for size in sizes if base.prior is None or base.prior[:size].any()]


def _bag_fractions(base: Result) -> list[float]:
    return [f for f in _BAG_FRACTIONS if _settings(base).replace or f < 1]


def _at_size(base: Result, size: int, obtain: Obtain) -> Point:
    if base.prior is not None and not base.prior[:size].any():
        raise InputError(f"The prior removes every voter up to number {size:,}. Use larger sizes.")
    return size, base.head(size)


def _at_delta(base: Result, delta: float, obtain: Obtain) -> Point:
    return delta, replace(base, delta=delta)


def _retrained(setting: str, base: Result, value: Any, obtain: Obtain) -> Point:
    return value, obtain(replace(_settings(base), **{setting: value}))


def _at_rows(base: Result, share: float, obtain: Obtain) -> Point:
    """The same voters as at this labelled share, but the other rows are gone altogether."""
    _, result = _retrained("labelled_share", base, share, obtain)
    votes = result.votes
    if len(votes.unlabelled_codes):
        votes = Votes.from_codes(
            votes.codes, votes.label_codes, votes.classes, votes.names, scope=votes.scope
        )
    return result.training_rows, replace(result, record=VoteRecord(votes, result.test_votes))


SWEEPS = {
    "size": Sweep("Ensemble size", "Voters", "n_voters", _sizes, _at_size),
    "rows": Sweep(
        "Training rows",
        "Training rows",
        "labelled_share",
        lambda _: _SHARES,
        _at_rows,
        sum(_SHARES),
    ),
    "bags": Sweep(
        "Bag fraction",
        "Bag fraction",
        "bag_fraction",
        _bag_fractions,
        partial(_retrained, "bag_fraction"),
        sum(_BAG_FRACTIONS),
        log_axis=False,
    ),
    "depth": Sweep(
        "Tree depth",
        "Greatest tree depth",
        "max_depth",
        lambda _: _DEPTHS,
        partial(_retrained, "max_depth"),
        len(_DEPTHS) / 2,
    ),
    "delta": Sweep("δ", "δ, the chance that a bound fails", "delta", lambda _: _DELTAS, _at_delta),
    "labelled": Sweep(
        "Labelled share",
        "Share of training rows with a label",
        "labelled_share",
        lambda _: _SHARES,
        partial(_retrained, "labelled_share"),
        sum(_SHARES),
    ),
}


def sweep_frame(
    sweep: Sweep,
    base: Result,
    run: Callable[[Progress, Settings], Result],
    weighting: str,
    bounds: Sequence[str],
    repeats: int,
    progress: Progress = ignore_progress,
    watch: Callable[[pd.DataFrame], None] | None = None,
) -> pd.DataFrame:
    """One row per repeat and value. Repeat r is the run whose seed is r more than the base's.

    `run` gives the result for any settings. A cache behind it lets sweeps share their ensembles.
    After each point, `watch` gets the rows so far.
    """
    values, rows = sweep.values(base), []
    steps = repeats * (len(values) + 1)
    stretches = (part_of(progress, step / steps, (step + 1) / steps) for step in range(steps))
    for repeat in range(repeats):
        start, stretch = base, next(stretches)
        if repeat:
            start = run(stretch, replace(_settings(base), seed=_settings(base).seed + repeat))
            start = replace(start, prior=base.prior, own=base.own)
        for value, stretch in zip(values, stretches, strict=False):
            position, result = sweep.point(start, value, partial(run, stretch))
            if (
                base.prior is not None or base.own
            ) and result.votes.n_voters == base.votes.n_voters:
                result = replace(result, prior=base.prior, own=base.own)
            figures = weights_row(result, result.certificate(weighting).weights, bounds)
            rows.append({"repeat": repeat, "value": position, **figures})
            frame = pd.DataFrame(rows)
            frame.attrs["own"] = base.own_looks
            if watch:
                watch(frame)
            stretch(1)
    return frame


def _settings(result: Result) -> Settings:
    assert result.settings, "a votes table cannot be retrained"
    return result.settings
