"""Simulated votes with an exact true error, on which the bounds have almost no slack.

On real voters a bound is several times the error, so even a wrong one holds. Here the oracle
bounds are at or near the true error, and only the finite-data term keeps a bound above it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mvbounds.audits.counting import Case, Claim
from mvbounds.theory.votes.codes import NOT_SCORED
from mvbounds.theory.votes.decision_rule import hard_vote
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import check_weights

# What a claimant states from votes and δ: a name, the weights that it is about, and a bound.
Statements = Iterable[tuple[str, ArrayLike, float | None]]
Rule = Callable[[Votes, float], Statements]


@dataclass(frozen=True, eq=False)
class VoteWorld:
    """Equally likely points × voters, and how a sample is drawn.

    `wrong` is 0 where the voter is right, and k where it names the k-th wrong class. With two
    classes, False and True will do.
    """

    wrong: NDArray[np.bool_ | np.int8]
    rows: int
    scored_share: float = 1.0
    shared_rows: int | None = None  # if given, each further row scores one voter alone

    @property
    def n_classes(self) -> int:
        return int(self.wrong.max()) + 1

    @property
    def labels(self) -> NDArray[np.int8]:
        """The last class wherever a voter errs, so that a tie goes to a wrong one."""
        return np.asarray(self.wrong.any(axis=1) * (self.n_classes - 1), np.int8)

    @property
    def codes(self) -> NDArray[np.int8]:
        return self.labels[:, None] - self.wrong.astype(np.int8)

    def draw(self, rng: np.random.Generator) -> Votes:
        where = rng.integers(len(self.wrong), size=self.rows)
        codes = self.codes[where]
        codes[rng.random(codes.shape) >= self.scored_share] = NOT_SCORED
        if self.shared_rows is not None:
            row, voter = np.ogrid[: self.rows, : codes.shape[1]]
            codes[(row >= self.shared_rows) & (row % codes.shape[1] != voter)] = NOT_SCORED
        return Votes.from_codes(codes, self.labels[where], np.arange(self.n_classes))

    def true_error(self, weights: ArrayLike) -> float:
        vote = hard_vote(self.codes, check_weights(weights, self.wrong.shape[1]), self.n_classes)
        return float((vote != self.labels).mean())


def _taking_turns(voters: int, hard_share: float, points: int = 300) -> NDArray[np.bool_]:
    """On each hard point, just enough of the voters err to make an equal vote wrong."""
    point = np.arange(points)[:, None]
    erring = (point + np.arange(voters)) % voters < (voters + 1) // 2
    return erring & (point < round(hard_share * points))


def _in_camps(sizes: list[int], hard_share: float, points: int = 300) -> NDArray[np.int8]:
    """On each hard point, the voters take turns in camps that name a class each. One is right."""
    camps = np.repeat(np.arange(len(sizes), dtype=np.int8), sizes)
    wrong = camps[(np.arange(points)[:, None] + np.arange(len(camps))) % len(camps)]
    wrong[round(hard_share * points) :] = 0
    return wrong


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
    "pairs share few rows": VoteWorld(_taking_turns(10, 0.03), rows=30_000, shared_rows=20),
    # The oracle MTND is 1.6 times the error here, and 4a is 0.64 times.
    "five name five classes": VoteWorld(_in_camps([1] * 5, 0.2), rows=5000),
    "five name five classes, rarely": VoteWorld(_in_camps([1] * 5, 0.01), rows=60),
    # The oracle MTND is 1.007 times the error, and TND 1.1 times.
    "ten against ten, and a stray": VoteWorld(_in_camps([10, 10, 1], 0.2), rows=3000),
}

# Above, the finite-data term can hide a factor that is an eighth too small. Here it adds less.
NARROW_WORLDS = {
    "one of two errs, on many rows": VoteWorld(_taking_turns(2, 0.8), rows=20_000),
    "five name five classes, nearly always": VoteWorld(_in_camps([1] * 5, 0.9), rows=4000),
}


def case_of(world: VoteWorld, *claimants: Rule) -> Case:
    """Draw votes from the world, and hold the claimants' bounds against the exact error."""
    true_error = lru_cache(maxsize=8)(world.true_error)  # most draws have the same weights

    def play(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
        votes = world.draw(rng)
        for claimant in claimants:
            for name, weights, bound in claimant(votes, delta):
                yield Claim(name, bound, true_error(tuple(np.ravel(weights))))

    return play
