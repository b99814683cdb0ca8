"""A run keeps no voters, so its model grows them again from the seed.

The certificate is about the voters that were counted. So each time they are grown again, they must
answer every scored row and every test row as they did then.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.inputs import Inputs
from mvbounds.datasets.sparse_rows import stack
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress
from mvbounds.runs.cost import Cost, cost_of, cost_of_blend
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import (
    FOLDS,
    make_bagger,
    make_blend_trainer,
    make_fold_trainer,
    rows_to_test,
    split_of,
)
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import POOLED_MAJORITY, Ballots
from mvbounds.theory.votes.pairs import Floats
from mvbounds.training.blend import blended
from mvbounds.training.regression import Regression
from mvbounds.training.voter import PooledVoter

_SUMMING = 1e-12  # a learner with threads of its own may add its parts in another order


class Regrower(Protocol):
    """Grows a vote's voters again, and refuses any that are not those that were counted."""

    @property
    def data(self) -> Dataset: ...

    @property
    def settings(self) -> Settings: ...

    def cost(self, rows: int = 0) -> Cost:
        """What growing the voters takes, with their votes on so many further rows."""
        ...

    def grow(
        self, rows: Inputs, keep: bool, n_jobs: int | None, progress: Progress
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
        self, rows: Inputs, keep: bool, n_jobs: int | None, progress: Progress
    ) -> tuple[Sequence[Any], Ballots]:
        data, split = self.data, split_of(self.data, self.settings)
        known = [data.matrix[split.validation], rows_to_test(data, split).matrix]
        grown = make_bagger(data, self.settings, split.bagged).grow(
            range(self.settings.n_voters),
            stack([*known, rows.matrix]),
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
        self, rows: Inputs, keep: bool, n_jobs: int | None, progress: Progress
    ) -> tuple[Sequence[Any], Ballots]:
        data, split = self.data, split_of(self.data, self.settings)
        grown = make_fold_trainer(data, self.settings, split).grow(
            rows_to_test(data, split).matrix,
            rows.matrix,
            keep=keep,
            n_jobs=n_jobs,
            progress=progress,
        )
        on_test, asked = grown.others
        check_same(np.concatenate(grown.answers), np.concatenate(self.fold_answers))
        answers = POOLED_MAJORITY.count(on_test, np.ones(FOLDS) / FOLDS, len(data.classes))
        check_same(answers.codes, self.test_answers)
        return grown.voters, asked


@dataclass(frozen=True, eq=False)
class BlendRegrower:
    """The `Regrower` of a blended vote. Its regression is small, and is kept."""

    data: Dataset
    settings: Settings
    regression: Regression
    weights: Floats
    counted: Floats

    def cost(self, rows: int = 0) -> Cost:
        return cost_of_blend(self.data, self.settings, rows)

    def grow(
        self, rows: Inputs, keep: bool, n_jobs: int | None, progress: Progress
    ) -> tuple[Sequence[Any], Ballots]:
        data, split = self.data, split_of(self.data, self.settings)
        asked = Inputs.stacked([rows_to_test(data, split).inputs, rows])
        trainer = make_blend_trainer(data, self.settings, split)
        grown = trainer.grow(asked.matrix, keep=keep, n_jobs=n_jobs, progress=progress)
        regressed = self.regression.probabilities(asked)
        scores = blended(self.weights, grown.asked, trainer.n_voters, regressed)
        again, new = np.split(scores, [len(self.counted)])
        _refuse_any(abs(again - self.counted).max(axis=1) > _SUMMING)
        voters = [PooledVoter(grown.voters, trainer.n_classes), self.regression]
        return voters, Ballots.of_scores(new)


def check_same(now: Codes, counted: Codes) -> None:
    """Refuse voters that answer otherwise than they did when the certificate was made."""
    _refuse_any(now != counted)


def _refuse_any(is_changed: NDArray[np.bool_]) -> None:
    if changed := np.count_nonzero(is_changed):
        raise InputError(
            f"Grown again, the voters changed {changed:,} of the answers that the certificate "
            "counted, so it does not cover them. If the result was made with other releases, run "
            "it again. Otherwise the learner has randomness that the seed does not reach, such as "
            "a tree inside a search's grid. Give every such part a random_state and run again, or "
            "use MajorityVoteClassifier or CrossFitClassifier, which keep the voters that they "
            "score."
        )
