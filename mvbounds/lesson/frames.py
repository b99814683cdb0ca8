"""The numbers behind the lesson's pictures."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets.catalog import load_dataset
from mvbounds.lesson.oracle import WrongWeight, c_bound
from mvbounds.progress import Progress, part_of
from mvbounds.runs.one_run import run
from mvbounds.runs.result import Result
from mvbounds.runs.sweeps import weights_row
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.first_order import gibbs_weights
from mvbounds.theory.bounds.kl import best_lambda, complexity, lambda_bound
from mvbounds.theory.bounds.objectives import Problem
from mvbounds.theory.votes.decision_rule import hard_vote
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS

TRAINING_ROWS = (100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 1_000_000)
FO_OPTIMUM = 70  # its place on a path from 0, the prior, to 100, the best voter alone

Window = tuple[tuple[float, float], tuple[float, float]]  # the map's ranges of g and t

_MOST_BARS = 40
_MAP_POINTS = 100
_STRIP_ROWS = 50


def histogram_frame(wrong: WrongWeight) -> pd.DataFrame:
    """The distribution of W, in bins that never straddle ½ if it has too many values to draw."""
    frame = pd.DataFrame({"w": wrong.values, "chance": wrong.chances})
    if len(frame) <= _MOST_BARS + 12:
        return frame
    bins = np.minimum(np.floor(frame["w"] * _MOST_BARS + 1e-9), _MOST_BARS - 1)
    return frame.assign(w=(bins + 0.5) / _MOST_BARS).groupby("w", as_index=False).sum()


def curves_frame(shift: float) -> pd.DataFrame:
    """The line and the two parabolas that lie above the step at ½."""
    w = np.linspace(0, 1, 201)
    return pd.DataFrame(
        {"w": w, "fo": 2 * w, "tnd": 4 * w**2, "c2": ((w - shift) / (0.5 - shift)) ** 2}
    )


def winner_frame(window: Window = ((0, 0.5), (0, 0.3))) -> pd.DataFrame:
    """The oracle bounds on a grid. They are NaN where g² ≤ t ≤ g fails, as no voters can."""
    steps = (np.arange(_MAP_POINTS) + 0.5) / _MAP_POINTS
    axes = (low + steps * (high - low) for low, high in window)
    g, t = (values.ravel() for values in np.meshgrid(*axes))
    frame = pd.DataFrame({"fo": 2 * g, "tnd": 4 * t, "c2": c_bound(g, t)}).clip(upper=1)
    frame["gain"] = np.minimum(frame["fo"], frame["tnd"]) - frame["c2"]
    frame[(t > g) | (t < g**2)] = np.nan
    return frame.assign(gibbs=g, tandem=t)


def weightings_frame(result: Result, weightings: Iterable[str]) -> pd.DataFrame:
    """Each weighting's place on the map, and the chance that two draws pick the same voter."""
    moments = {weighting: result.weighted(weighting).moments for weighting in weightings}
    rows = {w: (m.gibbs, m.tandem, m.weights @ m.weights) for w, m in moments.items()}
    columns = ["gibbs", "tandem", "same_voter"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("weighting")


def map_window(points: pd.DataFrame, *, close: bool) -> Window:
    """A part of the map that has room for these points: close around them, or from zero."""
    g, t = points["gibbs"], points["tandem"]
    room = max(0.3 * (g.max() - g.min()), 0.02 * g.max(), 1e-4)
    least_g = max(g.min() - room, 0) if close else 0
    most_g = g.max() + room if close else max(1.1 * g.max(), 0.5)
    most_t = max(t.max() + 0.2 * (t.max() - least_g**2), 0.6 * most_g)
    return (least_g, min(most_g, 1)), (least_g**2, min(most_t, 1))


def voters_in_play(result: Result) -> NDArray[np.intp]:
    """The voters to whom the prior gives a share."""
    return np.flatnonzero(result.weighted("uniform").weights)


def voters_with_half(weights: Floats) -> int:
    """The fewest voters that hold half of the weight between them."""
    return int(np.searchsorted(np.cumsum(np.sort(weights)[::-1]), 0.5 - 1e-9)) + 1


def scored_frame(result: Result) -> pd.DataFrame:
    """Which of the first rows score the first two voters, or the only one."""
    scored = result.votes.mask[:_STRIP_ROWS, voters_in_play(result)[:2]]
    return pd.DataFrame(scored).rename(columns=lambda voter: f"out_of_bag_{voter + 1}")


def with_training_rows(result: Result, rows: int, kl: float) -> Evidence:
    """The losses at uniform weights, as if the same shares of this many rows had scored them."""
    measured, growth = result.weighted("uniform").moments, rows / result.training_rows
    n, m = (max(1, round(count * growth)) for count in (measured.rows, measured.pair_rows))
    return replace(measured, kl=kl, rows=n, pair_rows=m)


def price_frame(result: Result, kl: float, delta: float) -> pd.DataFrame:
    """FO and TND beside their oracle forms, indexed by the number of training rows."""
    sizes = sorted({*np.geomspace(100, 1e6, 49).round().astype(int).tolist(), *TRAINING_ROWS})
    moments = [with_training_rows(result, rows, kl) for rows in sizes]
    return pd.DataFrame(
        {
            "n": [m.rows for m in moments],
            "m": [m.pair_rows for m in moments],
            **{i: [BOUNDS[i].evaluate(m, delta).value for m in moments] for i in ("fo", "tnd")},
            "oracle_fo": min(2 * moments[0].gibbs, 1),
            "oracle_tnd": min(4 * moments[0].tandem, 1),
        },
        pd.Index(sizes, name="rows"),
    )


def lambda_frame(moments: Evidence, delta: float) -> pd.DataFrame:
    """The λ form of FO, on a grid that includes its minimum, beside the kl form."""
    budget = complexity(moments.kl, moments.rows, delta)
    best = best_lambda(moments.gibbs, budget)
    grid = sorted({best, *np.geomspace(1e-3, 1.9, 200)})
    values = [2 * lambda_bound(moments.gibbs, budget, lam) for lam in grid]
    kl_form = BOUNDS["fo"].evaluate(moments, delta).value
    return pd.DataFrame({"lambda": grid, "lambda_form": values, "kl_form": kl_form})


def path_start(result: Result) -> str:
    """The weighting from which the search for weights sets out."""
    return "uniform" if result.prior is None else "prior"


def path_weights(result: Result, position: float) -> Floats:
    """Up to the FO optimum, λ grows from 0 to λ*. Past it, the best voter takes over."""
    start, optimum = result.weighted(path_start(result)).weights, result.weighted("fo")
    if position < FO_OPTIMUM and optimum.search and not np.allclose(start, optimum.weights):
        voters, weights = voters_in_play(result), np.zeros_like(start)
        problem = Problem(result.votes.statistics.take(voters), result.delta, start[voters])
        weights[voters] = gibbs_weights(problem, optimum.search.lam * (position / FO_OPTIMUM) ** 2)
        return weights
    share = max(0.0, (position - FO_OPTIMUM) / (100 - FO_OPTIMUM))
    return (1 - share) * optimum.weights + share * result.weighted("best").weights


def path_frame(result: Result, progress: Progress) -> pd.DataFrame:
    """FO, TND and test error along the path, indexed by position."""
    rows = {}
    for position in range(0, 101, 5):
        weights = path_weights(result, position)
        row = weights_row(result, weights, ("fo", "tnd"))
        rows[position] = {**row, "voters_with_half": voters_with_half(weights)}
        progress(position / 100)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("position")


@dataclass(frozen=True, eq=False)
class Regions:
    """A forest on a set in the plane: its rows, and each weighting's class on a grid."""

    result: Result
    examples: pd.DataFrame
    grid: pd.DataFrame


def decision_regions(progress: Progress) -> Regions:
    data = load_dataset("moons", rows=4000, noise=0.1)
    result = run(data, progress=part_of(progress, 0, 0.5))
    x1, x2 = np.meshgrid(np.linspace(-1.6, 2.6, 130), np.linspace(-1.1, 1.6, 90))
    grid = pd.DataFrame({"x1": x1.ravel(), "x2": x2.ravel()})
    model = result.certified().passing_model(-1, part_of(progress, 0.5, 1))
    codes = model.ballots(data.encoder.transform(grid)).codes
    classes = {w: hard_vote(codes, result.weighted(w).weights, 2) for w in MAIN_WEIGHTINGS}
    return Regions(result, data.X.assign(label=data.y).head(250), grid.assign(**classes))
