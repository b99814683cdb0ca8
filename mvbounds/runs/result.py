"""`Result`: the public front of a trained run, which passes each question on to a method."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from mvbounds.certificates.kinds import Certificate, WeightedCertificate
from mvbounds.checks.finding import Finding, announce, in_order, warnings_of
from mvbounds.display import Described
from mvbounds.exceptions import InputError, as_list, own_errors
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import MethodLike, method_of
from mvbounds.runs.methods.method import Method
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.table import Votes

if TYPE_CHECKING:
    from mvbounds.models.model import CertifiedModel


class Result(TrainedRun, Described):
    """A trained ensemble, from which certificates, test errors and models are read.

    Each method is worked out when it is first asked for. To keep a result, save its model, its
    report or its certificate's JSON.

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
    findings : list of Finding
        What the checks found, and what was done about it.
    warnings : list of str
        The findings that are more than a note, in words.
    leak : Finding or None
        The foremost finding of rows that give each other away.

    Examples
    --------
    >>> result = mvbounds.run("moons", n_voters=10)
    >>> result.test_error("tnd") < result.certificate("tnd").guarantee.value
    True
    """

    @own_errors
    def certificate(
        self, method: MethodLike = "tnd", *, quote: Iterable[str] | None = None
    ) -> Certificate:
        """Certify a vote.

        Parameters
        ----------
        method : str, Defer, Flag or array-like, default "tnd"
            An id from `weightings`, one weight per voter, "cross_fit", "holdout" (the TND weights,
            counted on the test rows), "blend" (the voters with a logistic regression, counted on
            rows that it holds out) or "tightest" (the lesser of the last two or, without test rows,
            of "cross_fit" and "mtnd", with δ split). Or a rule: `Defer` or `Flag`.
        quote : iterable of str, optional
            For a weighting: guarantee the least of these bounds, with δ split, and not its own.

        Returns
        -------
        Certificate
            The guarantee, and all that it rests on.
        """
        return self.certified(method, quote).certificate

    @own_errors
    def test_error(self, method: MethodLike = "tnd") -> float | None:
        """Measure a vote on the test rows.

        Parameters
        ----------
        method
            As in `certificate`.

        Returns
        -------
        float or None
            The share of mistakes, or None without test rows. It measures what the guarantee limits:
            for `Defer` the error among the answers, and for `Flag` the class's missed share. The
            blended vote, and a rule on it, are measured on the rows that it holds out.
        """
        return self.certified(method).test_error

    @own_errors
    def model(
        self,
        method: MethodLike = "tnd",
        n_jobs: int | None = -1,
        *,
        quote: Iterable[str] | None = None,
    ) -> "CertifiedModel":
        """Grow the very voters of this run again, ready to predict.

        They must answer every scored and test row as they did before, or the model is refused.
        So is the model of a `Defer` or `Flag` whose target is out of reach.

        Parameters
        ----------
        method, quote
            As in `certificate`.
        n_jobs : int, default -1
            The number of threads, or −1 for one a core.

        Returns
        -------
        CertifiedModel
            The vote that the method's certificate is about.
        """
        return self.certified(method, quote).model(n_jobs)

    @own_errors
    def held_out(self, method: MethodLike = "tnd") -> pd.Index:
        """Name the rows that a method's guarantee counts.

        No voter is counted on a row that it learned from. For a weighting and the cross-fit vote
        these are training rows, each counted by the voters that never saw it. With groups, there
        is one row of each group.

        Parameters
        ----------
        method
            As in `certificate`.

        Returns
        -------
        pandas.Index
            Labels of the index that X came with, or of the given test rows' if those are counted.
            The rows of a file, an array or a votes table are numbered from 0.

        Examples
        --------
        >>> result = mvbounds.run("breast_cancer", n_voters=10)
        >>> rows = result.held_out("blend")
        >>> wrong = result.model("blend").predict(result.data.X.loc[rows]) != result.data.y[rows]
        >>> len(rows), bool(wrong.mean() == result.test_error("blend"))
        (228, True)
        """
        from mvbounds.runs.counted_rows import counted_index  # it loads scikit-learn

        return counted_index(self, self.certified(method))

    def report(
        self,
        path: str | os.PathLike[str],
        method: MethodLike = "tnd",
        *,
        quote: Iterable[str] | None = None,
    ) -> None:
        """Write a report to one HTML file, which works offline.

        Its first printed page is in plain words. An appendix has the run's charts and settings.

        Parameters
        ----------
        path : str or path
            The file to write.
        method, quote
            As in `certificate`.
        """
        from mvbounds.exports.report_run import ReportedRun

        ReportedRun(self, self.method(method, quote)).write(path)

    def to_latex(
        self, weightings: Sequence[MethodLike] | None = None, bounds: Sequence[str] | None = None
    ) -> str:
        """Set the bounds as a booktabs table. They are rounded up, and vacuous ones are marked.

        Parameters
        ----------
        weightings : sequence, optional
            Any methods, one to a row. By default, the paper's weightings.
        bounds : sequence of str, optional
            Their ids. By default the paper's, any that whole rows allow, and your own bounds.

        Returns
        -------
        str
            One ``tabular*`` or several, with the settings and any warnings as comments above it.
        """
        from mvbounds.exports.latex import result_latex

        return result_latex(self, weightings, bounds)

    def to_frame(self, weightings: Iterable[MethodLike] | None = None) -> pd.DataFrame:
        """Tabulate the weightings.

        Parameters
        ----------
        weightings : iterable, optional
            Any methods. By default, the weightings that apply.

        Returns
        -------
        DataFrame
            One row each: its test error, every bound, and what the bounds rest on.
        """
        frame = pd.DataFrame(
            {"weighting": method.id, **method.certified(self).figures()}
            for method in self.methods(weightings) or self.methods(self.weightings)
        )
        return frame.astype(dict.fromkeys(frame.columns.difference(["weighting", "n", "m"]), float))

    def to_dict(self) -> dict[str, Any]:
        """Give the result in plain values.

        Returns
        -------
        dict
            What ``mvbounds run --json`` prints. docs/models.md lists the keys.
        """
        weightings = {name: self.certified(name).to_dict() for name in self.weightings}
        trained = {name: self.certified(name).to_dict() for name in self.trained}
        return {**self.context_dict(), "weightings": weightings, **trained}

    def _description(self) -> tuple[list[str], Any]:
        from mvbounds.reporting.tables import summary

        return summary(self)

    def method(self, given: MethodLike, quote: Iterable[str] | None = None) -> Method:
        """The object for an id, a user's bound or weights."""
        return method_of(self, given, quote)

    def methods(self, given: Any) -> list[Method]:
        """The objects for one method or several, and none for None."""
        return [] if given is None else [self.method(one) for one in as_list(given)]

    def certified(
        self, method: MethodLike = "tnd", quote: Iterable[str] | None = None
    ) -> CertifiedVote:
        """The certified vote of any method."""
        return self.method(method, quote).certified(self)

    def findings_with(self, *methods: MethodLike) -> list[Finding]:
        """The run's findings, and those that only these methods' certificates have."""
        further = (finding for one in methods for finding in self.certificate(one).findings)
        return list(in_order([*self.findings, *further]))

    def warnings_with(self, *methods: MethodLike) -> list[str]:
        """Those that are more than a note, in words."""
        return warnings_of(self.findings_with(*methods))

    def weighted(self, weighting: MethodLike) -> WeightedCertificate:
        """The certificate of a weighting, with its moments and its search."""
        certificate = self.certificate(weighting)
        assert isinstance(certificate, WeightedCertificate)
        return certificate

    def holdout(self, method: MethodLike = "tnd") -> HoldOut | None:
        """The vote's mistakes on the test rows, or None if there are no test rows."""
        return self.certified(method).holdout

    def trained_for(self, method: Method, progress: Progress = ignore_progress) -> Self:
        """The result, with nothing left to train for this method."""
        if not self.data or not self.settings:
            return self
        given = (self.data, self.settings, self.delta, self.n_jobs, progress)
        return self.having({one.id: one.train(*given) for one in method.trainings(self)})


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
        VoteRecord(votes) if test is None else VoteRecord.with_test(votes, test),
        delta,
        prior=prior,
        own=checked_bounds(bounds),
    )
    announce(result.findings, 3)
    return result
