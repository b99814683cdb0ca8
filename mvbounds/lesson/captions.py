"""Findings in the lesson. Each stays true on data where the paper's effect is absent."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.lesson.frames import FO_OPTIMUM
from mvbounds.lesson.oracle import WrongWeight, c_bound
from mvbounds.text import bound_words, counted, percent
from mvbounds.theory import BOUNDS, Evidence


def vote(wrong: WrongWeight) -> str:
    alone, together = wrong.gibbs, wrong.majority_wrong
    if np.isclose(alone, together):
        verdict = "voting gains nothing"
    else:
        verdict = "voting helps" if together < alone else "voting hurts"
    exact = percent(together) if together >= 1e-6 or together == 0 else "less than 0.0001%"
    return f"One voter errs on {percent(alone)} of examples, and the vote on {exact}: {verdict}."


def curves(wrong: WrongWeight, shift: float) -> str:
    best = (
        f"The best μ is {wrong.best_shift:.2f}, which gives the C-bound, "
        f"{percent(round(wrong.c_bound, 6))}."
        if wrong.gibbs < 0.5
        else "No μ helps, since the average voter is wrong at least half of the time."
    )
    return (
        "Weighted by the bars, "
        f"the step averages {percent(round(wrong.majority_wrong, 6))}, the line "
        f"{percent(wrong.first_order)}, the parabola {percent(wrong.tandem_bound)}, and your "
        f"shifted parabola {percent(round(wrong.shifted(shift), 6))}. {best}"
    )


def winner(moments: Evidence) -> str:
    if not moments.pair_rows:
        return "Some pairs of your voters share no row, so the ensemble has no point on the map."
    fo, tnd = 2 * moments.gibbs, 4 * moments.tandem
    where = f"Your ensemble has g = {percent(moments.gibbs)} and t = {percent(moments.tandem)}."
    if min(fo, tnd) >= 1:
        return f"{where} Both FO and TND are vacuous there."
    verdict = "they tie" if fo == tnd else f"{'FO' if fo < tnd else 'TND'} is tighter"
    return (
        f"{where} The oracle FO is {percent(fo)} and TND {percent(tnd)}, so {verdict}. The C-bound "
        f"is {percent(float(c_bound(moments.gibbs, moments.tandem)))}."
    )


def bags(out_of_bag: NDArray[np.bool_]) -> str:
    first, second = out_of_bag.sum(axis=1)
    return (
        f"Of these {out_of_bag.shape[1]} rows, the two voters never saw {first} and {second}, and "
        f"they share only {out_of_bag.all(axis=0).sum()}. On average it is "
        "36.8% each and 13.5% shared."
    )


def price(frame: pd.DataFrame, rows: int, moments: Evidence) -> str:
    at = frame[frame["rows"] == rows].iloc[0]
    return (
        f"Take your ensemble's g and t. "
        f"With {rows:,} training rows, n is about {moments.rows:,.0f} and m about "
        f"{moments.pair_rows:,.0f}. FO is {bound_words(at['fo'])} (oracle "
        f"{percent(at['oracle_fo'])}) "
        f"and TND is {bound_words(at['tnd'])} (oracle {percent(at['oracle_tnd'])})."
    )


def best_lambda(frame: pd.DataFrame) -> str:
    best = frame.loc[frame["lambda_form"].idxmin()]
    return (
        "A small λ trusts the estimate but pays more for c. "
        f"The λ form of FO is least at λ = {best['lambda']:.3f}, where it is "
        f"{bound_words(best['lambda_form'])}. The kl form, which the app reports, is "
        f"{bound_words(best['kl_form'])}."
    )


def path(frame: pd.DataFrame, position: int) -> str:
    start, here = frame.loc[0], frame.loc[position]
    names = {"fo": "FO", "tnd": "TND", "test_error": "the test error"}
    names = {column: name for column, name in names.items() if not np.isnan(start[column])}
    if position == 0:
        figures = ", ".join(f"{name} is {_figure(c, start[c])}" for c, name in names.items())
        return f"At uniform weights, {figures}. Drag towards {FO_OPTIMUM}, the FO optimum."

    def move(column: str) -> str:
        before, after = _figure(column, start[column]), _figure(column, here[column])
        if before == after:
            return f"stays {after}"
        return f"{'rises' if here[column] > start[column] else 'falls'} from {before} to {after}"

    moves = ", ".join(f"{name} {move(column)}" for column, name in names.items())
    return f"These weights act like {here['effective_voters']:,.1f} voters. Since uniform, {moves}."


def violations(frame: pd.DataFrame, delta: float) -> str:
    counts, draws = frame.groupby("bound", sort=False)["violated"].sum(), frame["draw"].nunique()
    told = ", ".join(
        f"{BOUNDS[i].label if i in BOUNDS else 'hold-out'} {count}" for i, count in counts.items()
    )
    return (
        f"Broken promises in {counted(draws, 'draw')}: {told}. On average, δ allows each bound "
        f"{delta * draws:.2g}."
    )


def _figure(column: str, value: float) -> str:
    return percent(value) if column == "test_error" else bound_words(value)
