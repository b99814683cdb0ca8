"""Split a data set, grow voters on it, and keep only their votes."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets import Dataset, group_keys, group_name, number_groups
from mvbounds.ensembles import VOTER_KINDS, Bagger, Shape, Units, learners_of, shuffled_rows
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.ensemble import Ensemble
from mvbounds.runs.settings import Settings
from mvbounds.text import counted
from mvbounds.theory import Codes, Votes


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers from a plain random split, not a stratified one. `hidden` lose their labels.

    With groups, `train` has every row of its groups, and the others one row of each group.
    """

    train: NDArray[np.intp]
    test: NDArray[np.intp]
    hidden: NDArray[np.intp]

    @classmethod
    def of(cls, rows: int, settings: Settings, groups: NDArray[np.intp] | None = None) -> "Split":
        units = Units.of(rows, groups, settings.seed)
        tested = math.ceil(round(settings.test_share * len(units), 6))
        if tested >= len(units):
            all_units = counted(len(units), "row" if groups is None else "group")
            raise InputError(
                f"The test share leaves none of the {all_units} to train on. Lower it."
            )
        labelled = max(1, round(settings.labelled_share * (len(units) - tested)))
        test, train, hidden = np.split(
            shuffled_rows(settings.seed, len(units)), [tested, tested + labelled]
        )
        return cls(units.all_rows(train), units.scored_row[test], units.scored_row[hidden])


def make_bagger(data: Dataset, settings: Settings, rows: NDArray[np.intp]) -> Bagger:
    """The source of voters for these training rows."""
    shape = Shape(settings.max_depth, settings.max_features, data.encoder.category_positions)
    learners = learners_of(VOTER_KINDS[settings.kind], shape)
    features, codes = data.matrix[rows], data.label_codes[rows]
    groups = None if data.group_codes is None else data.group_codes[rows]
    spellings = data.encoder.spellings
    return Bagger(
        learners, features, codes, settings.bagging, settings.seed, None, spellings, groups
    )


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
    split = Split.of(len(data.y), settings, data.group_codes)
    bagger, tested = make_bagger(data, settings, split.train), len(split.test)
    other_rows = [data.matrix[split.test]]
    if len(data.classes) == 2:  # no other bound than DIS can use unlabelled rows
        other_rows.append(data.matrix[split.hidden])
        if unlabelled is not None:
            other_rows.append(data.encoder.transform(_independent(unlabelled, data, settings.seed)))
    new = range(start.n_voters if start else 0, settings.n_voters)
    grown = bagger.grow(new, np.vstack(other_rows), n_jobs=n_jobs, progress=progress)
    scored, test, spare = grown.out_of_bag.T, grown.other.T[:tested], grown.other.T[tested:]
    if start:
        scored = _beside(start.votes.codes, scored)
        spare = _beside(start.votes.unlabelled_codes, spare)
        test = _beside(start.test_votes.codes, test) if start.test_votes else test
    names = [bagger.name(index) for index in range(settings.n_voters)]
    failures = (*(start.votes.scope.failures[: start.n_voters] if start else ()), *grown.failures)
    scope = replace(data.scope, failures=failures)
    votes = Votes.from_codes(scored, bagger.scored_codes, data.classes, names, spare, scope=scope)
    if not tested:
        return Ensemble(votes)
    return Ensemble(
        votes, Votes.from_codes(test, data.label_codes[split.test], data.classes, names)
    )


def _independent(unlabelled: pd.DataFrame, data: Dataset, seed: int) -> pd.DataFrame:
    """With groups: one row of each group that the labelled table lacks."""
    if data.groups is None:
        return unlabelled
    name = group_name(data.groups)
    if not name or name not in getattr(unlabelled, "columns", ()):
        raise InputError(
            "With groups, the unlabelled rows need the group column too, under the same name. "
            "Add it, or leave them out."
        )
    new = unlabelled[~group_keys(unlabelled[name]).isin(group_keys(data.groups)).to_numpy()]
    return new.iloc[Units.of(len(new), number_groups(new[name]), seed).scored_row]


def _beside(old: Codes, new: Codes) -> Codes:
    """More columns, each still contiguous in memory."""
    return np.vstack([old.T, new.T]).T
