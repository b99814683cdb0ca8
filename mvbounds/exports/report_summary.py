"""A report's first page: all that a reader needs to decide, in plain words."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mvbounds import text
from mvbounds.checks.finding import serious
from mvbounds.exports.markup import box, bullets, chart, section, table, tag
from mvbounds.exports.report_run import ReportedRun
from mvbounds.plots.decisions import trade_off
from mvbounds.reporting.classes import per_class_table
from mvbounds.reporting.decisions import estimates_per_thousand
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.certificates.decision import DecisionCertificate

MOST_CLASSES = 28  # with more, the page shows those that are missed most
_CLASS_COLUMNS, _ROWS_IN_ONE_COLUMN = 4, 4


def summary(certificate: Certificate, run: ReportedRun | None) -> Iterator[str]:
    predictor = certificate.scope.predictor
    yield tag("h1", f"What this {predictor} is guaranteed to do")
    is_guaranteed = certificate.guarantee.status == "ok"
    why = "The warning below" if certificate.scope.withheld else "The appendix"
    nothing = f"These data guarantee nothing about this {predictor}. {why} says why."
    yield tag("p", certificate.promise if is_guaranteed else nothing, "promise")
    shortfall = certificate.shortfall if isinstance(certificate, DecisionCertificate) else ""
    yield tag("p", shortfall)
    if findings := serious(run.findings if run else certificate.findings):
        title = tag("h2", "Warnings: read these before relying on it")
        yield box("section", [title, bullets(f.facts for f in findings)], "warnings")
    context = certificate.context.removeprefix(shortfall).strip()
    yield section("What it is about", tag("p", _subject(certificate, run)), tag("p", context))
    if isinstance(certificate, DecisionCertificate):
        yield _rule(certificate)
    else:
        yield _plain_vote(certificate, run)
    yield _classes(certificate)
    if not certificate.scope.withheld:
        yield section("What it assumes", bullets(_assumptions(certificate)))


def _subject(certificate: Certificate, run: ReportedRun | None) -> str:
    voters = len(certificate.weights)
    vote = f"The vote combines the answers of {voters:,} models, called voters."
    sentences = (run.source if run else "", vote if voters > 1 else "")
    return " ".join(filter(None, sentences))


def _rule(certificate: DecisionCertificate) -> str:
    figure = trade_off(certificate).update_layout(height=230, font_size=11, legend_font_size=11)
    small = {"title_font_size": 11, "tickfont_size": 10, "title_standoff": 6}
    figure.update_xaxes(**small).update_yaxes(**small)
    trade = (
        "The more cases it answers, the more of its answers may be wrong."
        if certificate.rule.may_defer
        else "The more cases it flags, the fewer it misses."
    )
    words = [
        tag("p", estimates_per_thousand(certificate)),
        tag(
            "p", f"Each point is a rule that could be chosen, and the ring marks this one. {trade}"
        ),
    ]
    return section(
        "What the rule does", box("div", [box("div", [chart(figure)]), box("div", words)], "beside")
    )


def _plain_vote(certificate: Certificate, run: ReportedRun | None) -> str:
    """The guarantee as a bar, beside the measured error and the baseline where they are known."""
    limit, baseline = certificate.guarantee.value, certificate.scope.baseline_error
    limit = 1.0 if limit is None else limit
    words = f"at most {text.at_most(limit)}" if limit < 1 else "no limit"
    bars = [("Guaranteed on new cases", limit, words, "limit")]
    if not certificate.scope.withheld and (measured := _measured(certificate, run)):
        bars.append((*measured, text.percent(measured[1]), "measured"))
    if baseline is not None:
        bars.append(("Always giving the commonest class", baseline, text.percent(baseline), ""))
    longest = max(share for _, share, _, _ in bars)
    rows = (
        tag("span", name)
        + f'<span><i class="{style}" style="width: {75 * share / longest:.1f}%"></i>'
        + f"{tag('strong', figure)}</span>"
        for name, share, figure, style in bars
    )
    return section("How often it is wrong", box("div", rows, "bars"))


def _measured(certificate: Certificate, run: ReportedRun | None) -> tuple[str, float] | None:
    if run and (test := run.vote.holdout):
        return f"Measured on {text.counted(test.rows, 'test case')}", test.error
    if certificate.classes is None:
        return None
    counts = certificate.confusion().to_numpy()
    if not (cases := int(counts.sum())):
        return None
    name = f"Measured on {text.counted(cases, 'case')}"
    if not certificate.counts_whole_vote:
        name += ", with part of the vote"
    return name, 1 - counts.trace() / cases


def _classes(certificate: Certificate) -> str:
    title = "Class by class"
    if certificate.classes is None:
        return section(title, tag("p", "Release 1.0 kept no counts by class. Fit the model again."))
    cells = per_class_table(certificate).replace({"Limit": {"vacuous": "100%"}})
    cells.columns = pd.Index(["Class", "Cases", "Missed", "At most"])
    if len(cells) > MOST_CLASSES:
        title = f"The {MOST_CLASSES} of {len(cells):,} classes that are missed most"
        missed = certificate.per_class()["missed"].fillna(0)
        cells = cells.loc[missed.nlargest(MOST_CLASSES).index]
    columns = min(_CLASS_COLUMNS, math.ceil(len(cells) / _ROWS_IN_ONE_COLUMN))
    parts = np.array_split(np.arange(len(cells)), columns)
    tables = box("div", (table(cells.iloc[part]) for part in parts), "classes")
    return section(title, tag("p", _class_note(certificate), "note"), tables)


def _class_note(certificate: Certificate) -> str:
    cases = "answered cases" if certificate.rule.may_defer else "cases"
    by = "" if certificate.counts_whole_vote else " by the voters that never saw them"
    holds = "holds" if certificate.is_proved else "holds, if the unproved bound is right,"
    missed = f"“Missed” is the share of a class's {cases} that were given another class{by}."
    if certificate.scope.withheld:
        return f"{missed} New cases may be missed more often, and no limit is given."
    return (
        f"{missed} “At most” is a separate guarantee, which {holds} for all classes at once with "
        f"{text.confidence(certificate.delta)} confidence."
    )


def _assumptions(certificate: Certificate) -> Iterator[str]:
    scope = certificate.scope
    predictor, cases = scope.predictor, "cases" if scope.groups is None else "groups"
    yield (
        f"New {cases} come from the same source as those that it was checked on, with the "
        "same mix of classes, and all are independent. If the source changes, the guarantee ends."
    )
    yield (
        "No voter was checked on a case that it had learned from."
        if len(certificate.weights) > 1
        else f"Those {cases} had no part in building, tuning or choosing the {predictor}."
    )
    rule = " and this rule" if certificate.is_on_a_curve else ""
    free = " Picking a point in the picture is allowed." if certificate.is_on_a_curve else ""
    yield (
        f"Answers come from exactly this {predictor}{rule}, and its settings were not picked as "
        f"the best of several tries on the same {cases}.{free}"
    )
    yield (
        f"The {cases} were not an unlucky sample. At least {text.confidence(certificate.delta)} of "
        "samples give a true limit, which is what the confidence means. The limit is on a rate "
        "over many cases, and promises nothing about any one."
    )
