"""Train the blended vote: the voters' mean probabilities, mixed with a logistic regression's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets.inputs import Inputs
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import check_weights
from mvbounds.training.bagger import Bagger
from mvbounds.training.design import Design
from mvbounds.training.regression import Regression
from mvbounds.training.threads import in_threads
from mvbounds.training.voter import Voter
from mvbounds.training.warning_filters import quiet, silenced
from mvbounds.training.workload import TRIED_UNITS, most_regressed_rows

MEMBERS = ("voters", "regression")
_LEAST_WEIGHT = 0.1
_FOLDS = 3
_REGRESSING = 0.2  # of the progress bar


def blended(weights: Floats, summed: Floats, n_voters: int, regressed: Floats) -> Floats:
    """Rows × classes: the scores. Counting and predicting both end here."""
    return weights[0] * np.nan_to_num(summed / n_voters).clip(0, 1) + weights[1] * regressed


@dataclass(frozen=True, eq=False)
class Grown:
    """The sums of the voters' probabilities, and the voters themselves if they are kept."""

    asked: Floats
    out_of_bag: Floats  # on the first units. A unit's sum is the number of voters that it has
    failures: list[str]
    voters: list[Voter]


@dataclass(frozen=True, eq=False)
class BlendTrainer:
    """It is given the training rows alone, and their units come in random order."""

    source: Bagger
    rows: Inputs
    n_voters: int
    n_classes: int

    def train(
        self, asked: Inputs, n_jobs: int | None, progress: Progress
    ) -> tuple[Regression, Floats, Grown]:
        """The regression, the two members' weights, and what the voters say."""
        tried = min(len(self.source.units), TRIED_UNITS)
        regression, crossed = self._regress(tried, n_jobs, part_of(progress, 0, _REGRESSING))
        growing = part_of(progress, _REGRESSING, 1)
        grown = self.grow(asked.matrix, tried, n_jobs=n_jobs, progress=growing)
        weight = _least_squares(grown.out_of_bag, crossed, self.source.scored_codes[:tried])
        return regression, check_weights([weight, 1 - weight], len(MEMBERS)), grown

    def grow(
        self,
        asked: Any,
        tried: int = 0,
        *,
        keep: bool = False,
        n_jobs: int | None = None,
        progress: Progress = ignore_progress,
    ) -> Grown:
        """Each voter is dropped once it has answered, unless `keep` is set."""
        source, size = self.source, asked.shape[0]

        def fit_and_ask(index: int) -> tuple[Voter, NDArray[np.intp], list[Floats]]:
            voter, unseen = source.fit(index)
            unseen = unseen[unseen < tried]
            parts = (asked, source.scored_rows(unseen))
            return voter, unseen, [voter.probabilities(rows, self.n_classes) for rows in parts]

        grown = Grown(np.zeros((size, self.n_classes)), np.zeros((tried, self.n_classes)), [], [])
        with quiet(source.learners):
            fitted = in_threads(fit_and_ask, range(self.n_voters), n_jobs, progress)
            for voter, unseen, (on_asked, on_unseen) in fitted:
                grown.asked[:] += on_asked
                grown.out_of_bag[unseen] += on_unseen
                grown.failures.append(voter.failure)
                grown.voters.extend([voter] * keep)
        return grown

    def _regress(
        self, tried: int, n_jobs: int | None, progress: Progress
    ) -> tuple[Regression, Floats]:
        """The regression, and its cross-validated probabilities on the first units."""
        size = min(len(self.rows), most_regressed_rows(self.n_classes))
        rows, labels = self.rows.take(slice(size)), self.source.codes[:size]
        design = Design.of(rows, self.source.spellings or {}, self.n_classes)
        columns, units = design.columns(rows), self.source.units
        unit_of = units.of_row[:size]
        parts: Sequence[Any] = [
            slice(None),
            *((unit_of < tried) & (unit_of % _FOLDS != fold) for fold in range(_FOLDS)),
        ]

        def fit(part: Any) -> Regression:
            return Regression.of(design, columns[part], labels[part], self.n_classes)

        if tried < _FOLDS or unit_of.max() < _FOLDS:  # then nothing tells the two members apart
            parts = parts[:1]
        with silenced():
            whole, *folds = in_threads(fit, parts, n_jobs, progress)
        crossed = np.full((tried, self.n_classes), np.nan)
        for fold, regression in enumerate(folds):
            own = self.rows.take(units.scored_row[fold:tried:_FOLDS])
            crossed[fold::_FOLDS] = regression.probabilities(own)
        return whole, crossed


def _least_squares(out_of_bag: Floats, crossed: Floats, labels: NDArray[Any]) -> float:
    """The voters' weight at which the blend is nearest to the labels."""
    voters = out_of_bag.sum(axis=1)
    rows = np.flatnonzero((voters > 0) & ~np.isnan(crossed[:, 0]))
    apart = out_of_bag[rows] / voters[rows, None] - crossed[rows]
    if not (spread := float((apart**2).sum())):
        return 0.5
    toward = apart[np.arange(len(rows)), labels[rows]].sum() - (apart * crossed[rows]).sum()
    return float(np.clip(toward / spread, _LEAST_WEIGHT, 1 - _LEAST_WEIGHT))
