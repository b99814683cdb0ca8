"""The line beside each picture of the lesson, true also where the paper's effect is absent."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from mvbounds.lesson.frames import voters_with_half
from mvbounds.lesson.many_classes import RealVote
from mvbounds.lesson.oracle import WrongWeight, c_bound
from mvbounds.reporting.captions import effects
from mvbounds.reporting.names import name_in
from mvbounds.reporting.tables import unit_of
from mvbounds.runs.result import Result
from mvbounds.text import bound_words, counted, percent
from mvbounds.theory.weights.weightings import WEIGHTINGS

GUESSES = {"fall": "Fall", "stay": "Stay the same", "rise": "Rise"}

_NAMES = {"c2": "C-bound"}


def bound_name(bound: str) -> str:
    """A bound's name in the lesson, which knows only one C-bound."""
    return _NAMES.get(bound) or name_in(None, bound)


def change(before: float, after: float, words: Callable[[float], str] = bound_words) -> str:
    """How a bound changes, or with `percent` as the words, a measured share."""
    old, new = words(before), words(after)
    if old == new:
        return "stays vacuous" if new == "vacuous" else f"stays at {new}"
    if "vacuous" in (old, new):
        return f"was {old} and is now {new}"
    return f"{'rises' if after > before else 'falls'} from {old} to {new}"


def tiny_percent(share: float) -> str:
    """`percent`, without a long run of zeros."""
    return percent(share) if share >= 1e-6 or share == 0 else "less than 0.0001%"


def oracle_words(bound: float) -> str:
    """An oracle bound, which promises nothing and so is rounded to nearest."""
    return percent(round(bound, 6)) if round(bound, 6) < 1 else "vacuous"


def tighter(gibbs: float, tandem: float) -> str:
    """Which of the oracle FO and TND is tighter, as a clause."""
    fo, tnd = oracle_words(2 * gibbs), oracle_words(4 * tandem)
    if fo == tnd:
        return f"FO and TND are both {fo}"
    return f"FO is {fo} and TND is {tnd}, so {'FO' if gibbs < 2 * tandem else 'TND'} is tighter"


def concentration(result: Result) -> str:
    """On how few voters the FO and TND weights gather."""
    fo, tnd = (voters_with_half(result.weighted(i).weights) for i in ("fo", "tnd"))
    return (
        f"It takes {counted(fo, 'voter')} to hold half of the FO weights, and {tnd:,} to hold half "
        "of the TND weights."
    )


def vote(wrong: WrongWeight) -> str:
    """For the toy voters, which have two classes, so that P(W ≥ ½) is the vote's error."""
    alone, together = wrong.gibbs, wrong.majority_wrong
    if np.isclose(alone, together):
        verdict = "voting gains nothing"
    else:
        verdict = "voting helps" if together < alone else "voting hurts"
    ties = " A tie counts as an error." if wrong.chances[wrong.values == 0.5].sum() else ""
    return (
        f"With two classes, one voter errs on {percent(alone)} of examples, and the vote on "
        f"{tiny_percent(together)}: {verdict}.{ties}"
    )


def curves(wrong: WrongWeight, shift: float) -> str:
    best = (
        f"The best μ is {wrong.best_shift:.2f}, where the C-bound is {oracle_words(wrong.c_bound)}."
        if round(wrong.gibbs, 6) < 0.5
        else "No μ helps, since the average voter is wrong at least half of the time."
    )
    return (
        f"Averaged over the bars, the step is {tiny_percent(wrong.majority_wrong)}, the line "
        f"{percent(wrong.first_order)}, the parabola {percent(wrong.tandem_bound)} and the "
        f"shifted one {percent(round(wrong.shifted(shift), 6))}. {best}"
    )


def under_the_step(real: RealVote) -> str:
    """The vote's own error against P(W ≥ ½), which is only a ceiling on it."""
    error = tiny_percent(real.error)
    if np.isclose(real.error, real.wrong.majority_wrong):
        return (
            f"The vote itself errs on {error}: on every example with W ≥ ½."
            if real.error
            else "The vote itself never errs on these examples."
        )
    cause = (
        f"with {real.n_classes:,} classes the wrong voters can split"
        if real.n_classes > 2
        else "some ties go to the right class"
    )
    return f"The vote itself errs on only {error}, less often than W reaches ½, since {cause}."


def ceilings(real: RealVote) -> str:
    tnd, mtnd = real.wrong.tandem_bound, real.multi_class_bound
    if real.n_classes == 2:
        gain = "With two classes, wrong voters always agree, so MTND equals TND."
    elif np.isclose(tnd, mtnd):
        gain = "No two wrong voters name different classes here, so MTND equals TND."
    else:
        gain = f"From TND to MTND, the oracle bound {change(tnd, mtnd, oracle_words)}."
    return f"{under_the_step(real)} {gain}"


def winner(points: pd.DataFrame, chosen: str) -> str:
    g, t = points.loc[chosen, ["gibbs", "tandem"]]
    return (
        f"At the ring ({WEIGHTINGS[chosen].label}), g = {percent(g)} and t = {percent(t)}. "
        f"As oracle bounds, {tighter(g, t)}. The C-bound is {oracle_words(float(c_bound(g, t)))}."
    )


def scoring(result: Result) -> str:
    """Which rows score this ensemble's voters."""
    moments, rows = result.weighted("uniform").moments, result.training_rows
    n, m = (percent(count / rows) for count in (moments.rows, moments.pair_rows))
    units = f"{unit_of(result)}s"
    if result.settings and result.settings.validation_share:
        return (
            f"Your ensemble is an exception: a validation share of {n} is kept out of every bag, "
            "and scores all voters and pairs alike."
        )
    if moments.pair_rows == rows:
        return f"Your ensemble is an exception: all {units} score every voter and every pair."
    if np.count_nonzero(moments.weights) == 1:
        return (
            f"Your ensemble is an exception: its only voter pairs with itself, so the same {n} of "
            f"the {units} score both."
        )
    return f"At least {n} of the {units} score each of your voters, and {m} each pair."


def bags(result: Result, scored: pd.DataFrame) -> str:
    counts, shown = scored.sum().tolist(), counted(len(scored), unit_of(result))
    if len(counts) == 1:
        return f"Your voter is scored on {counts[0]} of these {shown}. {scoring(result)}"
    return (
        f"Of these {shown}, voter 1 is scored on {counts[0]}, voter 2 on {counts[1]} and the pair "
        f"on {scored.all(axis=1).sum()}. {scoring(result)}"
    )


def price(frame: pd.DataFrame, rows: int, unit: str) -> str:
    at = frame.loc[rows]
    told = (
        f"{bound_name(i)} is {bound_words(at[i])} (oracle {oracle_words(at[f'oracle_{i}'])})"
        if at[f"oracle_{i}"] < 1
        else f"{bound_name(i)} is vacuous even as an oracle"
        for i in ("fo", "tnd")
    )
    is_hopeless = min(at["oracle_fo"], at["oracle_tnd"]) >= 1
    bounds = "FO and TND are vacuous even as oracles" if is_hopeless else " and ".join(told)
    return (
        f"Of {rows:,} training {unit}s, at least n = {at['n']:,.0f} score each voter, and "
        f"m = {at['m']:,.0f} each pair. Then {bounds}."
    )


def best_lambda(frame: pd.DataFrame) -> str:
    best = frame.loc[frame["lambda_form"].idxmin()]
    found = (
        f"The best λ is {best['lambda']:.3f}, where FO is {bound_words(best['lambda_form'])}."
        if best["lambda_form"] < 1
        else "Here FO is vacuous at every λ."
    )
    return f"{found} With no dial, it is {bound_words(best['kl_form'])}."


def regions(result: Result, guess: str) -> str:
    """What the weights do to the test error, after a word on the student's prediction."""
    before, after = (result.test_error(weighting) or 0 for weighting in ("uniform", "fo"))
    outcome = "stay" if before == after else "rise" if after > before else "fall"
    verdict = "You were right. " if guess == outcome else "Not so. "
    return f"{verdict}{effects(result)} {concentration(result)}"


def path(frame: pd.DataFrame, position: int, start: str = "uniform") -> str:
    first, here = frame.loc[0], frame.loc[position]
    known = [
        (column, name, percent if column == "test_error" else bound_words)
        for column, name in {"fo": "FO", "tnd": "TND", "test_error": "the test error"}.items()
        if column in frame and not np.isnan(first[column])
    ]
    if position == 0:
        told = "; ".join(f"{name} is {words(first[column])}" for column, name, words in known)
        return f"At {start} weights, {told}."
    told = "; ".join(f"{name} {change(first[i], here[i], words)}" for i, name, words in known)
    heavy = counted(int(here["voters_with_half"]), "voter")
    return f"It now takes {heavy} to hold half of the weight. Against {start} weights, {told}."


def broken(frame: pd.DataFrame) -> str:
    """Each bound's count of broken promises."""
    counts = frame.groupby("bound", sort=False)["violated"].sum()
    return ", ".join(f"{bound_name(str(i))} {count}" for i, count in counts.items())


def violations(frame: pd.DataFrame, delta: float) -> str:
    draws = frame["draw"].nunique()
    return (
        f"Broken promises in {counted(draws, 'draw')}: {broken(frame)}. On average, δ allows each "
        f"bound {delta * draws:.2g}."
    )
