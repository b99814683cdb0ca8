"""The split-kl bound: CCTND's parabola, from limits on the pair statistics alone."""

from mvbounds.theory.bounds.cctnd import least_shifted_moment
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.ranges import pair_range
from mvbounds.theory.bounds.rule import BoundRule


def split_kl_bound(evidence: Evidence, delta: float) -> float:
    """E[W] = t + s/2, and the limits on t and s do not depend on μ, so μ is free."""
    _, t_high = pair_range(evidence.tandem, evidence.kl, evidence.pair_rows, delta)
    s_low, s_high = pair_range(evidence.split, evidence.kl, evidence.pair_rows, delta)
    return least_shifted_moment(t_high + s_low / 2, t_high + s_high / 2, t_high)


SKL: BoundRule = BoundRule(
    "skl",
    split_kl_bound,
    label="Split-kl",
    summary="The shifted tandem bound, from limits on “both err” and on “exactly one errs”.",
    gist="counts pairs in two ways",
    colour="#9C4F7C",
    marker="triangle-left",
    count="pair_rows",
)
