"""Findings about a study."""

import pandas as pd

from mvbounds.datasets import label_of
from mvbounds.reporting.names import name_in
from mvbounds.text import counted, percent


def ratios(frame: pd.DataFrame) -> str:
    sentences = []
    subjects = {
        "fo": "FO weights multiply",
        "tnd": "TND weights multiply",
        "cross_fit": "The cross-fit vote multiplies",
    }
    for weighting, runs in frame.groupby("weighting", sort=False):
        medians = runs.groupby("dataset")["ratio"].median().dropna()
        if weighting in subjects and len(medians):
            span = " to ".join(dict.fromkeys(f"{m:.2f}" for m in (medians.min(), medians.max())))
            sentences.append(
                f"{subjects[weighting]} the test error by {span} (median per data set)."
            )
    worse, better = ((frame["off_axis"] == side).sum() for side in ("worse", "better"))
    if worse or better:
        sentences.append(
            f"The log axis cannot show {counted(worse, 'ratio')} where only uniform weights made "
            f"no error, or {better:,} where only the other weights made none."
        )
    if ((frame["test_error"] == 0) & (frame["uniform_test_error"] == 0)).any():
        sentences.append("Two errors of zero count as a ratio of 1.")
    return " ".join(sentences)


def points(frame: pd.DataFrame, delta: float) -> str:
    return (
        f"{frame['below_test_error'].sum():,} of {counted(len(frame), 'point')} lie below the "
        f"diagonal, where a bound would be less than the test error. Each bound may fall below the "
        f"true error in {percent(delta)} of runs."
    )


def means(frame: pd.DataFrame) -> str:
    bounds = frame[(frame["quantity"] != "test_error") & (frame["mean"] < 1)]
    if bounds.empty:
        return "Every bound shown is vacuous or absent in every run."
    lowest = bounds.loc[bounds.groupby("dataset")["mean"].idxmin()]
    wins = [
        f"{name_in(frame, bound)} on {', '.join(map(label_of, rows['dataset']))}"
        for bound, rows in lowest.groupby("quantity")
    ]
    other = " The cross-fit bound is on another vote." * ("cross_fit" in set(frame["quantity"]))
    return (
        f"The lowest mean bound is {'; '.join(wins)}. Whiskers are one standard deviation.{other}"
    )


def comparison(frame: pd.DataFrame) -> str:
    near = int((frame["z"].abs() <= 3).sum())
    furthest = ((frame["mean"] - frame["published"]).abs() / frame["published_sd"]).max()
    return (
        f"{near} of our {len(frame)} means lie within three standard errors of the published ones. "
        f"The furthest is {furthest:.1f} published standard deviations away."
    )
