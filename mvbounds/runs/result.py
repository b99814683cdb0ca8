"""`Result`: an ensemble at one δ, from which weights, bounds and test errors are read."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import ArrayLike

from mvbounds.datasets import Dataset
from mvbounds.exceptions import InputError, check_delta, choose
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.ensemble import Ensemble
from mvbounds.runs.settings import Settings
from mvbounds.theory import (
    BOUNDS,
    WEIGHTINGS,
    Certificate,
    HoldOut,
    Votes,
    WeightedCertificate,
    certify_quietly,
)

if TYPE_CHECKING:
    from mvbounds.ensembles import CertifiedModel

Method = str | ArrayLike


@dataclass(frozen=True, eq=False)
class Result:
    """A trained ensemble, from which certificates, test errors and models are read.

    Each method is worked out when it is first asked for.

    Attributes
    ----------
    delta : float
        The chance that a bound fails.
    data : Dataset or None
        The table, or None for a result of ready-made votes.
    votes, test_votes : Votes
        The voters' predictions on the rows that score them, and on the test rows if there are any.
    weightings : tuple of str
        The ids of the weightings that apply.
    warnings : list of str
        Doubts about the guarantees.

    Examples
    --------
    >>> result = mvbounds.run("moons", n_voters=10)
    >>> result.test_error("tnd") < result.certificate("tnd").guarantee.value
    True
    """

    ensemble: Ensemble
    delta: float
    data: Dataset | None = None
    settings: Settings | None = None
    cross_fit: CertifiedVote | None = None  # if it was trained with the run
    _votes: dict[str, CertifiedVote] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "delta", check_delta(self.delta))

    @property
    def votes(self) -> Votes:
        """Each voter's predictions on the training rows that it never saw."""
        return self.ensemble.votes

    @property
    def test_votes(self) -> Votes | None:
        """Each voter's predictions on the test rows, if there are any."""
        return self.ensemble.test_votes

    @property
    def weightings(self) -> tuple[str, ...]:
        """The ids of the weightings that apply."""
        evidence = self.weighted("uniform").moments
        return tuple(i for i, w in WEIGHTINGS.items() if not BOUNDS[w.bound].why_not(evidence))

    @property
    def warnings(self) -> list[str]:
        """Doubts about the guarantees."""
        crossed = self.cross_fit.certificate.warnings if self.cross_fit else []
        return list(dict.fromkeys([*self.votes.warnings, *crossed]))

    def certificate(self, weighting: Method = "tnd") -> Certificate:
        """Certify a vote.

        Parameters
        ----------
        weighting : str or array-like, default "tnd"
            The method: an id from `weightings`, one weight per voter, or "cross_fit".

        Returns
        -------
        Certificate
            The guarantee, and all that it rests on.
        """
        return self.vote(weighting).certificate

    def test_error(self, weighting: Method = "tnd") -> float | None:
        """Measure a vote on the test rows.

        Parameters
        ----------
        weighting : str or array-like, default "tnd"
            The method, as in `certificate`.

        Returns
        -------
        float or None
            The share of mistakes, or None without test rows.
        """
        return self.vote(weighting).test_error

    def model(self, weighting: Method = "tnd", n_jobs: int | None = -1) -> "CertifiedModel":
        """Grow the very voters of this run again, ready to predict.

        Parameters
        ----------
        weighting : str or array-like, default "tnd"
            The method, as in `certificate`.
        n_jobs : int, default -1
            The number of threads, or −1 for one a core.

        Returns
        -------
        CertifiedModel
            The vote that the method's certificate is about.
        """
        return self.vote(weighting).model(n_jobs)

    def vote(self, method: Method = "tnd") -> CertifiedVote:
        """The certified vote of any method."""
        if not isinstance(method, str):
            return self._weighted_vote(method)
        if method not in self._votes:
            choose(dict.fromkeys([*WEIGHTINGS, "cross_fit"]), method, "method")
            is_crossed = method == "cross_fit"
            self._votes[method] = self._crossed() if is_crossed else self._weighted_vote(method)
        return self._votes[method]

    def weighted(self, weighting: Method) -> WeightedCertificate:
        """The certificate of a weighting, with its moments and its search."""
        certificate = self.certificate(weighting)
        assert isinstance(certificate, WeightedCertificate)
        return certificate

    def holdout(self, method: Method = "tnd") -> HoldOut | None:
        """The vote's mistakes on the test rows, or None if there are no test rows."""
        return self.vote(method).holdout

    def _weighted_vote(self, weighting: Method) -> CertifiedVote:
        certificate, test = certify_quietly(self.votes, weighting, self.delta), self.test_votes
        label = WEIGHTINGS[weighting].label if isinstance(weighting, str) else "Custom"
        labels, predicted = (
            (test.label_codes, test.vote(certificate.weights)) if test else (None, None)
        )
        grow = None
        if self.data and self.settings:
            from mvbounds.runs.regrowing import bagged_model  # votes alone need no scikit-learn

            grow = partial(bagged_model, self.data, self.settings)
        return CertifiedVote(f"{label} weights", certificate, labels, predicted, grow)

    def _crossed(self) -> CertifiedVote:
        if self.cross_fit:
            return self.cross_fit.at(self.delta)
        if not self.data or not self.settings:
            raise InputError("The cross-fit vote needs a table to train on, and these are votes.")
        from mvbounds.runs.cross_fitting import run_cross_fit

        return run_cross_fit(self.data, self.settings, self.delta, -1)

    def head(self, voters: int) -> "Result":
        """The result of the first voters alone, under a prior of their own."""
        if voters == self.votes.n_voters:
            return self
        settings = self.settings and replace(self.settings, n_voters=voters)
        return Result(self.ensemble.head(voters), self.delta, self.data, settings)

    def to_frame(self, weightings: Iterable[str] | None = None) -> pd.DataFrame:
        """Tabulate the weightings.

        Parameters
        ----------
        weightings : iterable of str, optional
            Their ids. By default, all that apply.

        Returns
        -------
        DataFrame
            One row each: its test error, every bound, and what the bounds rest on.
        """
        rows = []
        for weighting in (
            [weightings] if isinstance(weightings, str) else weightings or self.weightings
        ):
            entry = self.vote(weighting).to_dict()
            rows.append(
                {
                    "weighting": weighting,
                    "test_error": entry["test_error"],
                    "holdout_bound": entry["holdout_bound"],
                    "guarantee": entry["guarantee"]["value"],
                    **entry["bounds"],
                    **{key: entry["moments"][key] for key in ("g", "t", "s", "kl", "n", "m")},
                    "effective_voters": self.weighted(weighting).effective_voters,
                }
            )
        frame = pd.DataFrame(rows)
        return frame.astype(dict.fromkeys(frame.columns.drop(["weighting", "n", "m"]), float))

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
        """Give the result in plain values.

        Returns
        -------
        dict
            What ``mvbounds run --json`` prints. docs/exports.md lists the keys.
        """
        weightings = {weighting: self.vote(weighting).to_dict() for weighting in self.weightings}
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
