"""Two-sided limits on the measured rates, each at δ/2, which several families share."""

from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import complexity, kl_lower, kl_upper


def gibbs_range(evidence: Evidence, delta: float) -> tuple[float, float]:
    budget = complexity(evidence.kl, evidence.rows, delta, delta_parts=2)
    return kl_lower(evidence.gibbs, budget), kl_upper(evidence.gibbs, budget)


def pair_range(rate: float, kl: float, rows: float, delta: float) -> tuple[float, float]:
    budget = complexity(2 * kl, rows, delta, delta_parts=2)
    return kl_lower(rate, budget), kl_upper(rate, budget)
