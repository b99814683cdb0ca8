"""A decision rule's trade-off, as a table and in words."""

import math
from decimal import ROUND_CEILING, Context
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.reporting.statements.guarantees import quantity
from mvbounds.reporting.statements.rules import false_alarms, flagged, threshold_words
from mvbounds.text import bound_words, confidence, counted, percent
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.flag import FlagProof

CASES = 1000
_SHORT_TABLE = 25
_LOOSEST_TARGET = 0.999


def share_title(proof: DecisionProof) -> str:
    return "Share answered" if proof.rule.may_defer else "Share flagged"


def distinct_points(proof: DecisionProof) -> pd.DataFrame:
    """The curve, without the thresholds that act on no row, or just as the one before does."""
    curve = proof.curve()
    return curve[~curve.duplicated(["share", "limit"]) & (curve["share"] > 0) | curve["chosen"]]


def curve_table(proof: DecisionProof, *, is_short: bool = False) -> pd.DataFrame:
    """One row of text per distinct point. A short table has the chosen one and some twenty more."""
    curve = distinct_points(proof)
    if is_short:
        step = math.ceil(len(curve) / _SHORT_TABLE)
        curve = curve[(np.arange(len(curve))[::-1] % step == 0) | curve["chosen"]]
    table = {
        "Threshold": curve["threshold"].map(threshold_words),
        share_title(proof): curve["share"].map(percent),
        quantity(proof): curve["measured"].map(percent, na_action="ignore").fillna("–"),
        "Limit": curve["limit"].map(bound_words),
    }
    if "false_flags_limit" in curve:
        table["Limit on false alarms"] = curve["false_flags_limit"].map(bound_words)
    return pd.DataFrame(table | {"": curve["chosen"].map({True: "chosen", False: ""})})


def curve_caption(proof: DecisionProof) -> str:
    """The small print under that table."""
    if proof.scope.withheld:
        return "All these limits are withheld."
    level = f"with {confidence(proof.delta)} confidence"
    if isinstance(proof, FlagProof):
        return (
            f"All the limits on misses hold at once, {level}. So do those on false alarms, as a "
            "separate guarantee."
        )
    return f"All these limits hold at once, {level}."


def class_to_catch(proof: Proof) -> Any:
    """The largest class that is mostly missed, or else the rarest that was scored."""
    if missed := proof.mostly_missed:
        return missed[0]
    rows = proof.confusion().sum(axis=1)
    return rows[rows > 0].idxmin() if rows.any() else rows.index[0]


def target_at(limit: float, digits: int = 3) -> float:
    """A short target that this limit meets."""
    rounded = Context(prec=digits, rounding=ROUND_CEILING).create_decimal(repr(float(limit)))
    return min(float(rounded), _LOOSEST_TARGET)


def suggested_target(proof: DecisionProof) -> float:
    """The least limit that answers half of the cases, or the one most ahead of random flags."""
    curve = proof.curve()
    if proof.rule.may_defer:
        return target_at(curve["limit"][curve["share"] >= 0.5].min(), 2)
    useful = curve[curve["limit"] <= max(_LOOSEST_TARGET, curve["limit"].min())]
    return target_at(useful["limit"][(useful["limit"] + useful["share"]).idxmin()], 2)


def outcomes(proof: DecisionProof) -> dict[str, int]:
    """What became of the held-out rows, scaled to whole numbers that sum to 1,000."""
    tried, mistakes = proof.scored_rows, int(proof.mistakes[proof.point])
    counts = {"Answered rightly": tried - mistakes, "Answered wrongly": mistakes}
    rest = "Left to a person"
    if isinstance(proof, FlagProof):
        caught, flags = tried - mistakes, int(proof.flagged[proof.point])
        counts = {"Caught": caught, "False alarms": flags - caught, "Missed": mistakes}
        rest = "Rightly not flagged"
    counts[rest] = proof.n_held_out - sum(counts.values())
    edges = (pd.Series(counts).cumsum() * CASES / proof.n_held_out).round()
    return dict(zip(counts, map(int, edges.diff().fillna(edges)), strict=True))


def outcomes_table(proof: DecisionProof) -> pd.DataFrame:
    return pd.DataFrame(outcomes(proof).items(), columns=["outcome", "estimated_cases"])


def estimates_per_thousand(proof: DecisionProof) -> str:
    start = f"Of {CASES:,} new cases{_drawn(proof)}, an estimated"
    if proof.scope.withheld:  # the held-out rows are then no guide to new ones
        start = f"New cases may fare worse. Of {CASES:,} held-out ones, about"
    if isinstance(proof, FlagProof):
        caught, false, missed, _ = outcomes(proof).values()
        return (
            f"{start} {caught + false:,} are flagged: {caught:,} rightly, and {false:,} as false "
            f"alarms. {_misses(proof, caught, missed)}"
        )
    right, wrong, left = outcomes(proof).values()
    rest = f"That leaves {left:,} to a person." if proof.threshold else "It defers none."
    if not wrong and proof.scored_rows:
        erred = _seldom(proof, "erred on", "that it answered", "err on")
        return f"{start} {right:,} are answered. {rest} {erred}"
    return (
        f"{start} {right + wrong:,} are answered: {right:,} rightly, and {wrong:,} wrongly. {rest}"
    )


def _misses(proof: FlagProof, caught: int, missed: int) -> str:
    which = flagged(proof)
    if missed:
        return f"Of the {caught + missed:,} {which}, it misses about {missed:,}."
    if not proof.scored_rows:
        return f"There is no held-out case {which}, so its misses cannot be estimated."
    return _seldom(proof, "missed", which, "miss")


def _seldom(proof: DecisionProof, did: str, which: str, do: str) -> str:
    """An estimate that rounds to 0 would read as a promise, so this gives the count instead."""
    mistakes = proof.mistakes[proof.point] or "none"
    cases = counted(proof.scored_rows, "held-out case")
    return f"It {did} {mistakes} of the {cases} {which}, but may {do} more of the new ones."


def _drawn(proof: DecisionProof) -> str:
    """Large groups may fare worse than small ones, and a test file may have its own source."""
    scope = proof.scope
    of_groups = "" if scope.groups is None else ", taken one from each new group"
    return of_groups + (", drawn as the given test rows were" if scope.rows_given_apart else "")


def limits_per_thousand(proof: DecisionProof) -> str:
    """These are rates over many cases. Any one thousand may do worse."""
    if proof.guarantee.status != "ok":
        return "Nothing is guaranteed."
    among = f", with cases{drawn[1:]}," if (drawn := _drawn(proof)) else ""
    start = (
        f"The guarantee, with {confidence(proof.delta)} confidence, is that in the long "
        f"run{among} at most "
        f"{math.ceil(CASES * proof.limits[proof.point]):,} in {CASES:,}"
    )
    if not isinstance(proof, FlagProof):
        return f"{start} answers are wrong."
    return f"{start} cases {flagged(proof)} are missed. {false_alarms(proof)}"
