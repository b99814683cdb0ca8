"""`CertifiedVote`: a certificate, a test error and a model, however the vote was made."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.certificates.kinds import Certificate
from mvbounds.datasets.inputs import Inputs
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Answers
from mvbounds.theory.votes.pairs import Floats

if TYPE_CHECKING:
    from mvbounds.models.model import CertifiedModel
    from mvbounds.runs.regrowing import Regrower


@dataclass(frozen=True, eq=False)
class CertifiedVote:
    """Every method gives one of these. A votes table grows no model."""

    method: str  # its id, which for the tightest vote is that of the method that won
    label: str
    certificate: Certificate
    test_labels: Codes | None = None
    test_answers: Answers | None = None
    regrower: "Regrower | None" = None
    trained_rows: int | None = None  # or groups. Votes do not say what they trained on
    rows_given_up: int = 0  # those that no voter may train on, for this guarantee's sake
    test_scores: Floats | None = None  # rows × classes, of a vote that gives scores

    @property
    def test_mistakes(self) -> NDArray[np.bool_]:
        """For each test row that the guarantee is about, whether the vote errs."""
        assert self.test_answers and self.test_labels is not None
        return self.certificate.rule.mistakes(self.test_answers, self.test_labels)

    @property
    def holdout(self) -> HoldOut | None:
        """The count of those mistakes, or None without such rows."""
        counted = self.test_answers and HoldOut.of(self.test_mistakes)
        return counted if counted and counted.rows else None

    @property
    def test_error(self) -> float | None:
        return self.holdout.error if self.holdout else None

    @property
    def test_interval(self) -> tuple[float, float] | None:
        """None also if the test rows chose the rule or failed a check: it would then not hold."""
        if not self.holdout or self.certificate.is_on_a_curve or self._is_test_withheld:
            return None
        return self.holdout.interval(self.certificate.delta)

    @property
    def holdout_bound(self) -> float | None:
        if not self.holdout or self.certificate.is_on_a_curve:
            return None
        return 1.0 if self._is_test_withheld else self.holdout.bound(self.certificate.delta)

    @property
    def _is_test_withheld(self) -> bool:
        return bool(self.certificate.scope.withheld_on(test_rows=True))

    def model(
        self, n_jobs: int | None = -1, progress: Progress = ignore_progress
    ) -> "CertifiedModel":
        """The very voters that were certified, grown again."""
        self.certificate.check_target()
        regrower = self._regrower()
        voters, _ = regrower.grow(regrower.data.inputs.take(slice(0)), True, n_jobs, progress)
        return self._model(voters)

    def passing_model(
        self, n_jobs: int | None = -1, progress: Progress = ignore_progress
    ) -> "CertifiedModel":
        """A model that grows its voters at each prediction, and so never holds more than a few."""
        self.certificate.check_target()
        return self.scoring_model(n_jobs, progress)

    def scoring_model(self, n_jobs: int | None, progress: Progress) -> "CertifiedModel":
        """The same for its scores alone, which no rule's target changes."""
        grow = self._regrower().grow
        return self._model(lambda rows: grow(Inputs.of(rows), False, n_jobs, progress)[1])

    def _model(self, voters: Any) -> "CertifiedModel":
        from mvbounds.models.model import CertifiedModel  # votes alone need no scikit-learn

        return CertifiedModel.of(self._regrower().data, self.certificate, voters)

    def _regrower(self) -> "Regrower":
        if not self.regrower:
            raise InputError("A votes table has no model: use the certificate's predict method.")
        return self.regrower

    def recertified(self, **changes: Any) -> "CertifiedVote":
        """The same vote, with another `delta`, `delta_parts` or `scope`."""
        certificate: Any = self.certificate
        return replace(self, certificate=replace(certificate, **changes))

    def figures(self) -> dict[str, float | None]:
        """This vote's row in a table of methods."""
        return {
            "test_error": self.test_error,
            "holdout_bound": self.holdout_bound,
            "guarantee": self.certificate.guarantee.value,
            **self.certificate.figures(),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "test_error": self.test_error,
            "test_interval": self.test_interval and list(self.test_interval),
            "holdout_bound": self.holdout_bound,
            **self.certificate.to_dict(),
        }
