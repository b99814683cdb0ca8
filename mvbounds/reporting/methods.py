"""The ways to a guarantee, side by side, each with its own predictor and its cost in rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mvbounds.runs.cross_fit_run import CrossFitResult
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.weights.weightings import WEIGHTINGS

_COLUMNS = "method predictor bound value test_error trained_rows scored_rows set_aside_rows"


def full_and_half_bags(settings: Settings) -> tuple[Settings, Settings]:
    """Half bags keep the user's way of drawing. Full bags are always drawn with replacement."""
    return replace(settings, bag_fraction=1.0, replace=True), replace(settings, bag_fraction=0.5)


def tighten_frame(
    full: Result, half: Result, crossed: CrossFitResult, weightings: Sequence[str]
) -> pd.DataFrame:
    """One row per method. `scored_rows` is the count that its bound divides by."""
    trained, rows = full.votes.n_rows, []
    for bags, result in (("Full bags", full), ("Half bags", half)):
        for weighting in (w for w in weightings if result.certificate(w).guarantee.id == w):
            certificate, label = result.certificate(weighting), WEIGHTINGS[weighting].label
            scored = getattr(certificate.moments, BOUNDS[weighting].rows)
            figures = (certificate.guarantee.value, _error(result.holdout(weighting)))
            vote = f"The vote with {label} weights"
            rows.append((f"{bags}, {label}", vote, weighting, *figures, trained, scored, 0))
    folds = crossed.certificate
    figures = (folds.guarantee.value, _error(crossed.holdout))
    vote = "An equal vote of three smaller ensembles"
    rows.append(("Cross-fit", vote, "cross_fit", *figures, trained, min(folds.fold_rows), 0))
    if holdout := full.holdout("uniform"):
        figures = (holdout.bound(full.delta), holdout.error)
        vote = "The full-bag vote with uniform weights"
        rows.append(("Hold-out", vote, "holdout", *figures, trained, holdout.rows, holdout.rows))
    return pd.DataFrame(rows, columns=_COLUMNS.split())


def _error(holdout: HoldOut | None) -> float:
    return holdout.error if holdout else np.nan
