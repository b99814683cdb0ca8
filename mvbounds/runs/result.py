"""`Result`: an ensemble at one δ, from which weights, bounds and test errors are read."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError, check_delta
from mvbounds.runs.cross_fit_run import CrossFitModel, CrossFitResult
from mvbounds.runs.ensemble import Ensemble
from mvbounds.runs.regrowing import CertifiedModel
from mvbounds.runs.settings import Settings
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.certificates.weighted import Certificate, certify_quietly
from mvbounds.theory.scope import failure_warnings
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.weights.weightings import WEIGHTINGS, applies


@dataclass(frozen=True, eq=False)
class Result:
    """Each weighting is solved when it is first asked for. A votes table has no `data`."""

    ensemble: Ensemble
    delta: float
    data: Dataset | None = None
    settings: Settings | None = None
    cross_fit: CrossFitResult | None = None
    _certificates: dict[str, Certificate] = field(default_factory=dict, init=False, repr=False)
    _mistakes: dict[str, NDArray[np.bool_]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "delta", check_delta(self.delta))

    @property
    def votes(self) -> Votes:
        return self.ensemble.votes

    @property
    def test_votes(self) -> Votes | None:
        return self.ensemble.test_votes

    @property
    def weightings(self) -> tuple[str, ...]:
        """The ids of the weightings that apply."""
        return tuple(i for i in WEIGHTINGS if applies(i, self.votes.statistics))

    @property
    def warnings(self) -> list[str]:
        crossed = self.cross_fit.certificate.warnings if self.cross_fit else []
        return list(dict.fromkeys([*self._scope_warnings, *crossed]))

    @property
    def _scope_warnings(self) -> list[str]:
        failures = self.votes.scope.failures[: self.votes.n_voters]
        return [*self.votes.warnings, *failure_warnings(failures)]

    def certificate(self, weighting: str = "tnd") -> Certificate:
        if weighting not in self._certificates:
            found = certify_quietly(self.votes, weighting, self.delta)
            scope = found.scope.with_warnings(self._scope_warnings)
            self._certificates[weighting] = replace(found, scope=scope)
        return self._certificates[weighting]

    def holdout(self, weighting: str = "tnd") -> HoldOut | None:
        """The vote's mistakes on the test rows, or None if there are no test rows."""
        return HoldOut.of(self.test_mistakes(weighting)) if self.test_votes else None

    def test_mistakes(self, weighting: str) -> NDArray[np.bool_]:
        """The test rows on which the vote errs."""
        assert self.test_votes
        if weighting not in self._mistakes:
            self._mistakes[weighting] = self.test_votes.mistakes(
                self.certificate(weighting).weights
            )
        return self._mistakes[weighting]

    def test_error(self, weighting: str = "tnd") -> float | None:
        holdout = self.holdout(weighting)
        return holdout.error if holdout else None

    def model(self, weighting: str = "tnd", n_jobs: int | None = -1) -> CertifiedModel:
        """The very voters of this run, grown again, with this weighting's weights."""
        if not self.data or not self.settings:
            raise InputError("A votes table has no model: use the certificate's predict method.")
        return CertifiedModel.grow(self.data, self.settings, self.certificate(weighting), n_jobs)

    def cross_fit_model(self, n_jobs: int | None = -1) -> CrossFitModel:
        assert self.data and self.settings
        return CrossFitModel.grow(self.data, self.settings, self.delta, n_jobs)

    def head(self, voters: int) -> "Result":
        """The result of the first voters alone, under a prior of their own."""
        if voters == self.votes.n_voters:
            return self
        settings = self.settings and replace(self.settings, n_voters=voters)
        return Result(self.ensemble.head(voters), self.delta, self.data, settings)

    def to_frame(self, weightings: Iterable[str] | None = None) -> pd.DataFrame:
        """One row per weighting: its test error, every bound, and what the bounds rest on."""
        rows = []
        for weighting in weightings or self.weightings:
            entry = self.weighting_dict(weighting)
            rows.append(
                {
                    "weighting": weighting,
                    "test_error": entry["test_error"],
                    "holdout_bound": entry["holdout_bound"],
                    "guarantee": entry["guarantee"]["value"],
                    **entry["bounds"],
                    **{key: entry["moments"][key] for key in ("g", "t", "s", "kl", "n", "m")},
                    "effective_voters": self.certificate(weighting).effective_voters,
                }
            )
        frame = pd.DataFrame(rows)
        return frame.astype(dict.fromkeys(frame.columns.drop(["weighting", "n", "m"]), float))

    def weighting_dict(self, weighting: str) -> dict[str, Any]:
        holdout = self.holdout(weighting)
        return {
            "test_error": holdout and holdout.error,
            "test_interval": holdout and list(holdout.interval(self.delta)),
            "holdout_bound": holdout and holdout.bound(self.delta),
            **self.certificate(weighting).to_dict(),
        }

    def context_dict(self) -> dict[str, Any]:
        """The data and the settings, in plain values."""
        votes, test = self.votes, self.test_votes
        described = self.data.to_dict() if self.data else self._votes_dict
        return {
            "data": {
                **described,
                "train_rows": votes.n_rows,
                "test_rows": test.n_rows if test else 0,
                "unlabelled_rows": len(votes.unlabelled_codes),
            },
            "settings": {**(asdict(self.settings) if self.settings else {}), "delta": self.delta},
            "warnings": self.warnings,
            "voters": list(votes.names),
        }

    def to_dict(self) -> dict[str, Any]:
        """What `mvbounds run --json` prints."""
        weightings = {weighting: self.weighting_dict(weighting) for weighting in self.weightings}
        cross_fit = {"cross_fit": self.cross_fit.to_dict()} if self.cross_fit else {}
        return {**self.context_dict(), "weightings": weightings, **cross_fit}

    @cached_property
    def _votes_dict(self) -> dict[str, Any]:
        votes = self.votes
        return {
            "rows": votes.n_rows,
            "classes": votes.classes.tolist(),
            "notes": self.ensemble.notes,
            "sha256": votes.digest,
        }
