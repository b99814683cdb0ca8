"""Results as plain tables for a terminal."""

import sys
from collections.abc import Container, Iterable, Sequence

from mvbounds import text
from mvbounds.reporting import bounds_table, describe, vacuous_reasons
from mvbounds.runs import Result
from mvbounds.theory import BOUNDS, WEIGHTINGS


def result_text(
    result: Result, headline: str, weightings: Sequence[str], bounds: Sequence[str]
) -> str:
    certificate = result.weighted(headline)
    lines = [
        describe(result),
        "",
        bounds_table(result, weightings, bounds).to_string(index=False),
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


def say(notes: Iterable[str], but: Container[str] = ()) -> None:
    for note in (note for note in notes if note not in but):
        print(f"note: {note}", file=sys.stderr)
