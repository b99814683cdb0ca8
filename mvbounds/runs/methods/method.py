"""`Method`: one way from a trained run to a vote with a guarantee."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.settings import Settings
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.theory.bounds.bound import Bound

if TYPE_CHECKING:
    from mvbounds.runs.cost import Cost


class Method(ABC):
    """Pages, tables, plots and the command line read this object, and test no id."""

    id: str  # in programs, on the command line and in stored files
    label: str  # on screen. Shared links hold it, so it never changes
    summary: str = ""  # a sentence or two, for tooltips
    colour: str = "#8A919C"

    def why_not(self, run: TrainedRun) -> str:
        """Why the method does not apply and what to change, or "" if it does apply."""
        return ""

    def trainings(self, run: TrainedRun) -> tuple["TrainingMethod", ...]:
        """The methods whose voters must be trained first, beyond the run's own."""
        return ()

    @abstractmethod
    def certify(self, run: TrainedRun) -> CertifiedVote:
        """Make the vote, for a run that the method applies to."""

    def certified(self, run: TrainedRun) -> CertifiedVote:
        """The vote, which is made only once for each run."""
        if reason := self.why_not(run):
            raise InputError(reason)
        return run.remember(self, lambda: self.certify(run))

    def bounds(self, run: TrainedRun, wanted: Sequence[str]) -> list[Bound]:
        """What a table or a chart of the `wanted` bounds shows for this vote."""
        return [self.certified(run).certificate.guarantee]

    @property
    def title(self) -> str:
        """Its row's name in a table or a chart of several methods."""
        return self.label

    @property
    def arguments(self) -> str:
        """How a script asks `result.certificate` for this method."""
        return repr(self.id)


class TrainingMethod(Method):
    """A method with voters of its own. A server trains them in its pool, and hands them over."""

    def why_not(self, run: TrainedRun) -> str:
        if run.data or self.id in run.trained:
            return ""
        return f"The {self.label.lower()} vote needs a table to train on, and these are votes."

    def trainings(self, run: TrainedRun) -> tuple["TrainingMethod", ...]:
        return () if self.id in run.trained else (self,)

    def deciding_settings(self, settings: Settings) -> Settings:
        """The settings, with those that do not change this method's voters at their defaults."""
        return settings

    @abstractmethod
    def cost(self, data: Dataset, settings: Settings) -> "Cost":
        """What `train` will take."""

    @abstractmethod
    def train(
        self,
        data: Dataset,
        settings: Settings,
        delta: float,
        n_jobs: int | None,
        progress: Progress,
    ) -> CertifiedVote:
        """Grow and score the voters."""

    def certify(self, run: TrainedRun) -> CertifiedVote:
        if vote := run.trained.get(self.id):
            return vote.recertified(delta=run.delta)
        assert run.data and run.settings
        return self.train(run.data, run.settings, run.delta, run.n_jobs, ignore_progress)
