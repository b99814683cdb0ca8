"""The ways to a guarantee, side by side, each with its own predictor and its cost in rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from mvbounds.reporting.frames import weights_frame
from mvbounds.reporting.names import name_in, with_own_names
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.tightest import TIGHTEST
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.text import bound_words, counted, percent

_COLUMNS = "method predictor bound value delta test_error trained_rows scored_rows set_aside_rows"


def tighten_frame(result: Result, compared: Sequence[CertifiedVote] = ()) -> pd.DataFrame:
    """One row per vote that "tightest" picks from, at its share of δ, and then those `compared`."""
    votes = [*(contest := TIGHTEST.contest(result)), *compared]
    named = ((name_in(None, _id_of(vote)), vote) for vote in votes)
    frame = _frame(result, named).assign(contends=[vote in contest for vote in votes])
    return frame.assign(bound=list(map(_id_of, votes)))


def _id_of(vote: CertifiedVote) -> str:
    return vote.method if vote.certificate.scope.is_blend else vote.certificate.guarantee.id


def tighten_caption(frame: pd.DataFrame, unit: str) -> str:
    """Which method wins, and what counting mistakes costs."""
    ranked = frame[frame["contends"]].sort_values("value", kind="stable")
    best, *others = (f"{row.method}, {bound_words(row.value)}" for row in ranked.itertuples())
    each = f"With each at δ/{len(ranked)}"
    if not others:
        sentences = [f"Only one method is tried: {best}."]
    elif ranked["value"].iloc[0] >= 1:
        sentences = [f"{each}, every method is vacuous."]
    else:
        sentences = [f"{each}, the tightest is {best}; then {'; then '.join(others)}."]
    if given_up := int(ranked["set_aside_rows"].iloc[0]):
        sentences.append(f"It costs {counted(given_up, unit)} that no voter may train on.")
    else:
        sentences.append("No count of mistakes on test rows is among them.")
    if len(ranked) < len(frame):
        sentences.append(
            "The others hold on their own, and are for comparison: quoting one because it is "
            "lower costs confidence."
        )
    return " ".join(sentences)


def papers_bounds(result: Result) -> str:
    """A line to stand below a tighter guarantee."""
    fo, tnd = (bound_words(result.certificate(i).guarantee.value or 0) for i in ("fo", "tnd"))
    return (
        "The paper's bounds need no test rows, and are about weighted votes of this run's voters. "
        f"Each at its own weights, the first-order bound (FO) is {fo} and the tandem bound (TND) "
        f"is {tnd}."
    )


def tighten_table(frame: pd.DataFrame, unit: str) -> pd.DataFrame:
    """`tighten_frame` as text."""
    counts = {
        "trained_rows": "Trained on" if unit == "row" else "Groups trained on",
        "scored_rows": "Scored on" if unit == "row" else "Groups scored on",
        "set_aside_rows": f"{unit.capitalize()}s given up",
    }
    known = {
        title: frame[column] for column, title in counts.items() if frame[column].notna().all()
    }
    return pd.DataFrame(
        {
            "Method": frame["method"],
            "Bound": frame["value"].map(bound_words),
            "Test error": [
                "–" if pd.isna(error) else percent(error) for error in frame["test_error"]
            ],
            "At δ": frame["delta"].map("{:.3g}".format),
            "Predictor": frame["predictor"],
            **{title: column.map("{:,}".format) for title, column in known.items()},
        }
    )


def full_and_half_bags(settings: Settings) -> tuple[Settings, Settings]:
    """Half bags keep the user's way of drawing. Full bags are always drawn with replacement."""
    return replace(settings, bag_fraction=1.0, replace=True), replace(settings, bag_fraction=0.5)


def bags_frame(
    full: Result, half: Result, weightings: Sequence[str], delta_parts: int
) -> pd.DataFrame:
    """One row per size of bag and weighting that minimises a bound, each at δ/`delta_parts`."""
    votes = (
        (
            f"{bags}, {result.all_weightings[w].label}",
            result.certified(w).recertified(delta_parts=delta_parts),
        )
        for bags, result in (("Full bags", full), ("Half bags", half))
        for w in weightings
        if result.all_weightings[w].bound == w
    )
    return _frame(full, votes)


def bags_caption(frame: pd.DataFrame) -> str:
    """What half bags do to the TND bound."""
    full, half = frame.loc[frame["bound"] == "tnd", "value"].map(bound_words)
    sizes = (
        "with full bags and with half bags"
        if full == half
        else f"with full bags and {half} with half bags"
    )
    return (
        f"At the headline's share of δ, TND is {full} {sizes}. "
        "The headline uses the sidebar's bags alone: keeping the better size costs confidence."
    )


def weights_of(result: Result, vote: CertifiedVote) -> pd.DataFrame:
    """Each voter's weight, with its loss and scored rows if the run scored it."""
    names = vote.certificate.names
    is_scored = names == result.votes.names
    voters = weights_frame(result, []) if is_scored else pd.DataFrame({"voter": names})
    return voters.assign(weight=vote.certificate.weights)


def _frame(result: Result, votes: Iterable[tuple[str, CertifiedVote]]) -> pd.DataFrame:
    """`scored_rows` is the count that a bound divides by."""
    rows = []
    for name, vote in votes:
        certificate, bound = vote.certificate, vote.certificate.guarantee
        figures = (bound.value, certificate.delta / certificate.delta_parts, vote.test_error)
        counts = (vote.trained_rows, certificate.scored_rows, vote.rows_given_up)
        rows.append((name, vote.label, bound.id, *figures, *counts))
    frame = pd.DataFrame(rows, columns=_COLUMNS.split()).astype({"test_error": float})
    return with_own_names(frame, result)
