"""The ways to a guarantee, side by side, each with its own predictor and its cost in rows."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from mvbounds.runs import CertifiedVote, Result, Settings
from mvbounds.theory import WEIGHTINGS

_COLUMNS = "method predictor bound value test_error trained_rows scored_rows set_aside_rows"


def full_and_half_bags(settings: Settings) -> tuple[Settings, Settings]:
    """Half bags keep the user's way of drawing. Full bags are always drawn with replacement."""
    return replace(settings, bag_fraction=1.0, replace=True), replace(settings, bag_fraction=0.5)


def tighten_frame(
    full: Result, half: Result, crossed: CertifiedVote, weightings: Sequence[str]
) -> pd.DataFrame:
    """One row per method. `scored_rows` is the count that its bound divides by."""
    votes = [
        (f"{bags}, {WEIGHTINGS[w].label}", f"The vote with {result.vote(w).label}", result.vote(w))
        for bags, result in (("Full bags", full), ("Half bags", half))
        for w in weightings
        if WEIGHTINGS[w].bound == w
    ]
    votes.append(("Cross-fit", "An equal vote of three smaller ensembles", crossed))
    trained, rows = full.votes.n_rows, []
    for method, predictor, vote in votes:
        bound, scored = vote.certificate.guarantee, vote.certificate.scored_rows
        rows.append((method, predictor, bound.id, bound.value, vote.test_error, trained, scored, 0))
    if holdout := full.holdout("uniform"):
        figures = (holdout.bound(full.delta), holdout.error, trained, holdout.rows, holdout.rows)
        rows.append(("Hold-out", "The full-bag vote with uniform weights", "holdout", *figures))
    return pd.DataFrame(rows, columns=_COLUMNS.split()).astype({"test_error": float})
