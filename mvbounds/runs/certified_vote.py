"""`CertifiedVote`: a certificate, a test error and a model, however the vote was made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets import Dataset
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.settings import Settings
from mvbounds.theory import Certificate, Codes, Floats, HoldOut

if TYPE_CHECKING:
    from mvbounds.ensembles import CertifiedModel


class Regrowth:
    """How a vote's voters are grown again: whole, or with only their answers on some rows kept."""

    def __init__(
        self, data: Dataset, settings: Settings, voters: Callable[..., Sequence[Any]]
    ) -> None:
        self.data, self.voters = data, partial(voters, data, settings)


@dataclass(frozen=True, eq=False)
class CertifiedVote:
    """Every method gives one of these. A votes table grows no model."""

    method: str  # its id, which for the tightest vote is that of the method that won
    label: str
    certificate: Certificate
    test_labels: Codes | None
    test_predictions: Codes | None
    grow: Regrowth | None

    @property
    def test_mistakes(self) -> NDArray[np.bool_]:
        """The test rows on which the vote errs."""
        return np.asarray(self.test_predictions != self.test_labels)

    @property
    def holdout(self) -> HoldOut | None:
        """The count of those mistakes, or None without test rows."""
        return None if self.test_labels is None else HoldOut.of(self.test_mistakes)

    @property
    def test_error(self) -> float | None:
        return self.holdout.error if self.holdout else None

    def model(
        self, n_jobs: int | None = -1, progress: Progress = ignore_progress
    ) -> "CertifiedModel":
        """The very voters that were certified, grown again."""
        return self._model(self._regrowth.voters(None, n_jobs, progress))

    def shares_on(
        self, rows: Any, n_jobs: int | None = -1, progress: Progress = ignore_progress
    ) -> Floats:
        """The model's `predict_proba`, without ever holding more than a few voters."""
        features, _ = self._model(()).prepared(rows)
        recorded = self._model(self._regrowth.voters(features, n_jobs, progress))
        return recorded.shares(np.arange(features.shape[0]))

    def row_warnings(self, rows: Any) -> list[str]:
        """Doubts about whether the guarantee covers these new rows."""
        return self._model(()).prepared(rows)[1]

    @property
    def _regrowth(self) -> Regrowth:
        if not self.grow:
            raise InputError("A votes table has no model: use the certificate's predict method.")
        return self.grow

    def _model(self, voters: Sequence[Any]) -> "CertifiedModel":
        from mvbounds.ensembles import CertifiedModel  # votes alone need no scikit-learn

        return CertifiedModel.of(self._regrowth.data, self.certificate, voters)

    def recertified(self, **changes: Any) -> "CertifiedVote":
        """The same vote, with another `delta`, or with δ split in `shares`."""
        certificate: Any = self.certificate
        return replace(self, certificate=replace(certificate, **changes))

    def to_dict(self) -> dict[str, Any]:
        holdout, delta = self.holdout, self.certificate.delta
        return {
            "method": self.method,
            "test_error": self.test_error,
            "test_interval": holdout and list(holdout.interval(delta)),
            "holdout_bound": holdout and holdout.bound(delta),
            **self.certificate.to_dict(),
        }
