"""Measure on the votes whether given test rows are suspiciously easy."""

import math

import numpy as np
import pandas as pd

from mvbounds.text import percent
from mvbounds.theory.votes.table import Votes

FAR_EASIER = "The test rows are far easier than the training rows"
_EASIER_Z = 4
_EASIER_RATIO = 0.85
_MEASURED_VOTERS = 128


def ease_warnings(votes: Votes, test: Votes) -> list[str]:
    """A question if voters err far less on given test rows than on training rows they did not see.

    That is what inexact copies do. Each class is compared with itself, since their shares may
    differ. A warning that already doubts the hold-out bound has the better diagnosis.
    """
    scope = votes.scope
    if not scope.has_given_test or scope.declared_independent:
        return []
    if any("hold-out bound" in warning for warning in scope.warnings):
        return []
    ours, theirs = _errors_by_class(votes), _errors_by_class(test)
    ours, theirs = ours.align(theirs, join="inner", axis=0)
    if ours.empty:
        return []
    shares = theirs["count"] / theirs["count"].sum()
    expected, found = shares @ ours["mean"], shares @ theirs["mean"]
    spread = np.maximum(ours["var"], theirs["var"])
    variance = shares**2 @ (spread / ours["count"] + spread / theirs["count"])
    if found >= min(_EASIER_RATIO * expected, expected - _EASIER_Z * math.sqrt(variance)):
        return []
    return [
        f"{FAR_EASIER}: the average voter errs on {percent(found)} of them, but on "
        f"{percent(expected)} of training rows of the same classes that it did not see. Are they "
        "copies of training rows, perhaps rounded or slightly changed? If so, the test error and "
        "the hold-out bound are false, and you need separate test rows. If they are new rows from "
        "an easier source, say so with groups=False or --no-groups."
    ]


def _errors_by_class(votes: Votes) -> pd.DataFrame:
    """The count, mean and variance of the share of a row's voters that err."""
    codes = votes.codes[:, :_MEASURED_VOTERS]
    scored = (codes >= 0).sum(axis=1)
    wrong = ((codes >= 0) & (codes != votes.label_codes[:, None])).sum(axis=1)
    errors = pd.Series(wrong / np.where(scored, scored, np.nan))
    return errors.groupby(votes.label_codes).agg(["count", "mean", "var"]).dropna()
