"""Worlds in which a rule's true rates have a closed form, and its point is picked from the curve.

An adversary who knows the truth reads the curve, and then asks for the target whose point is
likeliest to break a limit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from unittest.mock import patch

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from mvbounds.audits.counting import Case, Claim
from mvbounds.certificates.kinds import DecisionCertificate
from mvbounds.runs.any_model import certify_model
from mvbounds.runs.methods.decisions import DecisionMethod, Defer, Flag
from mvbounds.theory.bounds import band
from mvbounds.theory.bounds.holdout import lower_limit, upper_limit
from mvbounds.theory.proofs import decision, defer, flag
from mvbounds.theory.votes.pairs import Floats

_ROWS, _STEPS = 4000, 64


@dataclass(frozen=True)
class ScoreWorld:
    """A case's probability of its own class is below x with chance x to the `power`.

    With `steps`, the model gives the middle of one of so many equal steps instead, so scores tie.
    """

    power: float
    share_of_one: float
    steps: int | None = None

    def predict_proba(self, rows: Floats) -> Floats:
        of_one = (np.floor(rows * self.steps) + 0.5) / self.steps if self.steps else rows
        return np.hstack([1 - of_one, of_one])

    def draw(self, rng: np.random.Generator, rows: int = _ROWS) -> tuple[Floats, Floats]:
        labels, own = rng.random(rows) < self.share_of_one, rng.random(rows) ** (1 / self.power)
        return np.where(labels, own, 1 - own)[:, None], labels.astype(int)

    def certify(
        self, X: Floats, y: Floats, delta: float, rule: DecisionMethod
    ) -> DecisionCertificate:
        found = certify_model(self, X, y, delta, groups=False, method=rule)
        assert isinstance(found, DecisionCertificate)
        return found

    def error_among_answers(self, thresholds: ArrayLike) -> Floats:
        """Under `Defer`. It is the same for each class, and so for any mix of them."""
        edge = np.maximum(np.asarray(thresholds) + self._half_step, 0.5)
        wrong, right = (1 - edge) ** self.power, 1 - edge**self.power
        return wrong / (wrong + right)

    def missed(self, thresholds: ArrayLike) -> Floats:
        """Under a `Flag` of class 1: the share of class 0 that gets it, and of class 1 that not."""
        edge = np.asarray(thresholds) - self._half_step
        return np.array([1 - edge, edge]) ** self.power

    def false_flags(self, thresholds: ArrayLike) -> Floats:
        of_zero, of_one = self.missed(thresholds)
        false, true = (1 - self.share_of_one) * of_zero, self.share_of_one * (1 - of_one)
        return np.asarray(false / (false + true))

    @property
    def _half_step(self) -> float:
        return 0.5 / self.steps if self.steps else 0


def worst(name: str, limits: ArrayLike, truths: ArrayLike) -> Claim:
    """The limit that lies lowest against the truth."""
    pairs = zip(np.ravel(limits), np.ravel(truths), strict=True)
    return Claim(name, *min(pairs, key=lambda pair: pair[0] / max(pair[1], 1e-300)))


def _luckiest_target(limits: Floats, mistakes: ArrayLike, rows: ArrayLike, truths: Floats) -> float:
    """Of the points that some target gives, that whose few mistakes are the least likely."""
    is_reached = limits < np.minimum.accumulate(np.append(1, limits))[:-1]
    return float(limits[np.where(is_reached, binom.cdf(mistakes, rows, truths), 2).argmin()])


def _defer(world: ScoreWorld, rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    X, y = world.draw(rng)
    certify = partial(world.certify, X, y, delta)
    seen, scores = certify(Defer(0.5)), world.predict_proba(X).astype(np.float32)
    truths = world.error_among_answers(seen.thresholds)
    yield worst("Defer's worst point", seen.limits, truths)
    picked = certify(Defer(_luckiest_target(seen.limits, seen.mistakes, seen.tried, truths)))
    yield Claim("Defer's guarantee", picked.guarantee.value, truths[picked.point])

    answered = scores.max(axis=1) > np.array(seen.thresholds)[:, None]
    limits, errors = [], []
    for code in (0, 1):
        own = answered & (y == code)
        mistakes = (own & (scores.argmax(axis=1) != y)).sum(axis=1)
        picked = certify(Defer(_luckiest_target(seen.limits, mistakes, own.sum(axis=1), truths)))
        limits.append(picked.class_limits[code])
        errors.append(truths[picked.point])
    yield worst("Defer's limits by class", limits, errors)


def _flag(world: ScoreWorld, rng: np.random.Generator, delta: float) -> Iterator[Claim]:
    X, y = world.draw(rng)
    certify = partial(world.certify, X, y, delta)
    seen = certify(Flag(1, 0.5))
    curve, truths = seen.curve(), world.missed(seen.thresholds)
    yield worst("Flag's worst point", seen.limits, truths[1])
    false = world.false_flags(seen.thresholds)
    yield worst("Flag's limit on false alarms", curve["false_flags_limit"], false)

    flagged = (curve["share"] * len(y)).round()
    mistakes = [flagged - (seen.tried - seen.mistakes), seen.mistakes]
    picks = [
        certify(Flag(1, _luckiest_target(seen.limits, mistakes[c], (y == c).sum(), truths[c])))
        for c in (0, 1)
    ]
    yield Claim("Flag's guarantee", picks[1].guarantee.value, truths[1, picks[1].point])
    limits = [picked.class_limits[code] for code, picked in enumerate(picks)]
    errors = [truths[code, picked.point] for code, picked in enumerate(picks)]
    yield worst("Flag's limits by class", limits, errors)


def at_whole_delta(case: Case) -> Case:
    """The control, which must fail: every limit takes α = δ, with no band and no split."""

    def play(rng: np.random.Generator, delta: float) -> list[Claim]:
        def upper(mistakes: float, rows: float, _: float) -> float:
            return upper_limit(mistakes, rows, delta)

        with (
            patch.object(band, "level", lambda *_: delta),
            patch.object(defer, "upper_limit", upper),
            patch.object(decision, "upper_limit", upper),
            patch.object(flag, "lower_limit", lambda k, n, _: lower_limit(k, n, delta)),
        ):
            return list(case(rng, delta))

    return play


# A limit can break only where mistakes are many, so even the surest cases are often wrong for
# `Defer`. For `Flag` the classes lie further apart: few false alarms make their limit tightest.
WORLDS = {
    "Defer, continuous scores": ScoreWorld(1.5, 0.4),
    "Defer, tied scores": ScoreWorld(1.5, 0.4, _STEPS),
    "Flag, continuous scores": ScoreWorld(5, 0.5),
    "Flag, tied scores": ScoreWorld(5, 0.5, _STEPS),
}
DECISION_CASES: dict[str, Case] = {
    name: partial(_defer if name.startswith("Defer") else _flag, world)
    for name, world in WORLDS.items()
}
UNSPLIT = {f"{name}, α = δ": at_whole_delta(case) for name, case in DECISION_CASES.items()}
