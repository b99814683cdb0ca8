"""The library's own bounds, on the simulated votes where each is nearly tight."""

import numpy as np

from mvbounds.audits.tight_cases import WORLDS, Rule, Statements, case_of
from mvbounds.certificates.certify import certify_quietly
from mvbounds.certificates.kinds import CrossFitCertificate
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.votes.table import Votes


def _every_bound(votes: Votes, delta: float) -> Statements:
    """At equal weights, which keep the tie that makes the bounds tight."""
    certificate = certify_quietly(votes, "uniform", delta)
    for name, bound in {**certificate.bounds, "tightest": certificate.tightest()}.items():
        yield name, certificate.weights, bound.value


def _best_voter(votes: Votes, delta: float) -> Statements:
    certificate = certify_quietly(votes, "best", delta)
    yield "best", certificate.weights, certificate.guarantee.value


def _hold_out(votes: Votes, delta: float) -> Statements:
    weights = np.full(votes.n_voters, 1 / votes.n_voters)
    yield "holdout", weights, HoldOut.of(votes.mistakes(weights)).bound(delta)


def _cross_fit(votes: Votes, delta: float) -> Statements:
    """Voter k is scored on fold k alone."""
    folds = votes.n_voters
    labels = [votes.label_codes[fold::folds] for fold in range(folds)]
    answers = [votes.codes[fold::folds, fold] for fold in range(folds)]
    certificate = CrossFitCertificate.of(labels, answers, votes.classes, delta)
    yield "cross_fit", np.ones(folds), certificate.guarantee.value


# The library's own bounds, by the world in which they are nearly tight.
_BOUNDS: dict[str, list[Rule]] = {
    "one of two errs": [_every_bound, _hold_out],
    "one of two errs, rarely": [_every_bound, _hold_out],
    "one of two errs, out-of-bag": [_every_bound],
    "two of three err": [_cross_fit],
    "the luckiest of 100": [_best_voter],
    "pairs share few rows": [_every_bound],
    "five name five classes": [_every_bound],
    "five name five classes, rarely": [_every_bound],
    "ten against ten, and a stray": [_every_bound],
}
TIGHT_CASES = {name: case_of(WORLDS[name], *rules) for name, rules in _BOUNDS.items()}
