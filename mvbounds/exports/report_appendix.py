"""A report's appendix: what a specialist needs to check the first page."""

from collections.abc import Iterator

import pandas as pd

from mvbounds.checks.finding import warnings_of
from mvbounds.exports.markup import bullets, chart, section, table, tag
from mvbounds.exports.report_summary import MOST_CLASSES
from mvbounds.exports.run_facts import RunFacts
from mvbounds.plots.classes import confusion_heatmap
from mvbounds.plots.columns import column_losses
from mvbounds.reporting.classes import per_class_table
from mvbounds.reporting.decisions import curve_caption, curve_table
from mvbounds.reporting.statements import columns
from mvbounds.reporting.statements.guarantees import measured_on, statement
from mvbounds.text import bound_words, counted, percent, shortened
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.version import versions

_MOST_WEIGHTS, _MOST_COLUMNS = 20, 500


def appendix(proof: Proof, run: RunFacts) -> Iterator[str]:
    yield tag("h1", "Appendix")
    yield section("The statement in full, to quote", tag("blockquote", statement(proof)))
    if warnings := warnings_of(run.findings):
        yield section("The warnings in full, with their remedies", bullets(warnings))
    if isinstance(proof, DecisionProof):
        caption = curve_caption(proof)
        if not proof.scope.withheld:
            caption += " Any row may be picked after seeing them. The other figures are estimates."
        yield section("Every threshold", tag("p", caption), table(curve_table(proof)))
    if use := run.column_use:
        yield section(
            "The columns that it takes",
            tag("p", columns.listed(use, _MOST_COLUMNS)),
            *([chart(column_losses(use))] if columns.foremost(use) else []),
            tag("p", columns.how_measured(use), "note"),
        )
    if proof.class_counts.any():
        yield section(
            "Confusion matrix",
            tag("p", f"Counted on {measured_on(proof)}."),
            chart(confusion_heatmap(proof.confusion())),
        )
        if len(proof.classes) > MOST_CLASSES:
            yield section("Every class", table(per_class_table(proof)))
    yield from run.sections or _without_a_run(proof)
    facts = _facts(proof, run)
    yield section("Settings", table(pd.DataFrame(facts.items(), columns=["Setting", "Value"])))


def _without_a_run(proof: Proof) -> Iterator[str]:
    bounds = [bound for bound in proof.bounds.values() if bound.value is not None]
    if len(bounds) > 1 and not proof.scope.withheld:
        yield section(
            "Every bound on this vote",
            tag("p", "Each holds on its own. Picking the least after the fact costs confidence."),
            table(
                pd.DataFrame({"Bound": b.label, "Limit": bound_words(b.value or 0)} for b in bounds)
            ),
        )
    weights = pd.Series(proof.weights, list(map(shortened, proof.names)))
    if weights.nunique() > 1:
        most = weights.nlargest(_MOST_WEIGHTS)
        held = f"These {len(most)} of {len(weights):,} hold {percent(most.sum())} of the weight."
        yield section(
            "The voters' weights",
            tag("p", held if len(most) < len(weights) else ""),
            table(pd.DataFrame({"Voter": most.index, "Weight": list(map(percent, most))})),
        )


def _facts(proof: Proof, run: RunFacts) -> dict[str, str]:
    facts = {
        "Bound": proof.guarantee.label,
        "Chance that it fails (δ)": f"{proof.delta:g}",
    }
    if proof.class_counts.any():
        facts["Checked on"] = counted(proof.n_rows, proof.scope.unit)
    software = ", ".join(f"{name} {version}" for name, version in versions().items())
    return facts | dict(run.settings) | {"Report written with": software}
