"""Tidy frames of one result: what the charts draw and the downloads hold."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from mvbounds.reporting.names import with_own_names
from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.result import Result
from mvbounds.runs.settings import sizes_up_to
from mvbounds.runs.sweeps import weights_row
from mvbounds.theory.bounds.own import has_failed
from mvbounds.theory.weights.weightings import keep_heaviest


def bounds_frame(
    result: Result, methods: Sequence[MethodLike], bounds: Sequence[str]
) -> pd.DataFrame:
    """One row per method and bound that applies, with the method's test error."""
    rows = []
    for method in result.methods(methods):
        vote = method.certified(result)
        low, high = vote.test_interval or (vote.test_error, vote.test_error)
        figures = {
            "test_error": vote.test_error,
            "test_low": low,
            "test_high": high,
            "holdout_bound": vote.holdout_bound,
        }
        tested = {name: np.nan if value is None else value for name, value in figures.items()}
        name = method.title if vote.certificate.is_on_a_curve else method.id
        for bound in method.bounds(result, bounds):
            if bound.value is not None and not has_failed(bound):
                row = {"weighting": name, "bound": bound.id, "value": bound.value}
                rows.append(row | {"status": bound.status, "reason": bound.reason} | tested)
    return with_own_names(pd.DataFrame(rows), result)


def parts_frame(result: Result, weighting: str, bounds: Sequence[str]) -> pd.DataFrame:
    """One row per bound: the three terms that add up to it."""
    certificate = result.weighted(weighting)
    rows = [
        {"bound": i, **asdict(result.formulas[i].parts(certificate.moments, result.delta))}
        | {"value": value}
        for i in bounds
        if (value := certificate.bounds[i].value) is not None
        and not has_failed(certificate.bounds[i])
    ]
    return with_own_names(pd.DataFrame(rows), result)


def weights_frame(result: Result, weightings: Sequence[str]) -> pd.DataFrame:
    """One row per voter: its loss, its scored rows, and a column of weights per weighting."""
    errors = result.votes.statistics.errors
    rows = errors.shared.diagonal()
    columns = {
        "voter": result.votes.names,
        "loss": np.where(rows > 0, errors.loss, np.nan),
        "scored_rows": rows,
        **{weighting: result.weighted(weighting).weights for weighting in weightings},
    }
    return with_own_names(pd.DataFrame(columns), result)


def trace_frame(result: Result, weightings: Sequence[str]) -> pd.DataFrame:
    """One row per step of each search, with its bound: in the λ form, if it has one."""
    searches = {weighting: result.weighted(weighting).search for weighting in weightings}
    rows = [
        (weighting, step, value, search.converged, not np.isnan(search.lam))
        for weighting, search in searches.items()
        if search
        for step, value in enumerate(search.trace)
    ]
    columns = ["weighting", "step", "value", "converged", "lambda_form"]
    return with_own_names(pd.DataFrame(rows, columns=columns), result)


def pruning_frame(result: Result, weighting: str, bounds: Sequence[str], kept: int) -> pd.DataFrame:
    """One row per number of heaviest voters kept, which pay KL against the full prior."""
    weights = result.weighted(weighting).weights
    sizes = sorted({*sizes_up_to(len(weights)), kept})
    rows = [{"kept": k, **weights_row(result, keep_heaviest(weights, k), bounds)} for k in sizes]
    return with_own_names(pd.DataFrame(rows), result)
