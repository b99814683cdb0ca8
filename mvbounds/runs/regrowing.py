"""A run keeps no voters, so its model grows them again from the seed.

The certificate is about the voters that were counted. So each time they are grown again, they must
answer every scored row and every test row as they did then.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.sparse_rows import stack
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress
from mvbounds.runs.cost import Cost, cost_of
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import FOLDS, make_bagger, make_fold_trainer, rows_to_test, split_of
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import POOLED_MAJORITY, Ballots


class Regrower(Protocol):
    """Grows a vote's voters again, and refuses any that are not those that were counted."""

    @property
    def data(self) -> Dataset: ...

    def cost(self, rows: int = 0) -> Cost:
        """What growing the voters takes, with their votes on so many further rows."""
        ...

    def grow(
        self, rows: Any, keep: bool, n_jobs: int | None, progress: Progress
    ) -> tuple[Sequence[Any], Ballots]:
        """The voters if they are to be kept, and what they say on `rows`."""
        ...


@dataclass(frozen=True, eq=False)
class BagRegrower:
    """The `Regrower` of a run's bagged voters."""

    data: Dataset
    settings: Settings
    counted: VoteRecord

    def cost(self, rows: int = 0) -> Cost:
        return cost_of(self.data, self.settings, rows)

    def grow(
        self, rows: Any, keep: bool, n_jobs: int | None, progress: Progress
    ) -> tuple[Sequence[Any], Ballots]:
        data, split = self.data, split_of(self.data, self.settings)
        known = [data.matrix[split.validation], rows_to_test(data, split).matrix]
        grown = make_bagger(data, self.settings, split.bagged).grow(
            range(self.settings.n_voters),
            stack([*known, rows]),
            keep=keep,
            n_jobs=n_jobs,
            progress=progress,
        )
        ends = np.cumsum([part.shape[0] for part in known])
        validation, test, asked = np.split(grown.other.T, ends)
        check_same(validation if len(validation) else grown.out_of_bag.T, self.counted.votes.codes)
        if self.counted.test_votes:
            check_same(test, self.counted.test_votes.codes)
        return grown.voters, Ballots(asked)


@dataclass(frozen=True, eq=False)
class FoldRegrower:
    """The `Regrower` of a cross-fit vote."""

    data: Dataset
    settings: Settings
    fold_answers: list[Codes]
    test_answers: Codes

    def cost(self, rows: int = 0) -> Cost:
        return cost_of(self.data, self.settings, rows, pools=True)

    def grow(
        self, rows: Any, keep: bool, n_jobs: int | None, progress: Progress
    ) -> tuple[Sequence[Any], Ballots]:
        data, split = self.data, split_of(self.data, self.settings)
        grown = make_fold_trainer(data, self.settings, split).grow(
            rows_to_test(data, split).matrix, rows, keep=keep, n_jobs=n_jobs, progress=progress
        )
        on_test, asked = grown.others
        check_same(np.concatenate(grown.answers), np.concatenate(self.fold_answers))
        answers = POOLED_MAJORITY.count(on_test, np.ones(FOLDS) / FOLDS, len(data.classes))
        check_same(answers.codes, self.test_answers)
        return grown.voters, asked


def check_same(now: Codes, counted: Codes) -> None:
    """Refuse voters that answer otherwise than they did when the certificate was made."""
    if changed := np.count_nonzero(now != counted):
        raise InputError(
            f"Grown again, the voters changed {changed:,} of the answers that the certificate "
            "counted, so it does not cover them. The learner has randomness that the seed does not "
            "reach, such as a tree inside a search's grid. Give every such part a random_state and "
            "run again, or use MajorityVoteClassifier or CrossFitClassifier, which keep the voters "
            "that they score."
        )
