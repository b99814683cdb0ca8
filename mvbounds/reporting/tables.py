"""A result in words and formatted tables, the same on a page, in a report and in a terminal."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from mvbounds.datasets.catalog import label_of
from mvbounds.display import as_warnings
from mvbounds.reporting.names import default_weightings
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.runs.result import Result
from mvbounds.text import bound_words, confidence, counted, percent
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.own import failure_note, has_failed
from mvbounds.training.kinds import voter_kind


def unit_of(result: Result) -> str:
    """What the votes count: with groups, they hold one row of each."""
    return "row" if result.data is None or result.data.groups is None else "group"


def kind_words(label: str, voters: int) -> str:
    """A built-in kind of voter, as it reads after this count."""
    return label.lower().removesuffix("s") if voters == 1 else label.lower()


def describe(result: Result, *, split: bool = True) -> str:
    """One line on the data and the voters. Above a blended vote, the run's split would mislead."""
    votes, test, unit = result.votes, result.test_votes, unit_of(result)
    voters = counted(votes.n_voters, "voter")
    classes = counted(len(votes.classes), "class", "classes")
    if result.data and result.settings:
        kind = voter_kind(result.settings.kind).label
        kind = kind_words(kind, votes.n_voters) if isinstance(result.settings.kind, str) else kind
        facts = [label_of(result.data.name), f"{voters} ({kind})"]
        if not split:
            return " · ".join([*facts, counted(len(result.data.label_codes), "row"), classes])
        facts.append(counted(result.training_rows, f"training {unit}"))
        if result.settings.validation_share:
            facts[-1] += f", {votes.n_rows:,} of them held back to score"
    else:
        facts = ["Votes table", voters, counted(votes.n_rows, "row")]
    if len(votes.unlabelled_codes):
        facts.append(counted(len(votes.unlabelled_codes), f"unlabelled {unit}"))
    facts.append(counted(test.n_rows, f"test {unit}") if test else "no test rows")
    return " · ".join([*facts, classes])


def what_holds(result: Result) -> str:
    """The small print under a table or a chart of bounds."""
    if withheld := what_is_withheld(result):
        return withheld
    holds = f"bound holds on its own, with {confidence(result.delta)} confidence."
    if not result.repeats_tnd:
        holds += (
            " MTND goes beyond the paper: two voters that name different wrong classes count half."
        )
    if not result.own:
        return f"Each {holds}"
    return f"Each built-in {holds} A user's own bound is only as good as its proof."


def what_is_withheld(result: Result) -> str:
    """What takes the place of that small print, if a check has withheld any of the bounds."""
    scope = result.certificate("uniform").scope
    of_test = bool(result.test_votes and scope.withheld_on(test_rows=True))
    level = f"with {confidence(result.delta)} confidence"
    if scope.withheld and (of_test or not result.test_votes):
        return "Every bound is withheld."
    if scope.withheld:
        return f"The bounds from the training rows are withheld. The hold-out bound holds {level}."
    if not of_test:
        return ""
    others = "other built-in" if result.own else "other"
    return f"The hold-out bound is withheld. Each {others} bound holds on its own, {level}."


def measured_error(vote: CertifiedVote, interval: str = "") -> str:
    """The blended vote has more test rows than its run, so this says how many."""
    proof, words = vote.certificate, f"{percent(vote.test_error or 0)}{interval}"
    if not proof.scope.is_blend:
        return words
    held_out = counted(proof.n_rows, proof.scope.unit)
    return f"{words}, with {held_out} held out and {vote.trained_rows:,} to train on"


def shown(bound: Bound) -> str:
    """A bound's value, rounded up, or its status."""
    if has_failed(bound):
        return "no value"
    return bound.status if bound.value is None else bound_words(bound.value)


def bounds_table(
    result: Result, methods: Sequence[MethodLike], bounds: Sequence[str]
) -> pd.DataFrame:
    """One row of text per method. One that is no weighting has only its own guarantee."""
    rows, chosen = [], result.methods(methods)
    are_weightings = all(isinstance(method, Weighted) for method in chosen)
    for method in chosen:
        vote = method.certified(result)
        row = {"Weights" if are_weightings else "Vote": method.title}
        if vote.holdout:
            row["Test error"] = percent(vote.holdout.error)
        if not are_weightings:
            row["Guarantee"] = shown(vote.certificate.guarantee)
        if isinstance(method, Weighted):
            row |= {bound.label: shown(bound) for bound in method.bounds(result, bounds)}
            if vote.holdout:
                row["Hold-out bound"] = bound_words(vote.holdout_bound or 1)
        rows.append(row)
    return pd.DataFrame(rows).fillna("–")


def summary(result: Result) -> tuple[list[str], pd.DataFrame]:
    """What a result shows of itself in a terminal or a notebook."""
    lines = [result.certificate().statement, f"TND weights · {describe(result)}"]
    table = bounds_table(result, default_weightings(result), result.usual_bounds)
    return [*lines, *as_warnings(result.warnings)], table


def missing_reasons(result: Result, weightings: Sequence[str], bounds: Sequence[str]) -> list[str]:
    """Which bounds have no value at some or all of these weightings, and how to get one."""
    labels = defaultdict(list)
    for i in bounds:
        missing = [w for w in weightings if shown(result.weighted(w).bounds[i]) == "not applicable"]
        if missing:
            names = ", ".join(result.all_weightings[w].label for w in missing)
            where = "" if len(missing) == len(weightings) else f" at {names} weights"
            bound = result.weighted(missing[0]).bounds[i]
            labels[where, _way_to(bound, result)].append(bound.label)
    return failure_reasons(result, weightings, bounds) + [
        f"Not applicable{where}: {', '.join(names)}. {reason}"
        for (where, reason), names in labels.items()
    ]


def _way_to(bound: Bound, result: Result) -> str:
    """The bound's reason, or one that names what the dashboard offers for this run."""
    formula = result.formulas[bound.id]
    if formula.is_own or formula.count != "whole_rows":
        return bound.reason
    if result.uniform_evidence.whole_rows:
        fixed = result.all_weightings["uniform" if result.prior is None else "prior"].label
        return f"Read it at {fixed} weights, since it holds only for weights that no row chose."
    needs = "Such a bound needs rows on which every voter is scored"
    if result.settings is None:
        return f"Give every voter's prediction on the same rows. {needs}, and this file has none."
    return (
        f"Set “Validation share” to about 0.3, under “More settings”. {needs}, and here each row "
        "has trained some voter."
    )


def failure_reasons(result: Result, weightings: Sequence[str], bounds: Sequence[str]) -> list[str]:
    """Why the code of users' bounds gave no value at some or all of these weightings."""
    reasons = []
    for i in bounds:
        if failed := [w for w in weightings if has_failed(result.weighted(w).bounds[i])]:
            names = ", ".join(result.all_weightings[w].label for w in failed)
            where = "" if len(failed) == len(weightings) else f" at {names} weights"
            bound = result.weighted(failed[0]).bounds[i]
            reasons.append(failure_note(bound.label, where, bound.reason))
    return reasons


def vacuous_reasons(result: Result, weightings: Sequence[str], bounds: Sequence[str]) -> list[str]:
    """Why bounds are vacuous and what would help, with each reason given once."""
    cases: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for weighting in weightings:
        for bound in (result.weighted(weighting).bounds[i] for i in bounds):
            if shown(bound) == "vacuous" and not result.weighted(weighting).scope.withheld:
                cases[bound.reason][bound.label].append(result.all_weightings[weighting].label)
    return [
        "Vacuous: "
        + "; ".join(f"{label} at {', '.join(names)} weights" for label, names in where.items())
        + f". {reason}"
        for reason, where in cases.items()
    ]
