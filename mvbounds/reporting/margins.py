"""How far the right class leads, row by row."""

import numpy as np
import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.runs.result import Result
from mvbounds.text import counted, percent
from mvbounds.theory.votes.decision_rule import MAJORITY
from mvbounds.theory.votes.tally import class_weights

_MOST_ROWS = 100_000
_BLOCK_CELLS = 2**19  # a tally takes sixteen bytes a vote
_CLEAR_LEAD = 0.5


def margins_frame(result: Result, weighting: str = "uniform") -> pd.DataFrame:
    """One row per whole row, or else per test row: the right class's lead over its best rival."""
    votes = result.votes if result.has_whole_rows else result.test_votes
    if votes is None:
        raise InputError(
            "Margins need rows on which every voter is scored. Set a validation share or a test "
            "share above 0, or give test votes."
        )
    weights = result.certificate(weighting).weights
    rows, voters = votes.whole_rows(result.prior)[:_MOST_ROWS], np.flatnonzero(weights)
    blocks = np.array_split(rows, 1 + len(rows) * len(voters) // _BLOCK_CELLS)
    codes = (votes.codes[block][:, voters] for block in blocks)
    mass = np.vstack([class_weights(part, weights[voters], len(votes.classes)) for part in codes])
    labels, each = votes.label_codes[rows], np.arange(len(rows))
    wrong, right = MAJORITY.decide(mass).codes != labels, mass[each, labels]
    mass[each, labels] = 0
    frame = pd.DataFrame({"margin": right - mass.max(axis=1), "wrong": wrong, "w": 1 - right})
    return frame.assign(rows="scored" if result.has_whole_rows else "test")


def margins_caption(frame: pd.DataFrame, vote: str = "The vote") -> str:
    rows = counted(len(frame), f"{frame['rows'].iloc[0]} row")
    lead = frame["margin"].round(9)  # so that a tie is no lead
    rescued = ((frame["w"].round(9) >= 0.5) & (lead > 0)).mean()
    sentence = (
        f"{vote} errs on {percent(frame['wrong'].mean())} of the {rows}. The right class leads "
        f"by over half of all weight on {percent((lead > _CLEAR_LEAD).mean())}."
    )
    if not rescued:
        return sentence
    return (
        f"{sentence} On {percent(rescued)} it wins although half of the weight or more is wrong. "
        "FO and TND count those as lost, and the margin bound need not."
    )
