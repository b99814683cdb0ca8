"""The numbers behind the lesson's pictures."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets import load_dataset
from mvbounds.ensembles import Bagging, voter_stream
from mvbounds.lesson.oracle import WrongWeight, c_bound
from mvbounds.progress import Progress, part_of
from mvbounds.runs import Result, run, votes_on, weights_row
from mvbounds.theory import (
    BOUNDS,
    MAIN_WEIGHTINGS,
    Evidence,
    Floats,
    Problem,
    best_lambda,
    complexity,
    gibbs_weights,
    hard_vote,
    lambda_bound,
)

OUT_OF_BAG = math.exp(-1)  # (1 − 1/N)ᴺ for large N
TRAINING_ROWS = (100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 1_000_000)
FO_OPTIMUM = 70  # its place on a path from 0, uniform weights, to 100, the best voter alone

_MOST_BARS = 40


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


def winner_frame(points: int = 150) -> pd.DataFrame:
    """The oracle bounds on a grid. They are NaN where g² ≤ t ≤ g fails, as no voters can."""
    steps = (np.arange(points) + 0.5) / points
    g, t = (values.ravel() for values in np.meshgrid(steps * 0.5, steps * 0.3))
    frame = pd.DataFrame({"fo": 2 * g, "tnd": 4 * t, "c2": c_bound(g, t)})
    frame["gain"] = np.minimum(frame["fo"], frame["tnd"]) - frame["c2"]
    frame[(t > g) | (t < g**2)] = np.nan
    return frame.assign(gibbs=g, tandem=t)


def two_bags(rows: int) -> NDArray[np.bool_]:
    """Two voters × rows: True where the row is out-of-bag."""
    return np.array([Bagging().draw(voter_stream(0, voter), rows) == 0 for voter in range(2)])


def bags_frame(out_of_bag: NDArray[np.bool_]) -> pd.DataFrame:
    return pd.DataFrame(out_of_bag.T, columns=["out_of_bag_1", "out_of_bag_2"])


def with_training_rows(moments: Evidence, rows: float, kl: float) -> Evidence:
    """The same losses, as if measured out-of-bag on this many training rows."""
    scored, shared = round(rows * OUT_OF_BAG), round(rows * OUT_OF_BAG**2)
    return replace(moments, kl=kl, rows=scored, pair_rows=shared)


def price_frame(moments: Evidence, kl: float, delta: float) -> pd.DataFrame:
    """FO and TND against the number of training rows, beside their oracle forms."""
    sizes = sorted({*np.geomspace(100, 1e6, 49).round().astype(int).tolist(), *TRAINING_ROWS})
    oracle = {"fo": 2 * moments.gibbs, "tnd": 4 * moments.tandem}
    return pd.DataFrame(
        {
            "rows": rows,
            **{
                i: BOUNDS[i].evaluate(with_training_rows(moments, rows, kl), delta).value
                for i in oracle
            },
            **{f"oracle_{i}": min(value, 1.0) for i, value in oracle.items()},
        }
        for rows in sizes
    )


def lambda_frame(moments: Evidence, delta: float) -> pd.DataFrame:
    """The λ form of FO, on a grid that includes its minimum, beside the kl form."""
    budget = complexity(moments.kl, moments.rows, delta)
    best = best_lambda(moments.gibbs, budget)
    grid = sorted({best, *np.geomspace(1e-3, 1.9, 200)})
    values = [2 * lambda_bound(moments.gibbs, budget, lam) for lam in grid]
    kl_form = BOUNDS["fo"].evaluate(moments, delta).value
    return pd.DataFrame({"lambda": grid, "lambda_form": values, "kl_form": kl_form})


def path_weights(result: Result, position: float) -> Floats:
    """Up to the FO optimum, λ grows from 0 to λ*. Past it, the best voter takes over."""
    optimum = result.weighted("fo")
    if position < FO_OPTIMUM and optimum.search:
        lam = optimum.search.lam * (position / FO_OPTIMUM) ** 2
        return gibbs_weights(Problem(result.votes.statistics, result.delta), lam)
    share = max(0.0, (position - FO_OPTIMUM) / (100 - FO_OPTIMUM))
    return (1 - share) * optimum.weights + share * result.weighted("best").weights


def path_frame(result: Result, progress: Progress) -> pd.DataFrame:
    """FO, TND and test error along the path, indexed by position."""
    rows = {}
    for position in range(0, 101, 5):
        rows[position] = weights_row(result, path_weights(result, position), ("fo", "tnd"))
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
    assert result.settings
    codes = votes_on(grid, data, result.settings, -1, part_of(progress, 0.5, 1))
    classes = {w: hard_vote(codes, result.weighted(w).weights, 2) for w in MAIN_WEIGHTINGS}
    return Regions(result, data.X.assign(label=data.y).head(250), grid.assign(**classes))
