"""Findings about a study."""

import pandas as pd

from mvbounds.datasets.catalog import label_of
from mvbounds.reporting.names import name_in, vote_name
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.text import counted, percent

_MAIN_VOTES = ("fo", "tnd", *METHODS)


def ratios(frame: pd.DataFrame) -> str:
    if frame.empty:
        return "There is no other vote to compare with uniform weights."
    drawn = frame.dropna(subset="ratio")
    main = drawn[drawn["weighting"].isin(_MAIN_VOTES)]
    sentences = []
    for method, runs in (main if len(main) else drawn).groupby("weighting", sort=False):
        medians = runs.groupby("dataset")["ratio"].median()
        span = " to ".join(dict.fromkeys(f"{m:.2f}" for m in (medians.min(), medians.max())))
        subject = f"{name_in(frame, str(method))} weights multiply"
        if method in METHODS:
            subject = f"The {vote_name(frame, str(method)).lower()} multiplies"
        sentences.append(f"{subject} the test error by {span}.")
    if drawn.duplicated(["dataset", "weighting"]).any():
        scope = "each data set's runs" if drawn["dataset"].nunique() > 1 else "the runs"
        sentences.append(
            f"Each figure is a median of {scope}{' shown' if len(drawn) < len(frame) else ''}."
        )
    return " ".join([*sentences, *zero_errors(frame)])


def zero_errors(frame: pd.DataFrame) -> list[str]:
    """What became of the ratios in which a test error is zero."""
    sentences = []
    lost = [
        f"{counted(count, 'ratio')} where only {who} made no error"
        for side, who in (("worse", "uniform weights"), ("better", "the other vote"))
        if (count := int((frame["off_axis"] == side).sum()))
    ]
    if lost:
        sentences.append(f"A log axis cannot show {', or '.join(lost)}.")
    if ((frame["test_error"] == 0) & (frame["uniform_test_error"] == 0)).any():
        sentences.append("Two errors of zero count as a ratio of 1.")
    return sentences


def points(frame: pd.DataFrame, delta: float) -> str:
    below, vacuous = int(frame["below_test_error"].sum()), int((frame["value"] >= 1).sum())
    if vacuous == len(frame):
        return "Every bound shown is vacuous, and is drawn at 100%."
    share = f"{below:,} of {counted(len(frame), 'point')} {'lies' if below == 1 else 'lie'}"
    sentences = [
        f"{share if below else 'No point lies'} below the dashed line, where a bound is less than "
        "the test error.",
        f"A valid bound falls below the true error with a chance of at most {percent(delta)}.",
    ]
    if vacuous:
        sentences.append(f"Vacuous bounds are drawn at 100% ({counted(vacuous, 'point')}).")
    for name in _other_votes(frame["bound"]):
        sentences.append(f"The {name} bound stands at its own vote's test error.")
    return " ".join(sentences)


def means(frame: pd.DataFrame) -> str:
    bounds = frame[frame["quantity"] != "test_error"]
    useful, is_mean = bounds[bounds["mean"] < 1], int(frame["runs"].max()) > 1
    if useful.empty:
        when = " in every run" if is_mean else ""
        return f"Every bound shown is vacuous{when}, and is drawn at 100%."
    lowest = useful[useful["mean"] == useful.groupby("dataset")["mean"].transform("min")]
    winners: dict[str, list[str]] = {}
    for name, ids in lowest.groupby("dataset")["quantity"]:
        tied = " tied with ".join(name_in(frame, i) for i in ids)
        winners.setdefault(tied, []).append(label_of(str(name)))
    wins = "; ".join(f"{bound} on {', '.join(names)}" for bound, names in winners.items())
    sentences = [f"The lowest {'mean ' if is_mean else ''}bound shown is {wins}."]
    if hopeless := sorted(set(bounds["dataset"]) - set(useful["dataset"])):
        sentences.append(f"All are vacuous on {', '.join(map(label_of, hopeless))}.")
    if bounds["vacuous"].any():
        sentences.append("A vacuous bound counts as 100%.")
    if is_mean:
        sentences.append("Whiskers are one standard deviation.")
    for name in _other_votes(frame["quantity"]):
        sentences.append(f"The {name} bound is on another vote.")
    return " ".join(sentences)


def _other_votes(ids: pd.Series) -> list[str]:
    return [METHODS[i].label.lower() for i in ids.unique() if i in METHODS]


def comparison(frame: pd.DataFrame) -> str:
    near = int((frame["z"].abs() <= 3).sum())
    spread = frame["published_sd"].where(frame["published_sd"] > 0)
    furthest = ((frame["mean"] - frame["published"]).abs() / spread).max()
    noun = "mean" if frame["runs"].max() > 1 else "figure"
    finding = (
        f"{near} of our {counted(len(frame), noun)} {'lies' if near == 1 else 'lie'} within three "
        f"standard errors of the published means."
    )
    if pd.notna(furthest):
        finding += f" The furthest is {furthest:.1f} published standard deviations away."
    if zeros := int((frame["mean"] == 0).sum()):
        finding += f" A log axis cannot show {counted(zeros, noun)} of zero."
    return finding
