"""`plot_study`: one study or several in, a figure for a paper out."""

import textwrap
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from mvbounds.exceptions import choose, own_errors
from mvbounds.plots import studies as plots
from mvbounds.plots.canvas import escape_html
from mvbounds.reporting import study_frames as views
from mvbounds.reporting.names import vote_name
from mvbounds.reporting.study_captions import zero_errors
from mvbounds.reporting.study_means import (
    caveats,
    doubts,
    published_remarks,
    refuse_unpublished,
    runs_note,
)
from mvbounds.reporting.study_names import chosen_study_bounds
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.studies.published import CREDIT
from mvbounds.studies.several import StudiesLike, split_studies
from mvbounds.text import counted
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS

_WIDTH, _FONT = 321, 11  # in pixels: 8.5 cm, and a little over 8 points
_NOTE_SIGNS, _NOTE_LINE = 58, 13  # the signs in a line of a note, and its height
_MOST_UPRIGHT = 2


@own_errors
def plot_study(
    table: StudiesLike, figure: str = "means", weighting: str = "tnd", *, bounds: Any = None
) -> go.Figure:
    """Draw a figure of one study, or of several side by side, one column (8.5 cm) wide.

    Parameters
    ----------
    table : DataFrame, or a list or dict of them
        From `study` or `read_study`. Runs with different settings are drawn apart, named by those
        settings or by the dictionary's keys.
    figure : {"means", "points", "ratios", "published"}, default "means"
        The mean bounds, each run's bounds against its test error, the test errors as ratios to
        that of uniform weights, or the means against the paper's.
    weighting : str, default "tnd"
        The weights at which the first two show the bounds.
    bounds : sequence of str, optional
        The ids of the bounds that the first two show. The default is that of `study_to_latex`.

    Returns
    -------
    plotly.graph_objects.Figure
        With the extra "pdf", its ``write_image("figure.pdf")`` saves it.

    Examples
    --------
    >>> figure = mvbounds.plot_study(mvbounds.study("moons", 1, n_voters=5, n_jobs=1))
    """
    studies = split_studies(table)
    whole = pd.concat(studies, names=["in study", None])
    choose(dict.fromkeys(whole["weighting"]), weighting, "weighting")
    choose(dict.fromkeys(["means", "points", "ratios", "published"]), figure, "figure")
    shown = chosen_study_bounds(whole, bounds)
    notes = caveats(studies, [*shown, weighting] if figure in ("means", "points") else [])
    if figure == "means":
        frame = views.side_by_side(studies, lambda one: views.means_frame(one, weighting, shown))
        drawn = plots.mean_bars(frame, _MOST_UPRIGHT)
        if frame["runs"].max() > 1:
            notes.insert(0, f"{runs_note(whole)} Whiskers are one standard deviation.")
        notes.insert(0, _key(frame, whole, weighting, frame["vacuous"].any()))
    elif figure == "points":
        frame = views.side_by_side(studies, lambda one: views.points_frame(one, weighting, shown))
        drawn = plots.bound_points(frame)
        keys = sum(trace.showlegend is not False for trace in drawn.data)
        drawn.update_layout(height=300 + 20 * keys)  # room for a long legend
        notes.insert(0, _key(frame, whole, weighting, frame["value"].max() >= 1))
    elif figure == "ratios":
        methods = [*MAIN_WEIGHTINGS, *METHODS]
        frame = views.side_by_side(studies, lambda one: views.ratios_frame(one, methods))
        drawn = plots.ratio_boxes(frame, _MOST_UPRIGHT)
        notes += zero_errors(frame)
    else:
        refuse_unpublished(studies)
        frame = views.side_by_side(studies, views.comparison_frame)
        drawn = plots.ours_against_published(frame)
        notes += [CREDIT, *published_remarks(studies)]
        if zeros := int((frame["mean"] == 0).sum()):
            notes.append(f"A log axis cannot show {counted(zeros, 'mean')} of zero.")
    return _for_a_column(drawn, [*notes, *doubts(studies)])


def _key(frame: pd.DataFrame, table: pd.DataFrame, weighting: str, has_vacuous: bool) -> str:
    """Whose bounds these are, since a saved figure has no caption to say it."""
    level = f", δ = {table['delta'].iloc[0]:g}" if table["delta"].nunique() == 1 else ""
    others = [i for i in METHODS if i != weighting and (table["weighting"] == i).any()]
    sentences = [
        f"{vote_name(frame, weighting)}{level}.",
        *(f"The {METHODS[i].label.lower()} bound is on another vote." for i in others),
        *(["A vacuous bound counts as 100%."] if has_vacuous else []),
    ]
    return " ".join(sentences)


def _for_a_column(drawn: go.Figure, notes: list[str]) -> go.Figure:
    look = {"title_font_size": _FONT, "tickfont_size": _FONT - 1, "title_standoff": 6}
    drawn.update_xaxes(**look).update_yaxes(**look).update_traces(
        marker_size=5, selector={"type": "scatter"}
    )
    drawn.update_layout(
        template="plotly_white", width=_WIDTH, font_size=_FONT, legend_font_size=_FONT - 1
    )
    if lines := [line for note in notes for line in textwrap.wrap(note, _NOTE_SIGNS)]:
        room = _NOTE_LINE * len(lines)
        place = {"x": 0.01, "y": room / (drawn.layout.height + room), "yanchor": "top"}
        title = {"text": "<br>".join(escape_html(lines)), "font_size": _FONT - 2, **place}
        drawn.update_layout(title=title, height=drawn.layout.height + room, margin_b=room + 62)
    return drawn
