"""`Result`: an ensemble at one δ, from which weights, bounds and test errors are read."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from mvbounds.datasets import Dataset
from mvbounds.display import Described, as_warnings
from mvbounds.exceptions import InputError, check_delta, choose, own_errors
from mvbounds.io import write_atomically
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.ensemble import Ensemble
from mvbounds.runs.methods import METHODS, Method, weighted_vote
from mvbounds.runs.settings import Settings
from mvbounds.text import json_value
from mvbounds.theory import (
    BoundRule,
    Certificate,
    HoldOut,
    Scope,
    Votes,
    WeightedCertificate,
    Weighting,
    check_prior,
    own_rules,
    weightings_with,
    with_own,
)

if TYPE_CHECKING:
    from mvbounds.ensembles import CertifiedModel


_ENOUGH_WHOLE_ROWS = 30  # to be worth a share of δ, in a votes table with empty cells


@dataclass(frozen=True, eq=False, repr=False)
class Result(Described):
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
    n_jobs: int | None = -1  # for a cross-fit vote that is asked for later
    prior: Any = None
    own: tuple[BoundRule, ...] = ()
    _votes: dict[str, CertifiedVote] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "delta", check_delta(self.delta))
        object.__setattr__(self, "prior", check_prior(self.prior, self.votes.names))
        object.__setattr__(self, "own", own_rules(self.own))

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
        known = self.all_weightings.items()
        ids = (i for i, weighting in known if not self.rules[weighting.bound].why_not(evidence))
        return tuple(i for i in ids if i != "prior" or self.prior is not None)

    @property
    def rules(self) -> dict[str, BoundRule]:
        """The built-in bounds and the user's own, by id."""
        return with_own(self.own)

    @property
    def own_looks(self) -> dict[str, dict[str, str]]:
        """How the user's own bounds are shown, for a frame to carry."""
        return {r.id: {"label": r.label, "colour": r.colour, "marker": r.marker} for r in self.own}

    @property
    def all_weightings(self) -> dict[str, Weighting]:
        """The built-in weightings and those of the user's own bounds, by id."""
        return weightings_with(self.own)

    @cached_property
    def training_rows(self) -> int:
        """The labelled training rows or groups, with any that are held back for validation."""
        if not self.data or not self.settings or not self.settings.validation_share:
            return self.votes.n_rows
        from mvbounds.runs.training import split_of

        return split_of(self.data, self.settings).n_train

    @property
    def has_whole_rows(self) -> bool:
        """Whether rows score every voter by design, and not as the odd out-of-bag row may."""
        whole = self.weighted("uniform").moments.whole_rows
        return whole == self.votes.n_rows or (self.settings is None and whole >= _ENOUGH_WHOLE_ROWS)

    @property
    def warnings(self) -> list[str]:
        """Doubts about the guarantees."""
        crossed = self.cross_fit.certificate.warnings if self.cross_fit else []
        return list(dict.fromkeys([*self.votes.warnings, *crossed]))

    def certificate(
        self, weighting: Method = "tnd", *, quote: Iterable[str] | None = None
    ) -> Certificate:
        """Certify a vote.

        Parameters
        ----------
        weighting : str or array-like, default "tnd"
            The method: an id from `weightings`, one weight per voter, "cross_fit", "holdout" (the
            TND weights, counted on the test rows) or "tightest" (the least of the last two and
            "tnd", with δ split among those that apply).
        quote : iterable of str, optional
            For a weighting: guarantee the least of these bounds, with δ split, and not its own.

        Returns
        -------
        Certificate
            The guarantee, and all that it rests on.
        """
        return self.vote(weighting, quote).certificate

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

    def model(
        self,
        weighting: Method = "tnd",
        n_jobs: int | None = -1,
        *,
        quote: Iterable[str] | None = None,
    ) -> "CertifiedModel":
        """Grow the very voters of this run again, ready to predict.

        Parameters
        ----------
        weighting : str or array-like, default "tnd"
            The method, as in `certificate`.
        n_jobs : int, default -1
            The number of threads, or −1 for one a core.
        quote : iterable of str, optional
            The bounds to pick from, as in `certificate`.

        Returns
        -------
        CertifiedModel
            The vote that the method's certificate is about.
        """
        return self.vote(weighting, quote).model(n_jobs)

    def report(
        self,
        path: str | os.PathLike[str],
        method: Method = "tnd",
        *,
        quote: Iterable[str] | None = None,
    ) -> None:
        """Write the guarantee, charts and settings to one HTML file, which works offline.

        Parameters
        ----------
        path : str or path
            The file to write.
        method : str or array-like, default "tnd"
            The method, as in `certificate`.
        quote : iterable of str, optional
            The bounds to pick from, as in `certificate`.
        """
        from mvbounds.exports import report_html

        if not isinstance(path, str | os.PathLike):
            raise InputError(f"The report needs a path, not a {type(path).__name__}.")
        write_atomically(path, report_html(self, method, quote=quote).encode())

    def to_latex(
        self, weightings: Sequence[str] | None = None, bounds: Sequence[str] | None = None
    ) -> str:
        """Set the bounds as a booktabs table. They are rounded up, and vacuous ones are marked.

        Parameters
        ----------
        weightings, bounds : sequence of str, optional
            Their ids. By default the paper's, any that whole rows allow, and your own bounds.

        Returns
        -------
        str
            A ``tabular``, with the settings and any warnings as comments above it.
        """
        from mvbounds.exports import result_latex

        weightings, bounds = ([x] if isinstance(x, str) else x for x in (weightings, bounds))
        for ids, known, what in (
            (weightings, self.all_weightings, "weighting"),
            (bounds, self.rules, "bound"),
        ):
            for one in ids or ():
                choose(known, one, what)
        return result_latex(self, weightings, bounds)

    def _description(self) -> tuple[list[str], Any]:
        from mvbounds.reporting import bounds_table, default_bounds, default_weightings, describe

        lines = [self.certificate().statement, f"TND weights · {describe(self)}"]
        table = bounds_table(self, default_weightings(self), default_bounds(self))
        return [*lines, *as_warnings(self.warnings)], table

    def vote(self, method: Method = "tnd", quote: Iterable[str] | None = None) -> CertifiedVote:
        """The certified vote of any method."""
        if not isinstance(method, str):
            vote = weighted_vote(self, method)
        elif not (vote := self._votes.get(method)):  # type: ignore[assignment]
            choose({**self.all_weightings, **METHODS}, method, "method")
            made = METHODS[method](self) if method in METHODS else weighted_vote(self, method)
            vote = self._votes[method] = made
        if quote is None:
            return vote
        if not isinstance(vote.certificate, WeightedCertificate) or vote.certificate.shares > 1:
            raise InputError("Only a weighting has several bounds to quote.")
        return replace(vote, certificate=vote.certificate.quoting(quote))

    def weighted(self, weighting: Method) -> WeightedCertificate:
        """The certificate of a weighting, with its moments and its search."""
        certificate = self.certificate(weighting)
        assert isinstance(certificate, WeightedCertificate)
        return certificate

    def holdout(self, method: Method = "tnd") -> HoldOut | None:
        """The vote's mistakes on the test rows, or None if there are no test rows."""
        return self.vote(method).holdout

    def head(self, voters: int) -> "Result":
        """The result of the first voters alone, under a prior of their own."""
        if voters == self.votes.n_voters:
            return self
        settings = self.settings and replace(self.settings, n_voters=voters)
        prior = (
            self.prior[:voters] if self.prior is not None and self.prior[:voters].any() else None
        )
        return replace(
            self,
            ensemble=self.ensemble.head(voters),
            settings=settings,
            cross_fit=None,
            prior=prior,
        )

    def to_frame(self, weightings: Iterable[str] | None = None) -> pd.DataFrame:
        """Tabulate the weightings.

        Parameters
        ----------
        weightings : iterable of str, optional
            The ids of any methods. By default, the weightings that apply.

        Returns
        -------
        DataFrame
            One row each: its test error, every bound, and what the bounds rest on.
        """
        rows = []
        for weighting in (
            [weightings] if isinstance(weightings, str) else weightings or self.weightings
        ):
            vote, certificate = self.vote(weighting), self.certificate(weighting)
            row = {
                "weighting": weighting,
                "test_error": vote.test_error,
                "holdout_bound": vote.holdout and vote.holdout.bound(self.delta),
                "guarantee": certificate.guarantee.value,
            }
            rows.append(row | certificate.figures())
        frame = pd.DataFrame(rows)
        return frame.astype(dict.fromkeys(frame.columns.difference(["weighting", "n", "m"]), float))

    def context_dict(self) -> dict[str, Any]:
        """The data and the settings, in plain values."""
        votes, test = self.votes, self.test_votes
        described = self.data.to_dict() if self.data else self._votes_dict
        return {
            "data": {
                **described,
                "train_rows": self.training_rows,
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
            "classes": list(map(json_value, votes.classes.tolist())),
            "notes": self.ensemble.notes,
            "sha256": votes.digest,
        }


@own_errors
def result_from_votes(
    votes: Votes,
    test: Votes | None = None,
    delta: float = 0.05,
    *,
    prior: Any = None,
    bounds: Iterable[BoundRule] = (),
) -> Result:
    """Make a result of predictions from anywhere, with every method that needs no training.

    Parameters
    ----------
    votes : Votes
        The votes that choose the weights and score the voters.
    test : Votes, optional
        The same voters on separate rows, for test errors and the hold-out bound.
    delta : float, default 0.05
        The chance that a bound fails.
    prior, bounds
        As in `certify`.

    Returns
    -------
    Result
        It has certificates and a report, but no model.

    Examples
    --------
    >>> run = mvbounds.run("moons", n_voters=5)
    >>> mvbounds.result_from_votes(run.votes, run.test_votes).test_error() == run.test_error()
    True
    """
    if not isinstance(votes, Votes) or not isinstance(test, Votes | None):
        raise InputError(
            "result_from_votes takes Votes: make them with Votes(predictions, labels)."
        )
    result = Result(
        Ensemble(votes) if test is None else Ensemble.with_test(votes, test),
        delta,
        prior=prior,
        own=own_rules(bounds),
    )
    Scope(warnings=tuple(result.warnings)).warn(3)
    return result
