"""Draw many training sets from a world so small that a vote's true error is an exact sum."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from mvbounds.certificates.certify import certify_quietly
from mvbounds.progress import Progress
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.votes.codes import NOT_SCORED
from mvbounds.theory.votes.decision_rule import hard_vote
from mvbounds.theory.votes.table import Votes
from mvbounds.training.bagger import Bagger
from mvbounds.training.randomness import Bagging
from mvbounds.training.voter import Learner

_VOTERS = 7
_SIDE = 150  # points along each axis of the grid
LEARNERS = {
    # A fully grown tree memorises its bag, wrong labels and all.
    "memoriser": Learner("tree", DecisionTreeClassifier(max_features="sqrt")),
    "shallow tree": Learner("tree", DecisionTreeClassifier(max_depth=5)),
}


@dataclass(frozen=True, eq=False)
class World:
    """Equally likely points, each with its own chance of class 1."""

    points: NDArray[np.float32]
    chance_of_one: NDArray[np.float64]

    @classmethod
    def disc(cls, noise: float = 0.12) -> "World":
        """A grid with class 1 on a disc, and each label flipped with chance `noise`."""
        axis = np.linspace(-1, 1, _SIDE, dtype=np.float32)
        points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
        return cls(points, np.where((points**2).sum(axis=1) < 0.6, 1 - noise, noise))

    def draw(
        self, rng: np.random.Generator, rows: int
    ) -> tuple[NDArray[np.intp], NDArray[np.int8]]:
        """Independent examples: which points, and their labels."""
        where = rng.integers(len(self.points), size=rows)
        return where, (rng.random(rows) < self.chance_of_one[where]).astype(np.int8)

    def true_error(self, predicted: NDArray[np.integer]) -> float:
        """The exact error of a vote, from its prediction at every point."""
        return float(np.where(predicted == 1, 1 - self.chance_of_one, self.chance_of_one).mean())


@dataclass(frozen=True)
class Trial:
    """One weighting of one draw. A leaky trial scores each voter on its own training rows."""

    draw: int
    leaky: bool
    weighting: str
    moments: Evidence
    true_error: float
    holdout: HoldOut  # on fresh rows, as many as the training rows

    def bound(self, bound_id: str, delta: float) -> float | None:
        if bound_id == HOLDOUT.id:
            return self.holdout.bound(delta)
        return BOUNDS[bound_id].evaluate(self.moments, delta).value


def run_trials(draws: int, progress: Progress) -> list[Trial]:
    """The lesson's trials: memorising trees on 2,000 rows a draw, at TND weights."""
    world = World.disc()
    trials: list[Trial] = []
    for draw in range(draws):
        trials += trials_of_draw(world, draw, ["tnd"], LEARNERS["memoriser"], 2000, 0.05)
        progress((draw + 1) / draws)
    return trials


def trials_of_draw(
    world: World, draw: int, weightings: Sequence[str], learner: Learner, rows: int, delta: float
) -> Iterator[Trial]:
    """Honest and leaky trials on the same voters, with as many unlabelled rows as labelled."""
    rng = np.random.default_rng(draw)
    (where, labels), (unlabelled, _) = world.draw(rng, rows), world.draw(rng, rows)
    bagger = Bagger([learner], world.points[where], labels, Bagging(0.5), seed=draw)
    grown = bagger.grow(range(_VOTERS), world.points)
    everywhere, honest = grown.other.T, grown.out_of_bag.T
    in_bag = np.where(honest == NOT_SCORED, everywhere[where], NOT_SCORED)
    for leaky, codes in ((False, honest), (True, in_bag)):
        votes = Votes.from_codes(codes, labels, np.array([0, 1]), None, everywhere[unlabelled])
        for weighting in weightings:
            certificate = certify_quietly(votes, weighting, delta)
            error = world.true_error(hard_vote(everywhere, certificate.weights, 2))
            holdout = HoldOut(int(rng.binomial(rows, error)), rows)
            yield Trial(draw, leaky, weighting, certificate.moments, error, holdout)


def trials_frame(trials: Sequence[Trial], bounds: Sequence[str], delta: float) -> pd.DataFrame:
    """One row per trial and bound. The bounds hold for all weights, so any δ may be asked."""
    frame = pd.DataFrame(
        [
            (t.draw, t.leaky, t.weighting, i, t.bound(i, delta), t.true_error)
            for t in trials
            for i in bounds
        ],
        columns=["draw", "leaky", "weighting", "bound", "value", "true_error"],
    )
    return frame.assign(violated=frame["value"] < frame["true_error"])
