"""Split a data set, grow voters on it, and keep only their votes."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.data.dataset import Dataset
from mvbounds.ensembles.bagger import Bagger
from mvbounds.ensembles.kinds import VOTER_KINDS, Shape
from mvbounds.ensembles.randomness import shuffled_rows
from mvbounds.ensembles.threads import Progress, ignore_progress
from mvbounds.exceptions import InputError
from mvbounds.experiments.ensemble import Ensemble
from mvbounds.experiments.settings import Settings
from mvbounds.theory.coding import Codes
from mvbounds.theory.votes import Votes


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers from a plain random split, not a stratified one. `hidden` lose their labels."""

    train: NDArray[np.intp]
    test: NDArray[np.intp]
    hidden: NDArray[np.intp]

    @classmethod
    def of(cls, rows: int, settings: Settings) -> "Split":
        tested = math.ceil(round(settings.test_share * rows, 6))
        if tested >= rows:
            raise InputError(
                f"The test share leaves none of the {rows} rows to train on. Lower it."
            )
        labelled = max(1, round(settings.labelled_share * (rows - tested)))
        test, train, hidden = np.split(
            shuffled_rows(settings.seed, rows), [tested, tested + labelled]
        )
        return cls(train, test, hidden)


def make_bagger(data: Dataset, settings: Settings, rows: NDArray[np.intp]) -> Bagger:
    """The source of voters for these training rows."""
    shape = Shape(settings.max_depth, settings.max_features, data.encoder.category_positions)
    learners = VOTER_KINDS[settings.kind].learners(shape)
    features, codes = data.matrix[rows], data.label_codes[rows]
    return Bagger(learners, features, codes, settings.bagging, settings.seed)


def train(
    data: Dataset,
    settings: Settings,
    unlabelled: pd.DataFrame | None = None,
    *,
    start: Ensemble | None = None,
    n_jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> Ensemble:
    """Grow the ensemble. `start` is one of another size, whose voters are not grown again."""
    if start and start.n_voters >= settings.n_voters:
        return start.head(settings.n_voters)
    split = Split.of(len(data.y), settings)
    bagger, tested = make_bagger(data, settings, split.train), len(split.test)
    other_rows = [data.matrix[split.test]]
    if len(data.classes) == 2:  # no other bound than DIS can use unlabelled rows
        other_rows.append(data.matrix[split.hidden])
        if unlabelled is not None:
            other_rows.append(data.encoder.transform(unlabelled))
    new = range(start.n_voters if start else 0, settings.n_voters)
    grown = bagger.grow(new, np.vstack(other_rows), n_jobs=n_jobs, progress=progress)
    scored, test, spare = grown.out_of_bag.T, grown.other.T[:tested], grown.other.T[tested:]
    if start:
        scored = _beside(start.votes.codes, scored)
        spare = _beside(start.votes.unlabelled_codes, spare)
        test = _beside(start.test_votes.codes, test) if start.test_votes else test
    names = [bagger.name(index) for index in range(settings.n_voters)]
    votes = Votes.from_codes(scored, bagger.codes, data.classes, names, spare)
    if not tested:
        return Ensemble(votes)
    return Ensemble(
        votes, Votes.from_codes(test, data.label_codes[split.test], data.classes, names)
    )


def _beside(old: Codes, new: Codes) -> Codes:
    """More columns, each still contiguous in memory."""
    return np.vstack([old.T, new.T]).T
