"""`sweep`: from a data set to its bounds against one setting, in one call."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mvbounds import text
from mvbounds.checks.finding import announce
from mvbounds.exceptions import InputError, check_whole, choose, own_errors
from mvbounds.progress import Progress
from mvbounds.runs.one_run import DataLike, run, run_checked
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.runs.sweeps import SWEEPS, sweep_frame
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.weights.weightings import weightings_with

_RUN_NAMES = {
    "n_voters": "size",
    "bag_fraction": "bags",
    "max_depth": "depth",
    "labelled_share": "labelled",
}


@own_errors
def sweep(
    data: DataLike | Result,
    vary: str,
    values: Sequence[float] | None = None,
    *,
    weighting: str | BoundRule = "tnd",
    repeats: int = 1,
    n_voters: int = 100,
    kind: Any = "forest",
    validation_share: float = 0.0,
    groups: Any = None,
    delta: float = 0.05,
    seed: int = 0,
    bounds: Iterable[BoundRule] = (),
    n_jobs: int | None = -1,
) -> pd.DataFrame:
    """Tabulate the bounds and the test error as one setting moves.

    Parameters
    ----------
    data : str, path, Dataset, (X, y) or Result
        What `run` takes. For any further settings pass a result, whose own then hold: it takes
        none here but further `bounds`.
    vary : {"size", "rows", "bags", "depth", "delta", "labelled"}
        The number of voters, the share of training rows used, the bag fraction, the trees' depth,
        δ, or the share of training rows that keep their labels. The names that `run` has for
        them work too: "n_voters", "bag_fraction", "max_depth" and "labelled_share".
    values : sequence of float, optional
        The values to try. By default, those of the Sweeps page.
    weighting : str or BoundRule, default "tnd"
        A weighting's id, or your own bound. The weights are optimised anew at each point.
    repeats : int, default 1
        Repeat r trains on another split, with the seed `seed` + r.
    n_voters, kind, validation_share, groups, delta, seed, bounds, n_jobs
        As in `run`.

    Returns
    -------
    DataFrame
        One row per `repeat` and `value`, which for "rows" is their count. `plot_sweep` draws it.

    Examples
    --------
    >>> mvbounds.sweep("moons", "size", [1, 3, 9])["value"].tolist()
    [1, 3, 9]
    """
    vary = choose({name: name for name in SWEEPS} | _RUN_NAMES, vary, "sweep")
    varied, repeats = SWEEPS[vary], check_whole(repeats, "The number of repeats", 1)
    settings = (n_voters, kind, validation_share, delta, seed)
    if isinstance(data, Result) and (groups is not None or settings != (100, "forest", 0, 0.05, 0)):
        raise InputError(
            "A result keeps its own n_voters, kind, validation_share, groups, delta and seed. "
            "Give them to run."
        )
    own = checked_bounds([*(data.own if isinstance(data, Result) else ()), *checked_bounds(bounds)])
    if isinstance(weighting, BoundRule):
        own, weighting = checked_bounds([*own, weighting]), weighting.id
    choose(weightings_with(own), weighting, "weighting")
    if values is not None:
        if np.ndim(values) != 1 or not len(values):
            raise InputError("values must be a list of numbers.")
        for value in values:
            varied.check(value, kind)
        varied = dataclasses.replace(varied, values=lambda _: list(values))
        if vary == "size":
            n_voters = int(max(values))
    base = data
    if not isinstance(base, Result):
        more = {
            "groups": groups,
            "kind": kind,
            "validation_share": validation_share,
        }
        base = run(base, n_voters, delta=delta, seed=seed, n_jobs=n_jobs, **more)
    elif vary == "size" and values is not None and n_voters > base.votes.n_voters:
        raise InputError(f"The result has only {text.counted(base.votes.n_voters, 'voter')}.")
    if own != base.own:
        base = dataclasses.replace(base, own=own)
    if base.data is None and (varied.retrains or repeats > 1):
        raise InputError("This sweep trains again, and a result of votes has no table to train on.")

    said = {finding.kind for finding in base.findings}

    def retrained(progress: Progress, settings: Settings) -> Result:
        assert base.data
        found = run_checked(base.data, settings, base.delta, False, None, n_jobs, progress)
        announce(finding for finding in found.findings if finding.kind not in said)
        said.update(finding.kind for finding in found.findings)
        return found

    shown = [*base.usual_bounds, *(["dis"] if vary == "labelled" else [])]
    return sweep_frame(varied, base, retrained, weighting, shown, repeats).assign(vary=vary)
