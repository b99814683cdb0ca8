"""Findings about pairs of voters."""

import numpy as np
import pandas as pd

from mvbounds.reporting.pair_frames import PairView
from mvbounds.text import counted, percent
from mvbounds.theory.bounds.evidence import Evidence

_EVENTS = {
    "tandem": "both voters err",
    "split": "exactly one voter errs",
    "same_wrong": "both voters name the same wrong class",
}


def heatmap(view: PairView, measure: str) -> str:
    values = view.off_diagonal(measure)
    if view.is_mostly_blank(measure):
        return _why_blank(view, "most pairs" if len(values) else "any pair")
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    typical = "the only" if view.n_pairs == 1 else "a typical"
    if measure == "correlation":
        low_words, high_words = f"{low:z.2f}", f"{high:z.2f}"
        sentence = f"{typical.capitalize()} pair's errors correlate by {middle:z.2f}"
        if middle > 0.5:
            sentence += ", so the voters tend to err on the same rows"
    else:
        low_words, high_words = percent(low), percent(high)
        event = _EVENTS[measure]
        sentence = f"In {typical} pair, {event} on {percent(middle)} of the shared rows"
    if len(values) < 10 or low_words == high_words:
        return f"{sentence}."
    sentence += f". Nine pairs in ten lie between {low_words} and {high_words}"
    chance = view.chance[measure]
    if chance.is_ruled_out:
        amount = f"only about {chance.share:.0%}" if chance.share >= 0.01 else "under 1%"
        return f"{sentence}. Chance explains {amount} of that spread, so the pattern is real."
    if not chance.explains_most:
        return f"{sentence}, on too few pairs or rows to tell that spread from chance."
    amount = f"about {round(chance.share, 1):.0%}" if chance.share < 0.95 else "nearly all"
    return f"{sentence}, but chance explains {amount} of that spread: read no pattern into it."


def at_a_glance(view: PairView) -> str:
    """The typical error correlation, and whether the heatmap's pattern means anything."""
    if view.is_mostly_blank("correlation"):
        return heatmap(view, "correlation")
    typical = np.median(view.off_diagonal("correlation"))
    sentence = f"A typical pair's errors correlate by {typical:z.2f}."
    chance = view.chance["correlation"]
    if chance.is_ruled_out:
        return f"{sentence} The pattern is real."
    return f"{sentence} The pattern {'is mostly' if chance.explains_most else 'may be'} chance."


def _why_blank(view: PairView, which: str) -> str:
    start = f"There is nothing to draw for {which}"
    if view.is_mostly_blank("tandem"):
        return f"{start}: too few pairs of voters share a scored row."
    flawless = int((np.diagonal(view.measures["tandem"]) == 0).sum())
    return (
        f"{start}: a correlation needs both voters to be right on some rows and "
        "wrong on others."
        + (f" Here {flawless:,} of {len(view.names):,} make no error at all." if flawless else "")
    )


def same_wrong_share(evidence: Evidence) -> str:
    """How much of the tandem loss MTND still counts in full."""
    if not evidence.pair_rows or not evidence.tandem or evidence.same_wrong is None:
        return ""
    return (
        f"Of the tandem loss, {percent(evidence.same_wrong / evidence.tandem)} comes from pairs "
        "that name the same wrong class, at equal weights and with each voter also paired with "
        "itself. Wrong voters that name different classes do not help each other to win, so MTND "
        "counts the rest only half."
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
