"""Worlds in which a rule's true rates are exact sums, and its point is picked from the curve.

Thresholds count nested sets of rows, so their limits tend to fail together, which would hide a δ
that was not split. Here each set is much larger than the one inside it, so they often fail apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mvbounds.audits.counting import Claim
from mvbounds.certificates.kinds import DecisionCertificate
from mvbounds.runs.any_model import certify_model
from mvbounds.runs.methods.decisions import DecisionMethod, Defer, Flag
from mvbounds.theory.proofs import defer, flag
from mvbounds.theory.votes.pairs import Floats

_ROWS, _GROWTH = 20_000, 1.4
_ERROR = 0.3  # among the answers, at every threshold


@dataclass(frozen=True)
class ScoreWorld:
    """A few kinds of case, and a model that gives each kind fixed probabilities."""

    scores: Floats  # kinds × classes: what the model says
    chances: Floats  # kinds × classes: how often that kind comes with that label

    def predict_proba(self, kinds: NDArray[np.intp]) -> Floats:
        return self.scores[kinds[:, 0]]

    def certificate(
        self, rng: np.random.Generator, delta: float, method: DecisionMethod
    ) -> DecisionCertificate:
        cells = rng.choice(self.chances.size, _ROWS, p=self.chances.ravel() / self.chances.sum())
        kinds, labels = np.divmod(cells, self.chances.shape[1])
        found = certify_model(self, kinds[:, None], labels, delta, groups=False, method=method)
        assert isinstance(found, DecisionCertificate)
        return found

    def error_among_answers(self, threshold: float) -> float:
        """Class 0 is always on top."""
        answered = self.chances[self.scores[:, 0] >= threshold]
        return float(answered[:, 1:].sum() / answered.sum())

    def missed(self, threshold: float) -> float:
        """The share of class 0 that is not flagged."""
        return float(
            self.chances[self.scores[:, 0] < threshold, 0].sum() / self.chances[:, 0].sum()
        )

    false_flags = error_among_answers  # both are the other classes' share of the rows over the bar


def _scores(first: list[float], classes: int) -> Floats:
    """Class 0 gets these shares, and the others divide the rest."""
    return np.array([[share] + [(1 - share) / (classes - 1)] * (classes - 1) for share in first])


def _deferring() -> ScoreWorld:
    """One kind of case lies on each threshold, and the surer kinds are rarer."""
    tops = [max(threshold, 0.28) for threshold in defer.THRESHOLDS]
    labels = [1 - _ERROR, *[_ERROR / 3] * 3]
    return ScoreWorld(_scores(tops, 4), np.outer(_GROWTH ** -np.arange(len(tops)), labels))


def _flagging() -> ScoreWorld:
    """Class 0 grows rarer as its score falls, and the other class as it rises."""
    shares = [*flag.THRESHOLDS, 0.0]
    falling = _GROWTH ** -np.arange(len(shares))
    return ScoreWorld(_scores(shares, 2), np.column_stack([falling, falling[::-1]]))


DEFERRING, FLAGGING = _deferring(), _flagging()


def _worst(name: str, limits: list[float], truths: list[float]) -> Claim:
    """The point that an adversary who knew the truth would pick."""
    limit, truth = min(zip(limits, truths, strict=True), key=lambda pair: pair[0] - pair[1])
    return Claim(name, limit, truth)


def _defer(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    """The target is out of reach, so the certificate itself picks the luckiest threshold."""
    certificate = DEFERRING.certificate(rng, delta, Defer(0.01))
    truths = list(map(DEFERRING.error_among_answers, certificate.thresholds))
    stated = DEFERRING.error_among_answers(certificate.threshold)
    yield Claim("Defer's guarantee", certificate.guarantee.value, stated)
    yield _worst("Defer's worst point", list(certificate.curve()["limit"]), truths)


def _flag(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    certificate = FLAGGING.certificate(rng, delta, Flag(0, 0.1))
    curve = certificate.curve()
    limits, false_limits = list(curve["limit"]), list(curve["false_flags_limit"])
    missed = list(map(FLAGGING.missed, curve["threshold"]))
    false = list(map(FLAGGING.false_flags, curve["threshold"]))
    stated = FLAGGING.missed(certificate.threshold)
    yield Claim("Flag's guarantee", certificate.guarantee.value, stated)
    yield _worst("Flag's worst limit on misses", limits, missed)
    yield _worst("Flag's worst limit on false alarms", false_limits, false)
    yield _worst("Flag's worst limit of either kind", limits + false_limits, missed + false)


DECISION_CASES = {"sure cases are rare": _defer, "each class thins out": _flag}
