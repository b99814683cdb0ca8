"""Tidy frames of one result: what the charts draw and the downloads hold."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from mvbounds.runs.result import Result
from mvbounds.theory.bounds.catalog import evaluate, parts
from mvbounds.theory.certificates.weighted import certify_quietly
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.weights.weightings import keep_heaviest

_STEPS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000)


def sizes_up_to(voters: int) -> list[int]:
    """Round ensemble sizes, evenly spread on a log axis, that end at `voters`."""
    return [size for size in _STEPS if size < voters] + [voters]


def bounds_frame(result: Result, weightings: Sequence[str], bounds: Sequence[str]) -> pd.DataFrame:
    """One row per weighting and bound that applies, with the weighting's test error."""
    rows = []
    for weighting in weightings:
        certificate, holdout = result.certificate(weighting), result.holdout(weighting)
        low, high = holdout.interval(result.delta) if holdout else (np.nan, np.nan)
        tested = {
            "test_error": holdout.error if holdout else np.nan,
            "test_low": low,
            "test_high": high,
            "holdout_bound": holdout.bound(result.delta) if holdout else np.nan,
        }
        for bound in (certificate.bounds[i] for i in bounds):
            if bound.value is not None:
                row = {"weighting": weighting, "bound": bound.id, "value": bound.value}
                rows.append(row | {"status": bound.status, "reason": bound.reason} | tested)
    return pd.DataFrame(rows)


def own_bounds_frame(result: Result, weightings: Sequence[str]) -> pd.DataFrame:
    """`bounds_frame`, with only each weighting's own bound."""
    own = [bounds_frame(result, [w], [result.certificate(w).guarantee.id]) for w in weightings]
    return pd.concat(own, ignore_index=True)


def parts_frame(result: Result, weighting: str, bounds: Sequence[str]) -> pd.DataFrame:
    """One row per bound: the three terms that add up to it."""
    certificate = result.certificate(weighting)
    return pd.DataFrame(
        {
            "bound": i,
            **asdict(parts(i, certificate.moments, result.delta)),
            "value": certificate.bounds[i].value,
        }
        for i in bounds
        if certificate.bounds[i].value is not None
    )


def weights_frame(result: Result, weightings: Sequence[str]) -> pd.DataFrame:
    """One row per voter: its loss, its scored rows, and a column of weights per weighting."""
    errors = result.votes.statistics.errors
    rows = errors.shared.diagonal()
    return pd.DataFrame(
        {
            "voter": result.votes.names,
            "loss": np.where(rows > 0, errors.loss, np.nan),
            "scored_rows": rows,
            **{weighting: result.certificate(weighting).weights for weighting in weightings},
        }
    )


def trace_frame(result: Result, weightings: Sequence[str]) -> pd.DataFrame:
    """One row per step of each search, with the λ form of its bound."""
    searches = {weighting: result.certificate(weighting).search for weighting in weightings}
    rows = [
        (weighting, step, value, search.converged)
        for weighting, search in searches.items()
        if search
        for step, value in enumerate(search.trace)
    ]
    return pd.DataFrame(rows, columns=["weighting", "step", "value", "converged"])


def weights_row(result: Result, weights: Floats, bounds: Sequence[str]) -> dict[str, float]:
    """The test error, the bounds and the KL of any weights."""
    certificate = certify_quietly(result.votes, weights, result.delta)
    test = result.test_votes
    values = {i: evaluate(i, certificate.moments, result.delta).value for i in bounds}
    return {
        "test_error": test.mistakes(certificate.weights).mean() if test else np.nan,
        **{i: value for i, value in values.items() if value is not None},
        "kl": certificate.moments.kl,
        "effective_voters": certificate.effective_voters,
    }


def pruning_frame(result: Result, weighting: str, bounds: Sequence[str], kept: int) -> pd.DataFrame:
    """One row per number of heaviest voters kept, which pay KL against the full prior."""
    weights = result.certificate(weighting).weights
    return pd.DataFrame(
        {"kept": k, **weights_row(result, keep_heaviest(weights, k), bounds)}
        for k in sorted({*sizes_up_to(len(weights)), kept})
    )
