"""The margin bound. docs/formulas.md has its proof."""

import numpy as np
from scipy.special import ndtr

from mvbounds.theory.bounds.evidence import MARGIN_RATES, Evidence
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.bounds.whole_rows import class_masses, needs_whole_rows

_SPREADS = 2.0 ** (-np.arange(1, 21) / 2)  # σ
_LEAD = 2.0  # the lead, in standard deviations, below which a noisy vote counts as wrong


def _losses(evidence: Evidence) -> list[float]:
    """e(σ) for each σ: the chance that a noisy vote is too close, summed over the rival classes."""
    totals, count = np.zeros(len(_SPREADS)), 0
    for labels, mass, prior_mass in class_masses(evidence):
        is_rival = prior_mass > 0
        is_rival[np.arange(len(labels)), labels] = False
        row, rival = np.nonzero(is_rival)
        lead = mass[row, labels[row]] - mass[row, rival]
        lead /= np.sqrt(prior_mass[row, labels[row]] + prior_mass[row, rival])
        totals += [np.bincount(row, ndtr(_LEAD - lead / s)).clip(max=1).sum() for s in _SPREADS]
        count += len(labels)
    return (totals / count).tolist()


def margin_bound(evidence: Evidence, delta: float) -> float:
    """PAC-Bayes-kl on weights with Gaussian noise added, at δ/20 for each of 20 spreads."""
    support = evidence.prior > 0
    chi_squared = float((evidence.weights[support] ** 2 / evidence.prior[support]).sum()) - 1
    chi_squared = max(chi_squared, 0) if evidence.kl else 0  # a bound's parts ask for KL = 0
    limits = (
        kl_upper(
            loss, complexity(chi_squared / (2 * s**2), evidence.whole_rows, delta, len(_SPREADS))
        )
        for s, loss in zip(_SPREADS, evidence.measure(MARGIN_RATES, _losses), strict=True)
    )
    return float(min(limits) / ndtr(_LEAD))


MARGIN: BoundRule = BoundRule(
    "margin",
    margin_bound,
    label="Margin",
    summary="From how far the right class leads on each row. It holds for all weights.",
    gist="asks how far the right class leads",
    colour="#A05CC8",
    marker="hexagon",
    count="whole_rows",
    obstacle=needs_whole_rows,
)
