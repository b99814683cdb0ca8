"""Nearly tight cases for what picks among bounds: the tightest method, and limits by class."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mvbounds.audits.counting import Case, Claim
from mvbounds.certificates.certify import certify_quietly
from mvbounds.certificates.kinds import CrossFitCertificate, HoldOutCertificate
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.result import Result
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.table import Votes

_MISSED = 0.2  # the share of every class that the vote misses
_CLASSES = 6


def _two_of_three(rng: np.random.Generator, rows: int) -> Votes:
    """On a hard row, exactly two of three voters agree on one wrong class."""
    labels = rng.integers(_CLASSES, size=rows).astype(np.int8)
    wrong = (rng.random((rows, 1)) < _MISSED) & (rng.integers(3, size=(rows, 1)) != np.arange(3))
    return Votes.from_codes((labels[:, None] + wrong) % _CLASSES, labels, np.arange(_CLASSES))


def result_of(rng: np.random.Generator, delta: float, rows: int, is_tested: bool = True) -> Result:
    """Scored rows, test rows, folds and the blend's rows, each drawn apart.

    No voter outweighs the other two, so every method's vote errs equally often.
    """
    scored, test, crossed = (_two_of_three(rng, rows) for _ in range(3))
    labels = [crossed.label_codes[fold::3] for fold in range(3)]
    answers = [crossed.codes[fold::3, fold] for fold in range(3)]
    folds = CrossFitCertificate.of(labels, answers, crossed.classes, delta)
    trained = [CertifiedVote("cross_fit", "Cross-fit vote", folds), _blend(rng, delta, rows)]
    record = VoteRecord(scored, test if is_tested else None)
    return Result(record, delta, trained={vote.method: vote for vote in trained})


def _blend(rng: np.random.Generator, delta: float, rows: int) -> CertifiedVote:
    """It stands in for a trained one, whose mistakes would go together with the other votes'."""
    labels = rng.integers(_CLASSES, size=rows).astype(np.int8)
    counts = confusion_of(labels, (labels + (rng.random(rows) < _MISSED)) % _CLASSES, _CLASSES)
    certificate = HoldOutCertificate(counts, np.arange(_CLASSES), delta, Scope(is_blend=True))
    return CertifiedVote("blend", "Blended vote", certificate)


def _true_error(weights: Floats) -> float:
    """The vote errs on a hard row unless its one right voter has most of the weight."""
    return _MISSED * float((weights < 0.5).mean())


def _tightest(is_tested: bool, rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    certificate = result_of(rng, delta, 1500, is_tested).certificate("tightest")
    error = _MISSED if certificate.scope.is_blend else _true_error(certificate.weights)
    name = f"tightest method, {'with' if is_tested else 'without'} test rows"
    yield Claim(name, certificate.guarantee.value, error)


def _by_class(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    """Every class is missed equally often, so the least limit is the first to break."""
    result = result_of(rng, delta, 6000)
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


METHOD_CASES: dict[str, Case] = {
    "two of three err, with test rows": partial(_tightest, True),
    "two of three err, without test rows": partial(_tightest, False),
    "two of three err, in six classes": _by_class,
    "one of two errs, in five classes": _weighted_by_class,
}
