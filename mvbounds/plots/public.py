"""The `plot_*` functions: a result in, the dashboard's figure out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from mvbounds.exceptions import InputError, choose, own_errors
from mvbounds.plots.bounds import bounds_against_error
from mvbounds.plots.curves import bounds_along
from mvbounds.plots.margins import margins_chart
from mvbounds.plots.pairs import heatmap
from mvbounds.plots.studies import bound_points, mean_bars, ratio_boxes
from mvbounds.plots.weights import weight_bars
from mvbounds.reporting import (
    MEASURES,
    PairView,
    check_study,
    default_bounds,
    default_weightings,
    frames,
    margins_frame,
    means_frame,
    points_frame,
    ratios_frame,
    study_bounds,
    voter_order,
)
from mvbounds.runs import SWEEPS, Result
from mvbounds.theory import BOUNDS, MAIN_WEIGHTINGS, BoundRule


@own_errors
def plot_bounds(
    result: Result, weightings: Sequence[str] | None = None, bounds: Sequence[str] | None = None
) -> go.Figure:
    """Draw each weighting's bounds beside its test error.

    Parameters
    ----------
    result : Result
        From `run` or `result_from_votes`.
    weightings, bounds : sequence of str, optional
        Their ids. By default the paper's, any that whole rows allow, and your own bounds.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_bounds(mvbounds.run("moons", n_voters=5))
    """
    shown = _ids(weightings, _result(result).all_weightings, "weighting") or default_weightings(
        result
    )
    frame = frames.bounds_frame(
        result, shown, _ids(bounds, result.rules, "bound") or default_bounds(result)
    )
    if frame.empty:
        raise InputError("None of these bounds applies to this result.")
    return _on_white(bounds_against_error(frame))


@own_errors
def plot_weights(result: Result, weightings: Sequence[str] = ("fo", "tnd")) -> go.Figure:
    """Draw each voter's weight, on one axis for all the weightings.

    Parameters
    ----------
    result : Result
        From `run` or `result_from_votes`.
    weightings : sequence of str, default ("fo", "tnd")
        Their ids.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_weights(mvbounds.run("moons", n_voters=5))
    """
    shown = _ids(weightings, _result(result).all_weightings, "weighting")
    if not shown:
        raise InputError("Name at least one weighting to draw.")
    frame = frames.weights_frame(result, shown)
    panels = make_subplots(1, len(shown), shared_yaxes=True)
    for column, weighting in enumerate(shown, start=1):
        panel = weight_bars(frame, weighting, shown).update_traces(
            {"showlegend": column == 1}, {"name": "Uniform"}
        )
        panels.add_traces(panel.data, 1, column).update_xaxes(panel.layout.xaxis, col=column)
    look = {key: panel.layout[key] for key in ("legend", "margin", "font", "height", "bargap")}
    return _on_white(panels.update_yaxes(panel.layout.yaxis, col=1).update_layout(look))


@own_errors
def plot_errors(result: Result, measure: str = "correlation") -> go.Figure:
    """Draw a heatmap of which voters err together, with like voters side by side.

    Parameters
    ----------
    result : Result
        From `run` or `result_from_votes`.
    measure : {"correlation", "tandem", "split"}, default "correlation"
        The correlation of errors, how often both err, or how often exactly one does.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_errors(mvbounds.run("moons", n_voters=5))
    """
    choose(MEASURES, measure, "measure")
    pairs = PairView.of(_result(result).votes)
    return _on_white(
        heatmap(pairs.drawn(voter_order(result, pairs, "Clustering", "uniform")), measure)
    )


@own_errors
def plot_margins(result: Result, weighting: str = "uniform") -> go.Figure:
    """Draw how far the right class leads, on the validation rows or else the test rows.

    Parameters
    ----------
    result : Result
        From `run` or `result_from_votes`.
    weighting : str, default "uniform"
        A weighting's id.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_margins(mvbounds.run("moons", n_voters=5))
    """
    choose(_result(result).all_weightings, weighting, "weighting")
    return _on_white(margins_chart(margins_frame(result, weighting)))


@own_errors
def plot_sweep(table: pd.DataFrame) -> go.Figure:
    """Draw the bounds and the test error against the setting that a sweep varied.

    Parameters
    ----------
    table : DataFrame
        From `sweep`.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_sweep(mvbounds.sweep("moons", "size", n_voters=5))
    """
    if not isinstance(table, pd.DataFrame) or not {"vary", "value"} <= set(table) or table.empty:
        raise InputError("plot_sweep takes the table that mvbounds.sweep returns.")
    varied = choose(SWEEPS, table["vary"].iloc[0], "sweep")
    shown = [name for name in table if name in BOUNDS or name in table.attrs.get("own", ())]
    return _on_white(bounds_along(table, "value", varied.axis, shown, log=varied.log_axis))


@own_errors
def plot_study(table: pd.DataFrame, figure: str = "means", weighting: str = "tnd") -> go.Figure:
    """Draw one of a study's figures.

    Parameters
    ----------
    table : DataFrame
        From `study` or `read_study`.
    figure : {"means", "points", "ratios"}, default "means"
        The mean bounds, each run's bounds against its test error, or the test errors as ratios to
        that of uniform weights.
    weighting : str, default "tnd"
        The weights at which the first two show the bounds.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_study(mvbounds.study("moons", 1, n_voters=5, n_jobs=1))
    """
    check_study(table)
    choose(dict.fromkeys(table["weighting"]), weighting, "weighting")
    bounds = study_bounds(table)
    draw = {
        "means": lambda: mean_bars(means_frame(table, weighting, bounds)),
        "points": lambda: bound_points(
            points_frame(table, weighting, bounds), "test_error", "Test error"
        ),
        "ratios": lambda: ratio_boxes(ratios_frame(table, [*MAIN_WEIGHTINGS, "cross_fit"])),
    }
    return _on_white(choose(draw, figure, "figure")())


def _result(result: Any) -> Result:
    if not isinstance(result, Result):
        raise InputError(
            f"Give a result of run or result_from_votes, not a {type(result).__name__}."
        )
    return result


def _ids(given: Any, known: Mapping[str, Any], what: str) -> list[str]:
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    listed = [] if given is None else [given] if is_one else given
    ids = [one.id if isinstance(one, BoundRule) else one for one in listed]
    for one in ids:
        choose(known, one, what)
    return ids


def _on_white(figure: go.Figure) -> go.Figure:
    """Outside the dashboard there is no page's theme to show through."""
    return figure.update_layout(template="plotly_white")
