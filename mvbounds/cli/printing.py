"""Results as plain tables for a terminal."""

from collections.abc import Sequence

import pandas as pd

from mvbounds import text
from mvbounds.reporting import bounds_table, describe, study_table, vacuous_reasons
from mvbounds.runs import Result
from mvbounds.theory import BOUNDS, WEIGHTINGS


def result_text(
    result: Result, headline: str, weightings: Sequence[str], bounds: Sequence[str]
) -> str:
    certificate = result.weighted(headline)
    lines = [
        describe(result),
        "",
        _aligned(bounds_table(result, weightings, bounds)),
        "",
        *vacuous_reasons(result, weightings, bounds),
        f"Each bound holds on its own with {text.confidence(result.delta)} confidence.",
        f"{WEIGHTINGS[headline].label} weights, by {certificate.guarantee.label}: "
        + certificate.statement,
    ]
    if len(bounds) == len(BOUNDS):
        tightest = certificate.tightest()
        lines.append(f"By {tightest.label}: {certificate.scope.statement(tightest, result.delta)}")
    if crossed := result.cross_fit:
        tested = f" (test error {text.percent(crossed.holdout.error)})" if crossed.holdout else ""
        lines.append(
            f"Cross-fit vote, a different predictor{tested}: " + crossed.certificate.statement
        )
    lines += [f"Warning: {warning}" for warning in result.warnings]
    if not result.test_votes:
        lines.append("There are no separate test rows, so there is no test error.")
    return "\n".join(lines)


def study_text(table: pd.DataFrame) -> str:
    return _aligned(study_table(table))


def _aligned(table: pd.DataFrame) -> str:
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
