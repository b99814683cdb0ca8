"""A guarantee in words: what it promises, and what it is about."""

from dataclasses import replace

from mvbounds import text
from mvbounds.reporting.statements import findings, rules
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.flag import FlagProof
from mvbounds.theory.proofs.weighted import WeightedProof
from mvbounds.theory.votes.scope import Scope


def statement(proof: Proof) -> str:
    """The words to quote."""
    of_rule = []
    if isinstance(proof, DecisionProof):
        of_rule = [terms(proof), rules.shortfall(proof), rules.in_words(proof)]
    return " ".join(filter(None, [promise(proof), *of_rule, background(proof)]))


def promise(proof: Proof) -> str:
    """The statement's first sentence."""
    if isinstance(proof, DecisionProof) and proof.guarantee.status == "ok":
        return rules.promise(proof)
    return _promise_of(proof.guarantee, proof)


def terms(proof: Proof) -> str:
    """The confidence and the scope, which a rule's short promise leaves to a second sentence."""
    if isinstance(proof, DecisionProof) and proof.guarantee.status == "ok":
        return rules.terms(proof, _examples(proof.scope))
    return ""


def background(proof: Proof) -> str:
    """Any false alarms, the label, the baseline, and mostly missed classes."""
    opening, scope = [], proof.scope
    if isinstance(proof, FlagProof):  # a share of one class is no rival to the baseline
        opening = [rules.price(proof)]
        is_named = proof.guarantee.status == "ok"  # the promise has the label's column
        scope = replace(scope, baseline_error=None, target=None if is_named else scope.target)
    if isinstance(proof, WeightedProof) and not proof.is_proved:
        label = text.quoted(proof.quoted_formula.label)
        opening = [f"It rests on {label}, which mvbounds has not proved."]
    parts = (
        *opening,
        *_about(scope, proof.guarantee, proof.rule.may_defer),
        _missed_classes(proof),
    )
    return " ".join(filter(None, parts))


def statement_by(bound: Bound, proof: Proof) -> str:
    """What another bound than the guarantee says of the same vote."""
    return " ".join([_promise_of(bound, proof), *_about(proof.scope, bound)])


def quantity(proof: Proof) -> str:
    """What the guarantee limits and the test error measures."""
    if isinstance(proof, FlagProof):
        return f"Missed share {rules.flagged(proof)}"
    return "Error among answers" if proof.rule.may_defer else "Test error"


def measured_on(proof: Proof) -> str:
    """What the confusion matrix and the missed shares count."""
    if isinstance(proof, WeightedProof):
        return "the scored rows, each by the voters that never saw it"
    if isinstance(proof, CrossFitProof):
        return "the training rows, each by the one voter that never saw it"
    return "the held-out rows" + " that the rule answers" * proof.rule.may_defer


def _promise_of(bound: Bound, proof: Proof) -> str:
    scope = proof.scope
    if scope.withheld:
        return f"The guarantee is withheld. {scope.withheld.facts}"
    if bound.status != "ok" or bound.value is None:
        return f"{bound.label} guarantees nothing here. {bound.reason}"
    return text.guarantee(bound.value, proof.delta, _examples(scope), scope.predictor)


def _examples(scope: Scope) -> str:
    """What the guarantee is about, such as "new examples"."""
    keys = " and ".join(map(findings.key_words, scope.grouping)) or (
        scope.groups and text.quoted(scope.groups)
    )
    by = f" (by {keys})" if keys else ""
    examples = "new examples" if scope.groups is None else f"examples from new groups{by}"
    if scope.rows_given_apart:
        return f"{examples} drawn as the given test rows were"
    return f"{examples} drawn as the training rows were" if scope.has_given_test else examples


def _about(scope: Scope, bound: Bound, may_defer: bool = False) -> list[str]:
    """What is predicted, and how the bound compares with not looking at the features."""
    sentences = list(dict.fromkeys(filter(None, map(findings.in_statement, scope.bearing))))
    if scope.target:
        sentences.append(f"The label is the column {text.quoted(scope.target)}.")
    if scope.groups is not None:
        sentences.append("Each group counts equally.")
    if scope.declared_independent:
        sentences.append(
            "The rows were declared independent. If several come from one person, place or "
            "period, other such people, places or periods are not covered."
        )
    if scope.dropped_equal_rows:
        sentences.append("Equal rows were dropped, so this is about data without repeats.")
    if scope.baseline_error is not None:
        is_beaten = bound.status == "ok" and scope.is_beaten(bound)
        sentences.append(
            f"Always answering the commonest class, {text.quoted(scope.commonest_class)}, errs "
            f"on an estimated {text.percent(scope.baseline_error)}{' of all cases' * may_defer}"
            + (", so the guarantee is no better than that." if is_beaten else ".")
        )
    return sentences


def _missed_classes(proof: Proof) -> str:
    if not (names := proof.mostly_missed):
        return ""
    first, listed = proof.missed_codes[0], text.listing(names, 3)
    row = proof.class_counts[first]
    found, of_class = f"{row[first]:,} of the {row.sum():,}", f"examples of {text.quoted(names[0])}"
    if isinstance(proof, DecisionProof) and proof.rule.may_defer and proof.threshold:
        return (
            f"Where it answers, it misses most of {listed}: it finds {found} answered {of_class}."
        )
    opening, finder = "The", "it finds"
    if isinstance(proof, FlagProof):  # the plain vote may do well on a class that the rule gives up
        opening = "With this rule, the"
    elif not proof.counts_whole_vote:
        opening, finder = "Judged by the voters that never saw each example, the", "they find"
    return (
        f"{opening} {proof.scope.predictor} misses most of the "
        f"{'class' if len(names) == 1 else 'classes'} {listed}: {finder} {found} scored {of_class}."
    )
