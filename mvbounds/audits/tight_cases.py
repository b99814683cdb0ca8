"""Simulated votes with an exact true error, on which the bounds have almost no slack.

On real voters a bound is several times the error, so even a wrong one holds. Here the oracle
bounds equal the true error, and only the finite-data term keeps a bound above it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mvbounds.audits.counting import Case, Claim
from mvbounds.theory import (
    NOT_SCORED,
    HoldOut,
    Votes,
    certify_folds,
    certify_quietly,
    check_weights,
    hard_vote,
)

# What a rule states from votes and δ: a name, the weights that it is about, and a bound.
Statements = Iterable[tuple[str, ArrayLike, float | None]]
Rule = Callable[[Votes, float], Statements]


@dataclass(frozen=True, eq=False)
class VoteWorld:
    """Equally likely points × voters, True where the voter errs, and how a sample is drawn."""

    wrong: NDArray[np.bool_]
    rows: int
    scored_share: float = 1.0

    @property
    def labels(self) -> NDArray[np.int8]:
        """Class 1 wherever a voter errs, so that a tie goes to the wrong class."""
        return np.asarray(self.wrong.any(axis=1), np.int8)

    @property
    def codes(self) -> NDArray[np.int8]:
        return self.labels[:, None] ^ self.wrong

    def draw(self, rng: np.random.Generator) -> Votes:
        where = rng.integers(len(self.wrong), size=self.rows)
        codes = self.codes[where]
        codes[rng.random(codes.shape) >= self.scored_share] = NOT_SCORED
        return Votes.from_codes(codes, self.labels[where], np.array([0, 1]))

    def true_error(self, weights: ArrayLike) -> float:
        vote = hard_vote(self.codes, check_weights(weights, self.wrong.shape[1]), 2)
        return float((vote != self.labels).mean())


def _taking_turns(voters: int, hard_share: float, points: int = 300) -> NDArray[np.bool_]:
    """On each hard point, just enough of the voters err to make an equal vote wrong."""
    point = np.arange(points)[:, None]
    erring = (point + np.arange(voters)) % voters < (voters + 1) // 2
    return erring & (point < round(hard_share * points))


def equally_good(voters: int, error: float, points: int = 500) -> NDArray[np.bool_]:
    """Each voter errs on points of its own, so the one that looks best is only lucky."""
    ranks = np.tile(np.arange(points)[:, None], voters)
    return np.random.default_rng(0).permuted(ranks, axis=0) < round(error * points)


WORLDS = {
    "one of two errs": VoteWorld(_taking_turns(2, 0.2), rows=5000),
    "one of two errs, rarely": VoteWorld(_taking_turns(2, 0.02), rows=500),
    "one of two errs, out-of-bag": VoteWorld(_taking_turns(2, 0.2), rows=5000, scored_share=0.37),
    "two of three err": VoteWorld(_taking_turns(3, 0.2), rows=6000),
    "the luckiest of 100": VoteWorld(equally_good(100, 0.15), rows=30),
}


def case_of(world: VoteWorld, *rules: Rule) -> Case:
    """Draw votes from the world, and hold the rules' claims against the exact error."""

    def play(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
        votes = world.draw(rng)
        for rule in rules:
            for name, weights, bound in rule(votes, delta):
                yield Claim(name, bound, world.true_error(weights))

    return play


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
    certificate = certify_folds(labels, answers, votes.classes, delta)
    yield "cross_fit", np.ones(folds), certificate.guarantee.value


# The library's own bounds, by the world in which they are nearly tight.
_RULES: dict[str, list[Rule]] = {
    "one of two errs": [_every_bound, _hold_out],
    "one of two errs, rarely": [_every_bound, _hold_out],
    "one of two errs, out-of-bag": [_every_bound],
    "two of three err": [_cross_fit],
    "the luckiest of 100": [_best_voter],
}
TIGHT_CASES = {name: case_of(WORLDS[name], *rules) for name, rules in _RULES.items()}
