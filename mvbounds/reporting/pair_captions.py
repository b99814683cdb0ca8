"""Findings about pairs of voters."""

import numpy as np
import pandas as pd

from mvbounds.reporting.pair_frames import PairView
from mvbounds.text import counted, percent


def heatmap(view: PairView, measure: str) -> str:
    values, pairs = view.off_diagonal(measure), len(view.names) * (len(view.names) - 1) // 2
    if len(values) < max(1, pairs / 2):
        return _why_blank(view, "most pairs" if len(values) else "any pair", pairs)
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    typical = "the only" if pairs == 1 else "a typical"
    if measure == "correlation":
        low_words, high_words = f"{low:.2f}", f"{high:.2f}"
        sentence = f"{typical.capitalize()} pair's errors correlate by {middle:.2f}"
        if middle > 0.5:
            sentence += ", so the voters tend to err on the same rows"
    else:
        low_words, high_words = percent(low), percent(high)
        event = "both voters err" if measure == "tandem" else "exactly one voter errs"
        sentence = f"In {typical} pair, {event} on {percent(middle)} of the shared rows"
    if len(values) < 10 or low_words == high_words:
        return f"{sentence}."
    sentence += f". Nine pairs in ten lie between {low_words} and {high_words}"
    if np.isnan(chance := view.chance[measure]):
        return f"{sentence}, on too few rows to tell that spread from chance."
    if not view.is_mostly_chance(measure):
        amount = f"only about {chance:.0%}" if chance >= 0.01 else "under 1%"
        return f"{sentence}. Chance explains {amount} of that spread, so the pattern is real."
    amount = f"about {round(chance, 1):.0%}" if chance < 0.95 else "nearly all"
    return f"{sentence}, but chance explains {amount} of that spread: read no pattern into it."


def _why_blank(view: PairView, which: str, pairs: int) -> str:
    start = f"There is nothing to draw for {which}"
    if len(view.off_diagonal("tandem")) < max(1, pairs / 2):
        return f"{start}: too few pairs of voters share a scored row."
    flawless = int((np.diagonal(view.measures["tandem"]) == 0).sum())
    return (
        f"{start}: a correlation needs both voters to be right on some rows and "
        "wrong on others."
        + (f" Here {flawless:,} of {len(view.names):,} make no error at all." if flawless else "")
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
