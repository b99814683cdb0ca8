"""Split a data set, grow voters on it, and keep only their votes."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.data.dataset import Dataset
from mvbounds.data.votes_table import unlabelled_note
from mvbounds.ensembles.bagger import Bagger
from mvbounds.ensembles.kinds import VOTER_KINDS, Shape
from mvbounds.ensembles.randomness import shuffled_rows
from mvbounds.ensembles.threads import Progress, ignore_progress
from mvbounds.exceptions import InputError
from mvbounds.experiments.settings import Settings
from mvbounds.text import counted, listing
from mvbounds.theory.coding import Codes, check_spelling, recode, sorted_classes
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


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The votes that the bounds use and, if there are test rows, the votes on those."""

    votes: Votes
    test_votes: Votes | None = None

    @classmethod
    def with_test(cls, votes: Votes, test: Votes) -> "Ensemble":
        """Pair two votes tables, matching their voters by name."""
        if set(votes.names) != set(test.names):
            odd = sorted(set(votes.names) ^ set(test.names))
            raise InputError(
                f"The test votes must have the same voters, but {listing(odd)} differ."
            )
        classes = sorted_classes({*votes.classes.tolist(), *test.classes.tolist()})
        codes = recode(
            test.codes[:, pd.Index(test.names).get_indexer(votes.names)], test.classes, classes
        )
        labels = recode(test.label_codes, test.classes, classes)
        check_spelling(codes, labels, classes)
        if codes.min() < 0:
            raise InputError("Test rows need a prediction from every voter: fill the empty cells.")
        spare = len(test.unlabelled_codes)
        notes = [note for note in test.notes if note != unlabelled_note(spare)]
        if spare:
            notes.append(f"Left out {counted(spare, 'row')} without a label.")
        return cls(votes, Votes.from_codes(codes, labels, classes, votes.names, notes=notes))

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the votes tables."""
        of_test = self.test_votes.notes if self.test_votes else ()
        return [*self.votes.notes, *(f"Test rows: {note}" for note in of_test)]

    @property
    def n_voters(self) -> int:
        return self.votes.n_voters

    @property
    def nbytes(self) -> int:
        """The votes, and the voters × voters tables that their statistics grow to.

        The head of an ensemble is a view, which keeps the whole of it alive.
        """
        arrays = [self.votes.codes, self.votes.unlabelled_codes, self.votes.label_codes]
        if self.test_votes:
            arrays += [self.test_votes.codes, self.test_votes.label_codes]
        whole = [array if array.base is None else array.base for array in arrays]
        voters = whole[0].size // self.votes.n_rows
        tables = 9 if len(self.votes.unlabelled_codes) else 5
        return sum(array.nbytes for array in whole) + tables * 8 * voters**2

    def head(self, voters: int) -> "Ensemble":
        """The first voters alone: the very ensemble that a smaller run would train."""
        return Ensemble(self.votes.head(voters), self.test_votes and self.test_votes.head(voters))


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
