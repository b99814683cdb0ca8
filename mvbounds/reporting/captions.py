"""Findings about one run."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import bdtr

from mvbounds.reporting.names import name_in
from mvbounds.reporting.pair_frames import MEASURES, PairView
from mvbounds.runs import Result
from mvbounds.text import at_most, bound_words, counted, percent
from mvbounds.theory import Bound, HoldOut

_CLEAR = 0.01


def effect_of(result: Result, weighting: str) -> str:
    """A change counts only if the rows on which the two votes differ pass a sign test."""
    ours, uniform = result.holdout(weighting), result.holdout("uniform")
    if not ours or not uniform:
        return "There are no separate test rows, so the bounds cannot be set against a test error."
    label = result.all_weightings[weighting].label
    wrong, base = result.vote(weighting).test_mistakes, result.vote("uniform").test_mistakes
    lost, won = int((wrong & ~base).sum()), int((base & ~wrong).sum())
    if 2 * bdtr(min(lost, won), lost + won, 0.5) < _CLEAR:
        verb = "raise" if lost > won else "lower"
        return (
            f"{label} weights {verb} the test error from {percent(uniform.error)} to "
            f"{percent(ours.error)}."
        )
    return (
        f"{label} weights make no clear difference to the test error ({percent(ours.error)}, "
        f"against {percent(uniform.error)} for uniform weights)."
    )


def effects(result: Result) -> str:
    """What FO and TND weights do to the test error."""
    return " ".join(dict.fromkeys(effect_of(result, weighting) for weighting in ("fo", "tnd")))


def bounds(result: Result, frame: pd.DataFrame) -> str:
    informative = frame[frame["status"] == "ok"]
    if informative.empty:
        return "Every bound shown is vacuous: none of them guarantees anything here."
    best = informative.loc[informative["value"].idxmin()]
    return (
        f"The lowest bound is {name_in(frame, best['bound'])} at "
        f"{name_in(frame, best['weighting'])} weights, "
        f"{at_most(best['value'])}. {effects(result)}"
    )


def new_patients(fresh: HoldOut, bound: Bound, delta: float) -> str:
    """A guarantee is called broken, or kept, only if the whole interval is on one side of it."""
    assert bound.value is not None
    low, high = fresh.interval(delta)
    verdict = (
        "too close to call" if high > bound.value else "kept" if bound.value < 1 else "vacuous"
    )
    return (
        f"On {fresh.rows:,} freshly generated new patients, the vote errs on "
        f"{percent(fresh.error)} ({percent(low)} to {percent(high)}). The guarantee of "
        f"{at_most(bound.value)} is {'broken' if low > bound.value else verdict}."
    )


def parts(frame: pd.DataFrame, weighting: str) -> str:
    informative = frame[frame["value"] < 1]
    if informative.empty:
        return "Every bound reaches 100%, where its bar is cut off."
    row = informative.loc[informative["finite_data"].idxmax()]
    moved = informative["moved_weights"].max()
    return (
        f"At {name_in(frame, weighting)} weights, finite data costs "
        f"{name_in(frame, row['bound'])} the most: {_points(row['finite_data'])} "
        f"of its {at_most(row['value'])}. "
        + (
            f"Moving from uniform weights costs at most {_points(moved)}."
            if moved > 0
            else "Uniform weights pay nothing for moving."
        )
    )


def heatmap(view: PairView, measure: str) -> str:
    values = view.off_diagonal(measure)
    if not len(values):
        return f"{MEASURES[measure]} is not defined for any pair of these voters."
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    if measure == "correlation":
        reading = (
            "Their errors overlap so much that voting can cancel few of them."
            if middle > 0.5
            else "The nearer to 0, the more of their errors the vote cancels."
        )
        return (
            f"A typical pair's errors correlate by {middle:.2f}, and nine pairs in ten lie between "
            f"{low:.2f} and {high:.2f}. {reading}"
        )
    event = "both voters err" if measure == "tandem" else "exactly one voter errs"
    return (
        f"In a typical pair, {event} on {percent(middle)} of the shared rows. Nine pairs in ten "
        f"lie between {percent(low)} and {percent(high)}."
    )


def pair(table: pd.DataFrame) -> str:
    rows = int(table.to_numpy().sum())
    if not rows:
        return "These two voters share no scored row."
    by_chance = table.iloc[1].sum() * table.iloc[:, 1].sum() / rows
    return (
        f"Both are wrong on {table.iloc[1, 1]:,} of their {counted(rows, 'shared row')}. "
        f"Independent errors would give about {by_chance:,.0f}."
    )


def spread(result: Result, weightings: Sequence[str]) -> str:
    return " ".join(
        f"{result.all_weightings[w].label} weights act like {c.effective_voters:,.1f} of the "
        f"{counted(len(c.weights), 'voter')}, and give the heaviest {percent(c.weights.max())}."
        for w, c in ((w, result.weighted(w)) for w in weightings)
    )


def weight_and_loss(frame: pd.DataFrame, weightings: Sequence[str]) -> str:
    scored = frame.dropna().sort_values("loss", kind="stable")
    if scored["loss"].nunique() < 2:
        return "The voters' losses do not differ, so loss cannot decide their weights."
    best = scored.head(max(1, len(scored) // 10))
    shares = ", ".join(f"{percent(best[w].sum())} under {name_in(frame, w)}" for w in weightings)
    return (
        f"Losses run from {percent(scored['loss'].min())} to {percent(scored['loss'].max())}. "
        f"The weight on the best {counted(len(best), 'voter')} is {shares}."
    )


def traces(frame: pd.DataFrame) -> str:
    if frame.empty:
        return "No search ran, because some voters have no scored rows."
    return " ".join(
        f"{name_in(frame, weighting)} goes from {percent(steps['value'].iloc[0])} to "
        f"{percent(steps['value'].iloc[-1])} in {counted(len(steps) - 1, 'step')}"
        + ("." if steps["converged"].all() else ", and stops before converging.")
        for weighting, steps in frame.groupby("weighting", sort=False)
    )


def pruning(frame: pd.DataFrame, kept: int, bound: str) -> str:
    pruned, whole = frame[frame["kept"] == kept].iloc[0], frame.iloc[-1]
    sentence = (
        f"With the heaviest {counted(kept, 'voter')}, {name_in(frame, bound)} is "
        f"{bound_words(pruned[bound])}, against {bound_words(whole[bound])} with all of them."
    )
    if np.isnan(whole["test_error"]):
        return sentence
    errors = f"{percent(pruned['test_error'])}, against {percent(whole['test_error'])}"
    return f"{sentence} The test error is {errors}."


def sweep(frame: pd.DataFrame, bounds: Sequence[str]) -> str:
    means = frame.groupby("value").mean()
    first, last = means.iloc[0], means.iloc[-1]
    moves = [
        f"{name_in(frame, i)} goes from {bound_words(first[i])} to {bound_words(last[i])}"
        for i in ("fo", "tnd")
    ]
    if not np.isnan(first["test_error"]):
        moves.append(
            f"test error from {percent(first['test_error'])} to {percent(last['test_error'])}"
        )
    sentence = f"From {_value(means.index[0])} to {_value(means.index[-1])}, {', '.join(moves)}."
    if "dis" not in bounds or "dis" not in means:
        return sentence
    ahead = means.index[means["dis"] < means["tnd"]]
    if not len(ahead):
        return f"{sentence} DIS is never below TND."
    return f"{sentence} DIS is below TND at {', '.join(map(_value, ahead))}."


def _points(share: float) -> str:
    return f"{100 * share:.2g} points" if share < 0.1 else f"{100 * share:.0f} points"


def _value(value: float) -> str:
    return f"{value:,.0f}" if value >= 1 else f"{value:g}"
