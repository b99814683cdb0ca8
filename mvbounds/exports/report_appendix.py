"""A report's appendix: what a specialist needs to check the first page."""

from collections.abc import Iterator

import pandas as pd

from mvbounds.exports.markup import bullets, chart, section, table, tag
from mvbounds.exports.report_run import ReportedRun
from mvbounds.exports.report_summary import MOST_CLASSES
from mvbounds.plots.classes import confusion_heatmap
from mvbounds.reporting.classes import per_class_table
from mvbounds.reporting.decisions import curve_caption, curve_table
from mvbounds.reporting.tables import shown
from mvbounds.text import counted, percent
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.certificates.decision import DecisionCertificate
from mvbounds.version import versions

_MOST_WEIGHTS = 20


def appendix(certificate: Certificate, run: ReportedRun | None) -> Iterator[str]:
    yield tag("h1", "Appendix")
    yield section("The statement in full, to quote", tag("blockquote", certificate.statement))
    if warnings := run.warnings if run else certificate.warnings:
        yield section("The warnings in full, with their remedies", bullets(warnings))
    if isinstance(certificate, DecisionCertificate):
        caption = curve_caption(certificate)
        if not certificate.scope.withheld:
            caption += " Any row may be picked after seeing them. The other figures are estimates."
        yield section("Every threshold", tag("p", caption), table(curve_table(certificate)))
    if certificate.classes is not None:
        yield section(
            "Confusion matrix",
            tag("p", f"Counted on {certificate.measured_on}."),
            chart(confusion_heatmap(certificate.confusion())),
        )
        if len(certificate.classes) > MOST_CLASSES:
            yield section("Every class", table(per_class_table(certificate)))
    yield from run.sections() if run else _without_a_run(certificate)
    facts = _facts(certificate, run)
    yield section("Settings", table(pd.DataFrame(facts.items(), columns=["Setting", "Value"])))


def _without_a_run(certificate: Certificate) -> Iterator[str]:
    bounds = [bound for bound in certificate.bounds.values() if bound.value is not None]
    if len(bounds) > 1 and not certificate.scope.withheld:
        yield section(
            "Every bound on this vote",
            tag("p", "Each holds on its own. Picking the least after the fact costs confidence."),
            table(pd.DataFrame({"Bound": b.label, "Limit": shown(b)} for b in bounds)),
        )
    weights = pd.Series(certificate.weights, certificate.names)
    if weights.nunique() > 1:
        most = weights.nlargest(_MOST_WEIGHTS)
        held = f"These {len(most)} of {len(weights):,} hold {percent(most.sum())} of the weight."
        yield section(
            "The voters' weights",
            tag("p", held if len(most) < len(weights) else ""),
            table(pd.DataFrame({"Voter": most.index, "Weight": list(map(percent, most))})),
        )


def _facts(certificate: Certificate, run: ReportedRun | None) -> dict[str, str]:
    facts = {
        "Bound": certificate.guarantee.label,
        "Chance that it fails (δ)": f"{certificate.delta:g}",
    }
    if certificate.classes is not None:  # release 1.0 kept only the least count of any voter
        facts["Checked on"] = counted(certificate.n_rows, certificate.scope.unit)
    software = ", ".join(f"{name} {version}" for name, version in versions().items())
    return facts | (run.facts() if run else {}) | {"Report written with": software}
