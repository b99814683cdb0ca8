"""Which bound a guarantee rests on, and what was measured beside it."""

from mvbounds.reporting.statements.guarantees import quantity
from mvbounds.reporting.tables import measured_error
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.text import bound_words, percent, quoted
from mvbounds.theory.bounds.catalog import MAIN_BOUNDS
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.weighted import WeightedProof

_SPELLED_OUT = {
    "fo": "first-order bound (FO)",
    "tnd": "tandem bound (TND)",
    "mtnd": "tandem bound for many classes (MTND)",
}
_FIXED_WEIGHTS = {
    "uniform": "with equal weights",
    "best": "with all weight on the best voter",
    "prior": "at the prior's weights",
}


def basis(vote: CertifiedVote) -> str:
    """The bound, the test error, and the cost of any picking."""
    return " ".join(filter(None, (_bound(vote), _measured(vote), _picking(vote))))


def _bound(vote: CertifiedVote) -> str:
    proof: Proof = vote.certificate
    if isinstance(proof, WeightedProof):
        return _weighted(proof, vote.label)
    if isinstance(proof, CrossFitProof):
        return "The cross-fit bound, which scores each voter on the rows that it never saw."
    whose = "blended vote's" if proof.scope.is_blend else "weighted vote's"
    under = " under this rule," * proof.is_on_a_curve
    return f"A count of the {whose} mistakes{under} on rows that it never saw."


def _weighted(proof: WeightedProof, vote: str) -> str:
    bound, weighting = proof.quoted_formula, proof.weighting
    if bound.is_own:
        name = f"The added bound {quoted(bound.label)}"
    else:
        label = bound.label if "bound" in bound.label else f"{bound.label} bound"
        whose = "The paper's" if bound.id in MAIN_BOUNDS else "The"
        name = f"{whose} {_SPELLED_OUT.get(bound.id, label)}"
    if weighting not in proof.formulas:
        return f"{name}, {_FIXED_WEIGHTS.get(weighting, f'for {quoted(vote)}')}."
    minimised = "it" if weighting == bound.id else proof.formulas[weighting].label
    return f"{name}, at the weights that minimise {minimised}."


def _measured(vote: CertifiedVote) -> str:
    if vote.test_error is None:
        return ""
    interval = f" ({' to '.join(map(percent, vote.test_interval))})" if vote.test_interval else ""
    words = f"{quantity(vote.certificate)}: {measured_error(vote, interval)}."
    if vote.certificate.scope.withheld_on(test_rows=True):
        return f"{words} The test rows failed a check, so it may be far too low."
    return words


def _picking(vote: CertifiedVote) -> str:
    parts, value = vote.certificate.delta_parts, vote.certificate.guarantee.value
    if parts == 1 or vote.certificate.guarantee.status != "ok":
        return ""
    start = f"Picking the lowest of {parts} bounds splits δ {parts} ways"
    alone = vote.recertified(delta_parts=1).certificate.guarantee.value
    if alone is None or value is None or bound_words(alone) == bound_words(value):
        return f"{start}."
    return f"{start}, which raises the guarantee from {bound_words(alone)} to {bound_words(value)}."
