"""Nearly tight cases for what picks among bounds: the tightest method, and limits by class."""

from collections.abc import Iterator

import numpy as np

from mvbounds.audits.counting import Claim
from mvbounds.certificates.certify import certify_quietly
from mvbounds.certificates.kinds import CrossFitCertificate
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.result import Result
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes

_MISSED = 0.2  # the share of every class that the vote misses
_CLASSES = 6


def _two_of_three(rng: np.random.Generator, rows: int) -> Votes:
    """On a hard row, exactly two of three voters agree on one wrong class."""
    labels = rng.integers(_CLASSES, size=rows).astype(np.int8)
    wrong = (rng.random((rows, 1)) < _MISSED) & (rng.integers(3, size=(rows, 1)) != np.arange(3))
    return Votes.from_codes((labels[:, None] + wrong) % _CLASSES, labels, np.arange(_CLASSES))


def _result(rng: np.random.Generator, delta: float, rows: int) -> Result:
    """Scored rows, test rows and folds, each drawn apart. No voter outweighs the other two."""
    scored, test, crossed = (_two_of_three(rng, rows) for _ in range(3))
    labels = [crossed.label_codes[fold::3] for fold in range(3)]
    answers = [crossed.codes[fold::3, fold] for fold in range(3)]
    folds = CrossFitCertificate.of(labels, answers, crossed.classes, delta)
    vote = CertifiedVote("cross_fit", "Cross-fit vote", folds)
    return Result(VoteRecord(scored, test), delta, trained={vote.method: vote})


def _true_error(weights: Floats) -> float:
    """The vote errs on a hard row unless its one right voter has most of the weight."""
    return _MISSED * float((weights < 0.5).mean())


def _tightest(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    certificate = _result(rng, delta, 1500).certificate("tightest")
    yield Claim("tightest method", certificate.guarantee.value, _true_error(certificate.weights))


def _by_class(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    """Every class is missed equally often, so the least limit is the first to break."""
    result = _result(rng, delta, 6000)
    certificates = {method: result.certificate(method) for method in ("holdout", "cross_fit")}
    for name, certificate in certificates.items():
        least = certificate.per_class()["bound"].min()
        yield Claim(f"{name}, all classes", least, _true_error(certificate.weights))


def _weighted_by_class(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    """One of two voters says class 0 on a hard row, and class 0 wins the tie."""
    labels = rng.integers(1, _CLASSES, size=6000).astype(np.int8)
    wrong = (rng.random((6000, 1)) < _MISSED) & (rng.integers(2, size=(6000, 1)) == np.arange(2))
    votes = Votes.from_codes(labels[:, None] * ~wrong, labels, np.arange(_CLASSES))
    least = certify_quietly(votes, "uniform", delta).per_class()["bound"].min()
    yield Claim("tnd, all classes", least, _MISSED)


METHOD_CASES = {
    "two of three err, with test rows": _tightest,
    "two of three err, in six classes": _by_class,
    "one of two errs, in five classes": _weighted_by_class,
}
