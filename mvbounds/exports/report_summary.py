"""A report's first page: all that a reader needs to decide, in plain words."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mvbounds import text
from mvbounds.checks.finding import serious
from mvbounds.exports.markup import box, bullets, chart, section, table, tag
from mvbounds.exports.run_facts import RunFacts
from mvbounds.plots.decisions import trade_off
from mvbounds.reporting.classes import per_class_table
from mvbounds.reporting.decisions import estimates_per_thousand
from mvbounds.reporting.statements import columns
from mvbounds.reporting.statements.guarantees import background, promise, terms
from mvbounds.reporting.statements.rules import in_words, shortfall
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.decision import DecisionProof

MOST_CLASSES = 28  # with more, the page shows those that are missed most
_MOST_COLUMNS = 8  # the appendix has more
_CLASS_COLUMNS, _ROWS_IN_ONE_COLUMN = 4, 4


def summary(proof: Proof, run: RunFacts) -> Iterator[str]:
    predictor = proof.scope.predictor
    yield tag("h1", f"What this {predictor} is guaranteed to do")
    is_guaranteed = proof.guarantee.status == "ok"
    why = "The warning below" if proof.scope.withheld else "The appendix"
    nothing = f"These data guarantee nothing about this {predictor}. {why} says why."
    yield tag("p", promise(proof) if is_guaranteed else nothing, "promise")
    if isinstance(proof, DecisionProof):
        yield tag("p", f"{terms(proof)} {shortfall(proof)}".strip())
    if findings := serious(run.findings):
        title = tag("h2", "Warnings: read these before relying on it")
        yield box("section", [title, bullets(f.facts for f in findings)], "warnings")
    if run.column_use and (warning := columns.giveaway(run.column_use)):
        yield box("section", [tag("p", warning)], "warnings")
    rule = in_words(proof) if isinstance(proof, DecisionProof) else ""
    about = (_subject(proof, run), f"{rule} {background(proof)}".strip())
    yield section("What it is about", *(tag("p", words) for words in about))
    if isinstance(proof, DecisionProof):
        yield _rule(proof)
    else:
        yield _plain_vote(proof, run)
    if use := run.column_use:
        yield section(
            "What it looks at",
            tag("p", f"{columns.listed(use, _MOST_COLUMNS)} {columns.mattering(use)}"),
        )
    yield _classes(proof)
    if not proof.scope.withheld:
        yield section("What it assumes", bullets(_assumptions(proof)))


def _subject(proof: Proof, run: RunFacts) -> str:
    voters = len(proof.weights)
    vote = f"The vote combines the answers of {voters:,} models, called voters."
    if proof.scope.is_blend:
        own, regression = map(text.percent, proof.weights)
        vote = (
            f"The vote takes {own} of each score from many models, called voters, and "
            f"{regression} from a logistic regression."
        )
    sentences = (run.source, vote if voters > 1 else "")
    return " ".join(filter(None, sentences))


def _rule(proof: DecisionProof) -> str:
    figure = trade_off(proof).update_layout(height=215, font_size=11, legend_font_size=11)
    small = {"title_font_size": 11, "tickfont_size": 10, "title_standoff": 6}
    figure.update_xaxes(**small).update_yaxes(**small)
    if not proof.rule.may_defer:  # so low a chart has no room for the class's name
        figure.update_yaxes(title_text="Share of the class missed")
    trade = (
        "The more cases it answers, the more of its answers may be wrong."
        if proof.rule.may_defer
        else "The more cases it flags, the fewer it misses."
    )
    words = [
        tag("p", estimates_per_thousand(proof)),
        tag(
            "p", f"Each point is a rule that could be chosen, and the ring marks this one. {trade}"
        ),
    ]
    return section(
        "What the rule does", box("div", [box("div", [chart(figure)]), box("div", words)], "beside")
    )


def _plain_vote(proof: Proof, run: RunFacts) -> str:
    """The guarantee as a bar, beside the measured error and the baseline where they are known."""
    limit, baseline = proof.guarantee.value, proof.scope.baseline_error
    limit = 1.0 if limit is None else limit
    words = f"at most {text.at_most(limit)}" if limit < 1 else "no limit"
    bars = [("Guaranteed on new cases", limit, words, "limit")]
    if not proof.scope.withheld and (measured := _measured(proof, run)):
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


def _measured(proof: Proof, run: RunFacts) -> tuple[str, float] | None:
    if test := run.test_count:
        return f"Measured on {text.counted(test.rows, 'test case')}", test.error
    counts = proof.confusion().to_numpy()
    if not (cases := int(counts.sum())):
        return None
    name = f"Measured on {text.counted(cases, 'case')}"
    if not proof.counts_whole_vote:
        name += ", with part of the vote"
    return name, 1 - counts.trace() / cases


def _classes(proof: Proof) -> str:
    title = "Class by class"
    if not proof.class_counts.any():
        return section(
            title, tag("p", "No case was counted by its class, so no class has a limit.")
        )
    cells = per_class_table(proof).replace({"Limit": {"vacuous": "100%"}})
    cells.columns = pd.Index(["Class", "Cases", "Missed", "At most"])
    if len(cells) > MOST_CLASSES:
        title = f"The {MOST_CLASSES} of {len(cells):,} classes that are missed most"
        missed = proof.per_class()["missed"].fillna(0)
        cells = cells.loc[missed.nlargest(MOST_CLASSES).index]
    count = min(_CLASS_COLUMNS, math.ceil(len(cells) / _ROWS_IN_ONE_COLUMN))
    parts = np.array_split(np.arange(len(cells)), count)
    tables = box("div", (table(cells.iloc[part]) for part in parts), "classes")
    return section(title, tag("p", _class_note(proof), "note"), tables)


def _class_note(proof: Proof) -> str:
    cases = "answered cases" if proof.rule.may_defer else "cases"
    by = "" if proof.counts_whole_vote else " by the voters that never saw them"
    holds = "holds" if proof.is_proved else "holds, if the unproved bound is right,"
    missed = f"“Missed” is the share of a class's {cases} that were given another class{by}."
    if proof.scope.withheld:
        return f"{missed} New cases may be missed more often, and no limit is given."
    return (
        f"{missed} “At most” is a separate guarantee, which {holds} for all classes at once with "
        f"{text.confidence(proof.delta)} confidence."
    )


def _assumptions(proof: Proof) -> Iterator[str]:
    scope = proof.scope
    predictor, cases = scope.predictor, "cases" if scope.groups is None else "groups"
    yield (
        f"New {cases} come from the same source as those that it was checked on, with the "
        "same mix of classes, and all are independent. If the source changes, the guarantee ends."
    )
    yield (
        "No voter was checked on a case that it had learned from."
        if len(proof.weights) > 1 and not scope.is_blend
        else f"Those {cases} had no part in building, tuning or choosing the {predictor}."
    )
    rule = " and this rule" if proof.is_on_a_curve else ""
    free = " Picking a point in the picture is allowed." if proof.is_on_a_curve else ""
    yield (
        f"Answers come from exactly this {predictor}{rule}, and its settings were not picked as "
        f"the best of several tries on the same {cases}.{free}"
    )
    yield (
        f"The {cases} were not an unlucky sample. At least {text.confidence(proof.delta)} of "
        "samples give a true limit, which is what the confidence means. The limit is on a rate "
        "over many cases, and promises nothing about any one."
    )
