"""Grow bagged voters and record what each says on the rows that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.caching import cached_property
from mvbounds.precision import Merging
from mvbounds.progress import Progress, ignore_progress
from mvbounds.theory.votes.codes import NOT_SCORED, Codes
from mvbounds.training.categories import Spellings
from mvbounds.training.kinds import voter_name
from mvbounds.training.learner_output import count_rows
from mvbounds.training.randomness import Bagging, learner_seed, voter_stream
from mvbounds.training.threads import in_threads
from mvbounds.training.units import Units
from mvbounds.training.voter import Learner, Voter, is_matrix, take
from mvbounds.training.warning_filters import quiet


@dataclass(frozen=True, eq=False)
class BaggedPredictions:
    """Voters × rows class codes, out-of-bag and on other rows, and the voters if they are kept."""

    out_of_bag: Codes
    other: Codes
    voters: list[Voter]
    failures: list[str]


@dataclass(frozen=True, eq=False)
class Bagger:
    """Everything that decides voter i, for every i."""

    learners: Sequence[Learner]
    features: Any
    codes: Codes
    bagging: Bagging
    seed: int
    classes: NDArray[Any] | None = None
    spellings: Spellings | None = None
    groups: NDArray[np.intp] | None = None

    @cached_property
    def units(self) -> Units:
        return Units.of(len(self.codes), self.groups, self.seed)

    @cached_property
    def _merging(self) -> Merging | None:
        return Merging.of(self.features) if is_matrix(self.features) else None

    @property
    def scored_codes(self) -> Codes:
        """The label of each unit's scored row."""
        return self.codes[self.units.scored_row]

    def fit_on(self, learner: Learner, counts: NDArray[np.intp], seed: int) -> Voter:
        """A voter whose bag holds every row of unit u `counts[u]` times."""
        counts = counts[self.units.of_row]
        return learner.fit(
            self.features, self.codes, counts, seed, self.classes, self.spellings, self._merging
        )

    def scored_rows(self, units: NDArray[np.intp]) -> Any:
        """The features of these units' scored rows."""
        return take(self.features, self.units.scored_row[units])

    def name(self, index: int) -> str:
        return voter_name(self.learners, index)

    def bag(self, index: int) -> NDArray[np.intp]:
        """How many times each unit is in the bag of voter `index`."""
        return self.bagging.draw(voter_stream(self.seed, index), len(self.units))

    def fit(self, index: int) -> tuple[Voter, NDArray[np.intp]]:
        """Voter `index`, and its out-of-bag units."""
        rng = voter_stream(self.seed, index)
        counts = self.bagging.draw(rng, len(self.units))
        voter = self.fit_on(self._learner(index), counts, learner_seed(rng))
        return voter, np.flatnonzero(counts == 0)

    def grow(
        self,
        indices: range,
        other_rows: Any = (),
        *,
        keep: bool = False,
        n_jobs: int | None = None,
        progress: Progress = ignore_progress,
        watch: Callable[[BaggedPredictions], None] | None = None,
    ) -> BaggedPredictions:
        """Each voter is dropped once it has voted, unless `keep` is set: trees are heavy.

        After each voter, `watch` gets the predictions so far.
        """
        out_of_bag = np.full((len(indices), len(self.units)), NOT_SCORED, self.codes.dtype)
        other = np.empty((len(indices), count_rows(other_rows)), self.codes.dtype)
        failures = [""] * len(indices)

        def fit_and_vote(index: int) -> Voter | None:
            voter, unseen = self.fit(index)
            out_of_bag[index - indices.start, unseen] = voter.predict(self.scored_rows(unseen))
            failures[index - indices.start] = voter.failure
            other[index - indices.start] = voter.predict(other_rows)
            return voter if keep else None

        voters: list[Voter] = []
        with quiet(self.learners):
            for done, voter in enumerate(in_threads(fit_and_vote, indices, n_jobs, progress), 1):
                if voter:
                    voters.append(voter)
                if watch:
                    watch(BaggedPredictions(out_of_bag[:done], other[:done], [], failures[:done]))
        return BaggedPredictions(out_of_bag, other, voters, failures)

    def _learner(self, index: int) -> Learner:
        return self.learners[index % len(self.learners)]
