"""Every bound on real trees, in the world whose true errors are exact sums."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mvbounds.audits.counting import Case, Claim
from mvbounds.audits.grid_world import World, trials_of_draw
from mvbounds.certificates.kinds import CrossFitCertificate
from mvbounds.models.cross_fit import CrossFitClassifier
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.weights.weightings import WEIGHTINGS
from mvbounds.training.voter import Learner


def grid_case(world: World, learner: Learner, rows: int, *, leaky: bool = True) -> Case:
    """Each bound at its own optimised weights, honestly and, if `leaky`, as "leaky <id>" too.

    The C-bounds have no weighting of their own, and take that of CCTND, their nearest relative.
    """
    own = {i: i if i in WEIGHTINGS else "cctnd" for i in BOUNDS}
    weightings = sorted(set(own.values()))

    def play(rng: np.random.Generator, delta: float) -> Iterator[Claim]:
        seed = int(rng.integers(2**31))
        trials = trials_of_draw(world, seed, weightings, learner, rows, delta)  # the honest first
        for trial in trials if leaky else islice(trials, len(weightings)):
            for i in (i for i in own if own[i] == trial.weighting):
                yield Claim(
                    f"leaky {i}" if trial.leaky else i, trial.bound(i, delta), trial.true_error
                )
        where, labels = world.draw(rng, rows)
        model = CrossFitClassifier(learner.template, delta=delta, random_state=seed)
        predicted = model.fit(world.points[where], labels).predict(world.points)
        yield Claim("cross_fit", model.bound_, world.true_error(predicted))
        if leaky:
            truth, answers = (np.array_split(x, model.n_folds) for x in (labels, predicted[where]))
            bound = CrossFitCertificate.of(truth, answers, model.classes_, delta).guarantee.value
            yield Claim("leaky cross_fit", bound, world.true_error(predicted))

    return play
