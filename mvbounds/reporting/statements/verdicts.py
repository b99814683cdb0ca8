"""What newly labelled rows say about a guarantee, in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from mvbounds.reporting.statements.rules import flagged
from mvbounds.text import at_most, counted, listing, percent, quoted
from mvbounds.theory.proofs.base import Proof, is_mostly_missed
from mvbounds.theory.proofs.defer import DeferProof
from mvbounds.theory.proofs.flag import FlagProof
from mvbounds.theory.proofs.recount import Claim, Recount

_MOST_CLASSES = 3


def verdict(recount: Recount, unit: str, unlabelled: int, strangers: Sequence[Any]) -> str:
    """`strangers` are the labels that the model has no class for."""
    proof = recount.proof
    sentences = [*_on_claims(recount, unit), *_on_classes(recount, unit)]
    if recount.is_contradicted:
        sentences.append(_cause(proof))
    if isinstance(proof, DeferProof):
        found = f"It answers {percent(recount.answered / recount.rows)} of these {unit}s"
        sentences.append(
            f"{found}. The share answered has fallen from the estimated {percent(proof.share)} by "
            "more than chance explains, so more cases need a person."
            if recount.answers_fewer
            else f"{found}, against an estimated {percent(proof.share)}."
        )
    if unlabelled:
        sentences.append(f"Left out {counted(unlabelled, 'row')} without a label.")
    if strangers:
        sentences.append(f"The model has no class {listing(strangers)}, so such rows are mistakes.")
    return " ".join(sentences)


def _cause(proof: Proof) -> str:
    unlike = "rows are probably unlike those that the certificate was made on."
    if any(f.consequence in ("unanswered", "overruled") for f in proof.scope.bearing):
        return f"The certificate carries a warning, which may be the cause. If not, these {unlike}"
    if proof.scope.declared_independent:
        return (
            f"The old rows were declared independent, and may not be. If they are, these {unlike}"
        )
    if not proof.is_proved:
        return f"Your own bound may be false. If it is not, these {unlike}"
    return f"These {unlike}"


def _on_claims(recount: Recount, unit: str) -> Iterator[str]:
    proof, first, last = recount.proof, recount.claims[0], recount.claims[-1]
    if isinstance(proof, FlagProof):
        missed = f"The model misses {_share(first, unit)} {flagged(proof)}"
        yield _on_claim(missed, "the guarantee", first, proof.delta)
        false = f"It raises false alarms on {_share(last, f'flagged {unit}')}"
        yield _on_claim(false, "the limit on false alarms", last, proof.delta)
    else:
        errs = f"The model errs on {_share(first, unit)}{' that it answers' * proof.rule.may_defer}"
        yield _on_claim(errs, "the guarantee", first, proof.delta)


def _on_claim(found: str, name: str, claim: Claim, delta: float) -> str:
    if not claim.counted.rows:
        return f"{found}, so {name} cannot be tested."
    low, high = map(percent, claim.counted.interval(delta))
    found = f"{found}: {percent(claim.counted.error)} ({low} to {high})."
    if claim.limit >= 1:
        return f"{found} The certificate guarantees nothing there, so nothing contradicts it."
    verb = "contradicts" if claim.is_broken else "does not contradict"
    return f"{found} That {verb} {name} of at most {at_most(claim.limit)}."


def _on_classes(recount: Recount, unit: str) -> Iterator[str]:
    """The limits that are contradicted, and mostly missed classes that no limit protects."""
    unit = f"answered {unit}" if recount.answered < recount.rows else unit
    names, broken, unprotected = recount.proof.classes.tolist(), [], []
    for code, claim in recount.by_class.items():
        misses = f"It misses {_share(claim, unit)} of class {quoted(names[code])}"
        if claim.is_broken:
            broken.append(
                f"{misses}, which contradicts that class's limit of {at_most(claim.limit)}."
            )
        elif claim.limit >= 1 and is_mostly_missed(claim.counted.mistakes, claim.counted.rows):
            unprotected.append(f"{misses}, about which the certificate promises nothing.")
    yield from broken[:_MOST_CLASSES]
    if len(broken) > _MOST_CLASSES:
        yield f"The limits of {len(broken):,} classes are contradicted in all."
    yield from unprotected[:_MOST_CLASSES]
    if not broken and any(claim.limit < 1 for claim in recount.by_class.values()):
        yield "No class's limit is contradicted."


def _share(claim: Claim, unit: str) -> str:
    return f"{claim.counted.mistakes:,} of {counted(claim.counted.rows, unit)}"
