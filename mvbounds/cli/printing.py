"""Results as plain tables for a terminal."""

import sys
from collections.abc import Iterable, Sequence

import numpy as np

from mvbounds import text
from mvbounds.certificates.kinds import Certificate, DecisionCertificate, WeightedCertificate
from mvbounds.display import as_warnings
from mvbounds.reporting.classes import (
    confusion_table,
    per_class_caption,
    per_class_table,
    rows_advice,
)
from mvbounds.reporting.decisions import curve_caption, curve_table
from mvbounds.reporting.statements.guarantees import statement_by
from mvbounds.reporting.tables import (
    bounds_table,
    describe,
    failure_reasons,
    measured_error,
    vacuous_reasons,
    what_holds,
)
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.result import Result

_MOST_CLASSES = 10  # to print in full
_TRY_A_RULE = (
    "A rule may do better: --defer 0.05 answers only the sure cases, and --flag CLASS "
    "--max-missed 0.2 catches one class."
)


def result_text(
    result: Result,
    vote: CertifiedVote,
    weightings: Sequence[str],
    bounds: Sequence[str],
    target_error: float | None,
) -> str:
    """The chosen vote, with the weightings' bounds or a rule's whole trade-off."""
    certificate = vote.certificate
    classes = ["", f"{vote.label}, class by class:", *_classes(certificate), ""]
    warnings = as_warnings(dict.fromkeys([*result.warnings, *certificate.warnings]))
    lines = [describe(result), ""]
    if isinstance(certificate, DecisionCertificate):
        lines += [certificate.statement, *advice(vote, target_error), *classes]
        curve = curve_table(certificate, is_short=True)
        lines += [curve.to_string(index=False), curve_caption(certificate)]
        return "\n".join([*lines, *warnings])
    is_in_table = vote.method in result.all_weightings and certificate.delta_parts == 1
    answer = [
        f"{vote.label}{'' if is_in_table else _tested(vote)}, by {certificate.guarantee.label}: "
        f"{certificate.statement}",
        *advice(vote, target_error),
        *([_TRY_A_RULE] if certificate.calls_for_a_rule else []),
    ]
    table = [
        bounds_table(result, weightings, bounds).to_string(index=False),
        "",
        *failure_reasons(result, weightings, bounds),
        *vacuous_reasons(result, weightings, bounds),
        what_holds(result),
    ]
    if is_in_table:
        lines += [*table, *classes, *answer]
    else:
        lines += [*answer, *classes, "The paper's bounds, on this run's weighted votes:", *table]
    is_weighting = isinstance(certificate, WeightedCertificate) and certificate.delta_parts == 1
    if len(bounds) == len(result.formulas) and is_weighting and not certificate.scope.withheld:
        tightest = certificate.tightest()
        lines.append(f"By {tightest.label}: {statement_by(tightest, certificate)}")
    for other in map(result.certified, result.trained):
        if other.method != vote.method and certificate.delta_parts == 1:
            title = f"{other.label}, a different predictor{_tested(other)}"
            lines.append(f"{title}: {other.certificate.statement}")
    lines += warnings
    if not result.test_votes and not vote.holdout:
        lines.append("There are no separate test rows, so there is no test error.")
    return "\n".join(lines)


def advice(vote: CertifiedVote, target_error: float | None) -> list[str]:
    return [] if target_error is None else [rows_advice(vote.certificate, target_error)]


def _tested(vote: CertifiedVote) -> str:
    return f" (test error {measured_error(vote)})" if vote.holdout else ""


def _classes(certificate: Certificate) -> list[str]:
    """With many classes, only those missed most, and the commonest confusions."""
    table, caption = per_class_table(certificate), per_class_caption(certificate)
    if len(table) <= _MOST_CLASSES:
        confusion = confusion_table(certificate).to_string(index=False)
        return [table.to_string(index=False), "", confusion, "", caption]
    worst = certificate.per_class()["missed"].nlargest(_MOST_CLASSES).index
    counts, classes = certificate.confusion().to_numpy().copy(), table["Class"].tolist()
    np.fill_diagonal(counts, 0)
    commonest = np.argsort(-counts, axis=None, kind="stable")[:_MOST_CLASSES]
    mistakes = [
        f"{text.quoted(classes[true])} as {text.quoted(classes[said])} ({counts[true, said]:,})"
        for true, said in zip(*np.unravel_index(commonest, counts.shape), strict=True)
        if counts[true, said]
    ]
    return [
        table.loc[worst].to_string(index=False),
        f"These are the {len(worst)} of {len(table):,} classes missed most. --json has them all.",
        f"Commonest confusions: {', '.join(mistakes) or 'none'}.",
        caption,
    ]


def say(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)
