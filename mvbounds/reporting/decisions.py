"""A decision rule's trade-off, as a table and in words."""

import math
from decimal import ROUND_CEILING, Context
from typing import Any

import pandas as pd

from mvbounds.text import bound_words, confidence, counted, percent, quoted
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.certificates.decision import DecisionCertificate
from mvbounds.theory.certificates.flag import FlagCertificate

CASES = 1000
_LOOSEST_TARGET = 0.999


def share_title(certificate: DecisionCertificate) -> str:
    return "Share answered" if certificate.rule.may_defer else "Share flagged"


def distinct_points(certificate: DecisionCertificate) -> pd.DataFrame:
    """The curve, without the thresholds that act on no row, or just as the one before does."""
    curve = certificate.curve()
    return curve[~curve.duplicated(["share", "limit"]) & (curve["share"] > 0) | curve["chosen"]]


def curve_table(certificate: DecisionCertificate) -> pd.DataFrame:
    """One row of text per distinct point."""
    curve = distinct_points(certificate)
    table = {
        "Threshold": curve["threshold"].map(percent),
        share_title(certificate): curve["share"].map(percent),
        certificate.quantity: curve["measured"].map(percent, na_action="ignore").fillna("–"),
        "Limit": curve["limit"].map(bound_words),
    }
    if "false_flags_limit" in curve:
        table["Limit on false alarms"] = curve["false_flags_limit"].map(bound_words)
    return pd.DataFrame(table | {"": curve["chosen"].map({True: "chosen", False: ""})})


def curve_caption(certificate: DecisionCertificate) -> str:
    """The small print under that table."""
    if certificate.scope.withheld:
        return "All these limits are withheld."
    return f"All these limits hold at once, with {confidence(certificate.delta)} confidence."


def class_to_catch(certificate: Certificate) -> Any:
    """The largest class that is mostly missed, or else the rarest that was scored."""
    if missed := certificate.mostly_missed:
        return missed[0]
    rows = certificate.confusion().sum(axis=1)
    return rows[rows > 0].idxmin() if rows.any() else rows.index[0]


def target_at(limit: float, digits: int = 3) -> float:
    """A short target that this limit meets."""
    rounded = Context(prec=digits, rounding=ROUND_CEILING).create_decimal(repr(float(limit)))
    return min(float(rounded), _LOOSEST_TARGET)


def suggested_target(certificate: DecisionCertificate) -> float:
    """The least limit that answers half of the cases, or the one most ahead of random flags."""
    curve = certificate.curve()
    if certificate.rule.may_defer:
        return target_at(curve["limit"][curve["share"] >= 0.5].min(), 2)
    useful = curve[curve["limit"] <= max(_LOOSEST_TARGET, curve["limit"].min())]
    return target_at(useful["limit"][(useful["limit"] + useful["share"]).idxmin()], 2)


def outcomes(certificate: DecisionCertificate) -> dict[str, int]:
    """What became of the held-out rows, scaled to whole numbers that sum to 1,000."""
    tried, mistakes = certificate.scored_rows, int(certificate.mistakes[certificate.point])
    counts = {"Answered rightly": tried - mistakes, "Answered wrongly": mistakes}
    rest = "Left to a person"
    if isinstance(certificate, FlagCertificate):
        caught, flagged = tried - mistakes, int(certificate.flagged[certificate.point])
        counts = {"Caught": caught, "False alarms": flagged - caught, "Missed": mistakes}
        rest = "Rightly not flagged"
    counts[rest] = certificate.n_held_out - sum(counts.values())
    edges = (pd.Series(counts).cumsum() * CASES / certificate.n_held_out).round()
    return dict(zip(counts, map(int, edges.diff().fillna(edges)), strict=True))


def outcomes_table(certificate: DecisionCertificate) -> pd.DataFrame:
    return pd.DataFrame(outcomes(certificate).items(), columns=["outcome", "estimated_cases"])


def estimates_per_thousand(certificate: DecisionCertificate) -> str:
    start = f"Of {CASES:,} new cases{_drawn(certificate)}, an estimated"
    if certificate.scope.withheld:  # the held-out rows are then no guide to new ones
        start = f"New cases may fare worse. Of {CASES:,} held-out ones, about"
    if isinstance(certificate, FlagCertificate):
        caught, false, missed, _ = outcomes(certificate).values()
        return (
            f"{start} {caught + false:,} are flagged: {caught:,} rightly, and {false:,} as false "
            f"alarms. {_misses(certificate, caught, missed)}"
        )
    right, wrong, left = outcomes(certificate).values()
    rest = f"That leaves {left:,} to a person." if certificate.threshold else "It defers none."
    if not wrong and certificate.scored_rows:
        erred = _seldom(certificate, "erred on", "that it answered", "err on")
        return f"{start} {right:,} are answered. {rest} {erred}"
    return (
        f"{start} {right + wrong:,} are answered: {right:,} rightly, and {wrong:,} wrongly. {rest}"
    )


def _misses(certificate: FlagCertificate, caught: int, missed: int) -> str:
    name = quoted(certificate.flagged_class)
    if missed:
        return f"Of the {caught + missed:,} that are {name}, it misses about {missed:,}."
    if not certificate.scored_rows:
        return f"No held-out case is {name}, so its misses cannot be estimated."
    return _seldom(certificate, "missed", f"of {name}", "miss")


def _seldom(certificate: DecisionCertificate, did: str, which: str, do: str) -> str:
    """An estimate that rounds to 0 would read as a promise, so this gives the count instead."""
    mistakes = certificate.mistakes[certificate.point] or "none"
    cases = counted(certificate.scored_rows, "held-out case")
    return f"It {did} {mistakes} of the {cases} {which}, but may {do} more of the new ones."


def _drawn(certificate: DecisionCertificate) -> str:
    """Large groups may fare worse than small ones, and a test file may have its own source."""
    scope = certificate.scope
    of_groups = "" if scope.groups is None else ", taken one from each new group"
    return of_groups + (", drawn as the given test rows were" if scope.rows_given_apart else "")


def limits_per_thousand(certificate: DecisionCertificate) -> str:
    """These are rates over many cases. Any one thousand may do worse."""
    if certificate.guarantee.status != "ok":
        return "Nothing is guaranteed."
    among = f", with cases{drawn[1:]}," if (drawn := _drawn(certificate)) else ""
    start = (
        f"The guarantee, with {confidence(certificate.delta)} confidence, is that in the long "
        f"run{among} at most "
        f"{math.ceil(CASES * certificate.limits[certificate.point]):,} in {CASES:,}"
    )
    if not isinstance(certificate, FlagCertificate):
        return f"{start} answers are wrong."
    return (
        f"{start} cases of {quoted(certificate.flagged_class)} are missed, and at most "
        f"{math.ceil(CASES * certificate.false_flags_limit):,} in {CASES:,} flags are false alarms."
    )
