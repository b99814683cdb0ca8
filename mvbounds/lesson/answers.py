"""The answers to the lesson's questions, worked out for the voters that the student has chosen."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mvbounds.lesson.captions import (
    bound_name,
    broken,
    change,
    concentration,
    tighter,
    tiny_percent,
)
from mvbounds.lesson.frames import FO_OPTIMUM, path_start, voters_in_play
from mvbounds.lesson.many_classes import RealVote
from mvbounds.lesson.oracle import WrongWeight
from mvbounds.lesson.toy import ToyVoters
from mvbounds.reporting.captions import clear_change, effects
from mvbounds.runs.result import Result
from mvbounds.text import bound_words, counted, percent

_ONE_VOTER = "This ensemble is an exception: a single voter has all the weight, whatever we choose."


def overlap(toy: ToyVoters) -> str:
    """Step 1: does a voter get better when the errors overlap less?"""
    alone = f"No: each voter still errs on {percent(toy.error)} of examples."
    if toy.count == 1:
        return f"{alone} With a single voter the three cases are the same, so add some voters."
    identical, independent, disjoint = (
        tiny_percent(replace(toy, correlation=c).wrong_weight().majority_wrong)
        for c in (1.0, 0.0, None)
    )
    return (
        f"{alone} Only the overlap changes. Between two classes, the vote errs on {identical} "
        f"with identical errors, {independent} with independent ones and {disjoint} with disjoint "
        "ones. Looking at one voter at a time, you could not tell these cases apart."
    )


def line_or_parabola(wrong: WrongWeight | None) -> str:
    """Step 2: when does TND win?"""
    reason = (
        "The parabola is below the line for W between 0 and ½, and above it beyond. So TND wins "
        "when mistakes are spread thinly, a few wrong voters on many examples, and loses when the "
        "voters fail together."
    )
    return f"{reason} For these bars, {tighter(wrong.gibbs, wrong.tandem)}." if wrong else reason


def only_allies(real: RealVote | None) -> str:
    """The extra step: why is 4a no bound?"""
    reason = (
        "Because scattered voters still take weight from the right class. Let five voters name "
        "five classes on every example, and the tie go to a wrong one. The vote always errs, yet "
        "a = 4/25, so 4a is only 64%. With t = 16/25, MTND is 160%, and holds."
    )
    if real is None or not real.wrong.tandem:
        return reason
    return (
        f"{reason}\n\nIn your ensemble, t = {percent(real.wrong.tandem)} and "
        f"a = {percent(real.same_wrong)}. Since a lies between 0 and t, MTND is never above TND, "
        "and never below half of it."
    )


def shift_on_map(result: Result, points: pd.DataFrame) -> str:
    """Step 3: where do FO weights lie, seen from uniform ones?"""
    if len(voters_in_play(result)) == 1:
        return f"{_ONE_VOTER} So all the points coincide, on the upper edge t = g."
    before, after = points.loc["uniform"], points.loc["fo"]
    g, t, same = (change(before[i], after[i], percent) for i in ("gibbs", "tandem", "same_voter"))
    verdict = (
        "A voter always errs together with itself, so each such draw pulls t towards g."
        if t.startswith("rises")
        else "Such draws pull t towards g, so t often rises. This ensemble is an exception."
    )
    return (
        f"From uniform to FO weights, g {g}, and t {t}. FO looks only at g, and favours the voters "
        f"that err least. The chance of drawing the same voter twice {same}. {verdict}"
    )


def larger_gap(frame: pd.DataFrame, rows: int, unit: str) -> str:
    """Step 4: which bound lies further above its oracle, and where does TND overtake FO?"""
    at = frame.loc[rows]
    if min(at["oracle_fo"], at["oracle_tnd"]) >= 1:
        return (
            "Neither: this ensemble is an exception. Its voters err so often that both oracle "
            "bounds are vacuous, and no amount of data can help."
        )
    gaps = {i: 100 * (at[i] - at[f"oracle_{i}"]) for i in ("fo", "tnd")}
    fo, tnd = ("vacuous" if at[i] >= 1 else f"{gaps[i]:.3g} points above its oracle" for i in gaps)
    # A vacuous bound is cut off at 100%, so its gap cannot be compared.
    further = f"{bound_name(max(gaps, key=gaps.__getitem__))}. " if max(at[list(gaps)]) < 1 else ""
    fewer = (
        f"it has only m = {at['m']:,.0f} against n = {at['n']:,.0f}, " if at["m"] < at["n"] else ""
    )
    behind = frame.index[frame["tnd"] >= frame["fo"]]
    ahead = frame.index[frame.index > max(behind, default=0)]
    if len(ahead):
        race = f"From about {float(f'{ahead[0]:.2g}'):,.0f} {unit}s on, TND is the tighter bound."
    elif at["oracle_tnd"] < at["oracle_fo"]:
        race = f"TND needs more than {counted(frame.index[-1], unit)} to overtake FO."
    else:
        race = "More data will not put TND ahead here, since its oracle is no lower than FO's."
    return (
        f"{further}With {counted(rows, unit)}, FO is {fo}, and TND is {tnd}. TND has "
        f"handicaps: {fewer}it pays KL twice, once for each voter of a pair, and its allowance is "
        f"multiplied by 4 where FO's is by 2. {race}"
    )


def warning_sign(result: Result, frame: pd.DataFrame) -> str:
    """Step 5: does a bound warn against FO weights?"""
    if len(voters_in_play(result)) == 1:
        return f"{_ONE_VOTER} So nothing moves. Choose a larger ensemble."
    first, optimum = frame.loc[0], frame.loc[FO_OPTIMUM]
    before, after = (np.nan_to_num(at.get("tnd", 1), nan=1) for at in (first, optimum))
    start, alarm = path_start(result), ""
    if before >= 1 and after >= 1:
        sign = "Neither: this ensemble is an exception, as TND is vacuous at both weightings."
    elif after > before and bound_words(after) != bound_words(before):
        sign = f"TND does: it {change(before, after)}. It counts pairs and pays KL twice, so it "
        sign += "objects when the weight gathers on a few voters."
        if result.test_votes and clear_change(result, "fo", start) != "raise":
            alarm = " So this ensemble is an exception: its test rows do not bear the warning out."
    else:
        sign = f"Neither: this ensemble is an exception, as TND {change(before, after)}."
    check = "Now check against the test error. " if result.test_votes else ""
    return (
        f"{sign} FO cannot object to the weights that minimise it: against {start} "
        f"weights it {change(first['fo'], optimum['fo'])}. {concentration(result)}"
        f"\n\n{check}{effects(result, start)}{alarm}"
    )


def what_breaks(risky: pd.DataFrame, cheating: pd.DataFrame, delta: float) -> str:
    """Step 6: the broken promises of honest trials at a large δ, and of cheating ones."""
    return (
        f"Cheating. Played honestly at δ = {delta:g}, the broken promises are: {broken(risky)}. "
        "The PAC-Bayes bounds have room to spare, while the hold-out bound is so tight that it "
        f"fails about as often as δ allows. With cheating they are: {broken(cheating)}. These "
        "voters memorise their bags, so there they look perfect, and the bounds certify a fiction."
    )
