"""The `plot_*` functions: a result in, the dashboard's figure out."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from mvbounds.certificates.kinds import DecisionCertificate
from mvbounds.exceptions import InputError, choose, own_errors
from mvbounds.plots.bounds import bounds_against_error
from mvbounds.plots.curves import bounds_along
from mvbounds.plots.decisions import trade_off
from mvbounds.plots.margins import margins_chart
from mvbounds.plots.pairs import heatmap
from mvbounds.plots.weights import weight_bars
from mvbounds.reporting import frames
from mvbounds.reporting.margins import margins_frame
from mvbounds.reporting.names import chosen_bounds, chosen_methods, named_ids
from mvbounds.reporting.pair_frames import MEASURES, PairView
from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.result import Result
from mvbounds.runs.sweeps import SWEEPS
from mvbounds.theory.bounds.catalog import BOUNDS


@own_errors
def plot_bounds(
    result: Result,
    weightings: Sequence[MethodLike] | None = None,
    bounds: Sequence[str] | None = None,
) -> go.Figure:
    """Draw each method's bounds beside its test error.

    Parameters
    ----------
    result : Result
        From `run` or `result_from_votes`.
    weightings : sequence, optional
        Any methods. By default, the paper's weightings.
    bounds : sequence of str, optional
        Their ids. By default the paper's, any that whole rows allow, and your own bounds.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_bounds(mvbounds.run("moons", n_voters=5))
    """
    methods = chosen_methods(_result(result), weightings)
    frame = frames.bounds_frame(result, methods, chosen_bounds(result, bounds))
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
    shown = named_ids(weightings, _result(result).all_weightings, "weighting")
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
    measure : {"correlation", "tandem", "split", "same_wrong"}, default "correlation"
        The correlation of errors, how often both err, how often exactly one does, or how often
        both name the same wrong class.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> figure = mvbounds.plot_errors(mvbounds.run("moons", n_voters=5))
    """
    choose(MEASURES, measure, "measure")
    return _on_white(heatmap(PairView.of(_result(result).votes).clustered(), measure))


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
def plot_decisions(certificate: DecisionCertificate) -> go.Figure:
    """Draw a rule's whole trade-off, with its target and the point that it chose.

    Parameters
    ----------
    certificate : DecisionCertificate
        A certificate of `Defer` or `Flag`, from `Result.certificate` or `certify_model`.

    Returns
    -------
    plotly.graph_objects.Figure
        The dashboard's own figure.

    Examples
    --------
    >>> result = mvbounds.run("moons", n_voters=5)
    >>> figure = mvbounds.plot_decisions(result.certificate(mvbounds.Defer(0.1)))
    """
    if not isinstance(certificate, DecisionCertificate):
        raise InputError(
            "plot_decisions takes the certificate of a rule, such as "
            f"result.certificate(mvbounds.Defer(0.05)), not a {type(certificate).__name__}."
        )
    return _on_white(trade_off(certificate))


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


def _result(result: Any) -> Result:
    if not isinstance(result, Result):
        raise InputError(
            f"Give a result of run or result_from_votes, not a {type(result).__name__}."
        )
    return result


def _on_white(figure: go.Figure) -> go.Figure:
    """Outside the dashboard there is no page's theme to show through."""
    return figure.update_layout(template="plotly_white")
