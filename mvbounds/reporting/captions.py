"""Findings about one run."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.special import bdtr

from mvbounds.reporting.names import name_in
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.result import Result
from mvbounds.text import at_most, bound_words, confidence, counted, percent
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.catalog import BOUNDS, MAIN_BOUNDS
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.bounds.multi_class_tandem import MTND

FAILED_AS_VACUOUS = "Where the code of an added bound fails, that bound is drawn as vacuous."
_CLEAR = 0.01


def clear_change(result: Result, weighting: str, start: str) -> str | None:
    """Whether the weights "raise" or "lower" the test error, by a sign test on the test rows."""
    wrong, base = result.certified(weighting).test_mistakes, result.certified(start).test_mistakes
    lost, won = int((wrong & ~base).sum()), int((base & ~wrong).sum())
    if 2 * bdtr(min(lost, won), lost + won, 0.5) >= _CLEAR:
        return None
    return "raise" if lost > won else "lower"


def effect_of(result: Result, weighting: str, start: str = "uniform") -> str:
    """What the weights do to the test error of the weighting `start`."""
    ours, base = result.holdout(weighting), result.holdout(start)
    if not ours or not base:
        return "There are no separate test rows, so the bounds cannot be set against a test error."
    if np.count_nonzero(result.weighted("uniform").weights) == 1:
        return f"A lone voter has a test error of {percent(ours.error)}, whatever the weights."
    label = result.all_weightings[weighting].label
    if verb := clear_change(result, weighting, start):
        origin = "" if result.prior is None else f" at {start} weights"
        return (
            f"{label} weights {verb} the test error from {percent(base.error)}{origin} to "
            f"{percent(ours.error)}."
        )
    return (
        f"{label} weights make no clear difference to the test error ({percent(ours.error)}, "
        f"against {percent(base.error)} for {start} weights)."
    )


def effects(result: Result, start: str = "uniform") -> str:
    """What FO and TND weights do to the test error."""
    return " ".join(dict.fromkeys(effect_of(result, w, start) for w in ("fo", "tnd")))


def bounds(result: Result, frame: pd.DataFrame) -> str:
    """The lowest built-in bound, and the hold-out bound, which is of another kind."""
    informative = frame[(frame["status"] == "ok") & frame["bound"].isin(list(BOUNDS))]
    kind = f"{'built-in ' * bool(result.own)}bound that needs no test rows"
    if informative.empty:
        state = "withheld" if result.certificate("uniform").scope.withheld else "vacuous"
        sentence = f"Here every {kind} is {state}."
    else:
        best = informative.loc[informative["value"].idxmin()]
        sentence = (
            f"The lowest {kind} is {name_in(frame, best['bound'])} at "
            f"{name_in(frame, best['weighting'])} weights, {at_most(best['value'])}."
        )
    if (held_out := frame["holdout_bound"].min()) < np.fmin(informative["value"].min(), 1):
        sentence += f" The hold-out bound, from the test rows, goes down to {at_most(held_out)}."
    return f"{sentence} {effects(result)}"


def why_this_bound(frame: pd.DataFrame, vote: CertifiedVote) -> str:
    """Why the headline is not the lowest bar of this one weighting's `bounds_frame`."""
    quoted = vote.certificate.guarantee
    whose = "the paper's " if quoted.id in MAIN_BOUNDS else ""
    sentences = [f"The headline is {whose}{name_in(frame, quoted.id)}, which needs no test rows."]
    reasons = ["the hold-out bound does"] if frame["holdout_bound"].notna().any() else []
    if MTND.id in set(frame["bound"]) - {quoted.id}:
        reasons.append("MTND goes beyond the paper")
    if reasons:
        said = ", and ".join(reasons)
        sentences.append(f"{said[0].upper()}{said[1:]}.")
    lower = set(frame.loc[frame["value"] < (quoted.value or 1), "bound"]) - {quoted.id, MTND.id}
    if vote.certificate.delta_parts > 1:
        sentences.append("The headline pays for picking the lowest bar.")
    elif lower:
        sentences.append("Picking a lower bar costs confidence.")
    return " ".join(sentences)


def search_gap(result: Result, weightings: Sequence[str], bounds: Sequence[str]) -> str:
    """A sentence if a bound is lower at other weights than at those that were searched for it."""
    beaten = [
        result.formulas[i].label
        for i in bounds
        if i in weightings
        and min(result.weighted(w).bounds[i].value or 1 for w in weightings)
        < (result.weighted(i).bounds[i].value or 1)
    ]
    if not beaten:
        return ""
    return (
        f"Other weights give a lower {' and '.join(beaten)} than the search for "
        f"{'it' if len(beaten) == 1 else 'each'} did. A search minimises a smooth upper form of "
        "its bound, and may stop in a local minimum. Every figure holds either way."
    )


def change(before: CertifiedVote, after: CertifiedVote) -> str:
    """How the guarantee and the test error differ between two votes."""
    levels = [confidence(vote.certificate.delta) for vote in (before, after)]
    old, new = (vote.certificate.guarantee for vote in (before, after))
    words = [bound_words(1.0 if bound.value is None else bound.value) for bound in (old, new)]
    sentence = f"The guarantee {_goes(*words)}"
    if before.test_error is not None and after.test_error is not None:
        errors = _goes(percent(before.test_error), percent(after.test_error))
        sentence += f", and the test error {errors}"
    if levels[0] != levels[1]:
        sentence += f". The confidence {_goes(*levels)}, so these are different promises"
    return f"{sentence}."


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
    among = " Among those below 100%, it" if len(informative) < len(frame) else " It"
    if informative.empty:
        return "Each of these bounds reaches 100%, where its bar is cut off."
    row = informative.loc[informative["finite_data"].idxmax()]
    moved = informative["moved_weights"].max()
    return (
        f"At {name_in(frame, weighting)} weights, finite data has a price.{among} costs "
        f"{name_in(frame, row['bound'])} the most: {_points(row['finite_data'])} "
        f"of its {at_most(row['value'])}. "
        + (
            f"Moving the weights away from the prior costs at most {_points(moved)}."
            if moved > 0
            else "These weights pay nothing for moving away from the prior."
        )
    )


def spread(result: Result, weightings: Sequence[str]) -> str:
    if result.votes.n_voters == 1:
        return "A lone voter has all the weight."
    return " ".join(
        f"{result.all_weightings[w].label} weights are as spread out as equal weights on "
        f"{c.effective_voters:,.1f} of the {counted(len(c.weights), 'voter')}, and the heaviest "
        f"has {percent(c.weights.max())}."
        for w, c in ((w, result.weighted(w)) for w in weightings)
    )


def weight_and_loss(frame: pd.DataFrame, weightings: Sequence[str]) -> str:
    scored = frame.dropna().sort_values("loss", kind="stable")
    if scored["loss"].nunique() < 2:
        return "The voters' losses do not differ, so loss cannot decide their weights."
    allowed = scored[scored["uniform"] > 0]
    best = allowed.head(max(1, len(allowed) // 10))
    kept = " that the prior keeps" if len(allowed) < len(scored) else ""
    shares = ", ".join(f"{percent(best[w].sum())} under {name_in(frame, w)}" for w in weightings)
    return (
        f"Losses run from {percent(scored['loss'].min())} to {percent(scored['loss'].max())}. "
        f"The weight on the best {_voters(len(best))}{kept} is {shares}."
    )


def traces(frame: pd.DataFrame) -> str:
    if frame.empty:
        return "No search ran, because some voters, or pairs of them, have no scored rows."
    starts = {
        True: "The search minimises a smooth λ form, which is looser than the reported bound and "
        "may pass 100%. In that form,",
        False: "A bound that has no λ form is minimised as it is:",
    }
    return " ".join(
        f"{start} {_searches(searches)}."
        for is_lambda_form, start in starts.items()
        if len(searches := frame[frame["lambda_form"] == is_lambda_form])
    )


def _searches(frame: pd.DataFrame) -> str:
    return "; ".join(
        f"{name_in(frame, weighting)} "
        + _goes(percent(steps["value"].iloc[0]), percent(steps["value"].iloc[-1]))
        + ("" if steps["converged"].all() else " and stops before converging")
        for weighting, steps in frame.groupby("weighting", sort=False)
    )


def pruning(frame: pd.DataFrame, kept: int, bound: str) -> str:
    pruned, whole = frame[frame["kept"] == kept].iloc[0], frame.iloc[-1]
    name, words = name_in(frame, bound), (bound_words(whole[bound]), bound_words(pruned[bound]))
    if kept == whole["kept"]:
        return f"With every voter kept, {name} is {words[0]}."
    sentence = f"From all voters down to the heaviest {_voters(kept)}, {name} {_goes(*words)}"
    if whole[bound] < 1 <= pruned[bound]:
        sentence = f"Keep more voters to get a bound. {sentence}"
    if np.isnan(whole["test_error"]):
        return f"{sentence}."
    errors = _goes(percent(whole["test_error"]), percent(pruned["test_error"]))
    return f"{sentence}, and the test error {errors}."


def sweep(frame: pd.DataFrame, bounds: Sequence[str], setting: str) -> str:
    """The course of FO, of TND, of every bound that is the lowest somewhere, and of the error."""
    means = frame.groupby("value").mean()
    drawn = means[[i for i in bounds if i in means]]
    lowest = drawn[drawn.min(axis=1) < 1].idxmin(axis=1)
    curves: dict[str, tuple[pd.Series, Callable[[float], str]]] = {
        name_in(frame, i): (means[i], bound_words) for i in dict.fromkeys(["fo", "tnd", *lowest])
    }
    if means["test_error"].notna().all():
        curves["the test error"] = (means["test_error"], percent)
    if len(means) == 1:
        figures = (f"{name} is {words(curve.iloc[0])}" for name, (curve, words) in curves.items())
        return f"There is one point only, at which {'; '.join(figures)}."
    moves = "; ".join(f"{name} {_course(curve, words)}" for name, (curve, words) in curves.items())
    ends = f"from {_value(means.index[0])} to {_value(means.index[-1])}"
    averaged = ", on average" if len(frame) > len(means) else ""
    sentence = f"With {setting} {ends}{averaged}, {moves}."
    if "dis" not in bounds or "dis" not in means:
        return sentence
    ahead = means.index[means["dis"] < means["tnd"]]
    if not len(ahead):
        return f"{sentence} DIS is never below TND."
    return f"{sentence} DIS is below TND at {', '.join(map(_value, ahead))}."


def _course(curve: pd.Series, words: Callable[[float], str]) -> str:
    first, least, last = map(words, (curve.iloc[0], curve.min(), curve.iloc[-1]))
    if least not in (first, last):
        ends = f"is {first} at both ends" if first == last else _goes(first, last)
        return f"{ends}, and is least at {_value(curve.idxmin())} ({least})"
    if first == last != (most := words(curve.max())):
        return f"is {first} at both ends, and {most} at {_value(curve.idxmax())}"
    return _goes(first, last)


def _goes(before: str, after: str) -> str:
    if before != after:
        return f"goes from {before} to {after}"
    return "stays vacuous" if before == "vacuous" else f"stays at {before}"


def _voters(count: int) -> str:
    return "voter" if count == 1 else f"{count:,} voters"


def _points(share: float) -> str:
    return f"{100 * share:.2g} points" if share < 0.1 else f"{100 * share:.0f} points"


def _value(value: float) -> str:
    return f"{value:,.0f}" if value >= 1 else np.format_float_positional(value)
