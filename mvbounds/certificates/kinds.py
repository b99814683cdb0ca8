"""`Certificate` and its kinds. Each adds thin fronts to a proof, and works nothing out."""

import os
from collections.abc import Iterable
from typing import Any

import pandas as pd

from mvbounds.certificates.plain_values import plain_values
from mvbounds.checks.finding import Finding, warnings_of
from mvbounds.display import Described, as_warnings
from mvbounds.reporting.statements.guarantees import statement
from mvbounds.text import bound_words
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.defer import DeferProof
from mvbounds.theory.proofs.flag import FlagProof
from mvbounds.theory.proofs.holdout import HoldOutProof
from mvbounds.theory.proofs.weighted import WeightedProof


class Certificate(Described, Proof):
    """What can be guaranteed about one vote.

    Attributes
    ----------
    guarantee : Bound
        The bound to quote. If it was picked from several, δ was split among them.
    statement : str
        The guarantee in words, with what it is about.
    findings : list of Finding
        What the checks found, and what was done about it. A withheld guarantee has the value 1.
    warnings : list of str
        The findings that are more than a note, in words.
    bounds : dict of Bound
        Every bound on this vote, by id. Each holds on its own.
    floor : float
        What the guarantee would tend to with ever more scored rows, at the measured rates.
    delta : float
        The chance that the guarantee fails.
    weights : ndarray
        Each voter's share of the vote: read-only, and summing to 1.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=10).certificate()
    >>> certificate.statement
    'With 95% confidence, this vote errs on at most ...% of new examples. The label is ...'
    """

    @property
    def statement(self) -> str:
        return statement(self)

    @property
    def findings(self) -> list[Finding]:
        return list(self.scope.findings)

    @property
    def warnings(self) -> list[str]:
        return warnings_of(self.findings)

    def tightest(self, bound_ids: Iterable[str] | None = None) -> Bound:
        """Pick the least of several bounds on this vote, with δ split among those that apply.

        A vote that has only one bound gives that one.

        Parameters
        ----------
        bound_ids : iterable of str, optional
            The bounds to pick from, fixed before the votes are seen. By default, all the
            built-in ones. TND and MTND share one part of δ, since MTND is never the higher.

        Returns
        -------
        Bound
            The least one. Its label says how δ was split.

        Examples
        --------
        >>> mvbounds.run("moons", n_voters=10).certificate().tightest(["fo", "tnd"]).label
        'FO, the lowest of 2 at δ/2 each'
        """
        return self.lowest(bound_ids)

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write the guarantee in plain words to one HTML file, which works offline.

        Parameters
        ----------
        path : str or path
            The file to write. `Result.report` adds the run's charts and settings.
        """
        from mvbounds.exports.report import write_report  # Plotly takes long to import

        write_report(path, self)

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the bounds.

        Returns
        -------
        DataFrame
            One row per bound, with its `label`, `value`, `status` and `reason`.
        """
        rows = [(b.id, b.label, b.value, b.status, b.reason) for b in self.bounds.values()]
        return pd.DataFrame(rows, columns=["bound", "label", "value", "status", "reason"])

    def to_dict(self) -> dict[str, Any]:
        """Give the certificate in plain values.

        Returns
        -------
        dict
            Ready for JSON. docs/models.md lists the keys.
        """
        return plain_values(self)

    def _description(self) -> tuple[list[str], Any]:
        shown = {b.label: bound_words(b.value) for b in self.bounds.values() if b.value is not None}
        table = pd.DataFrame({"Bound": list(shown), "On its own": list(shown.values())})
        lines = [self.statement, f"Bound: {self.guarantee.label}.", *as_warnings(self.warnings)]
        return lines, table if len(shown) > 1 else None


class WeightedCertificate(WeightedProof, Certificate):
    """Weights, and the PAC-Bayes bounds on the hard vote that uses them.

    Attributes
    ----------
    weighting : str
        The weighting's id, or "custom" for weights that were given.
    names : tuple of str
        The voters, in the order of `weights`.
    effective_voters : float
        exp(entropy of the weights): M for uniform weights, 1 for a single voter.
    moments : Evidence
        What the bounds rest on.
    search : Search or None
        How the weights were found, if a search ran.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=10).certificate("fo")
    >>> certificate.guarantee.id, certificate.bounds["tnd"].status
    ('fo', 'ok')
    """


class HoldOutCertificate(HoldOutProof, Certificate):
    """The exact Clopper–Pearson limit on a predictor's error.

    Attributes
    ----------
    error : float
        The share of the held-out rows on which it errs.

    Examples
    --------
    >>> result = mvbounds.run("moons", n_voters=10)
    >>> result.certificate("holdout").error == result.test_error("tnd")
    True
    """


class CrossFitCertificate(CrossFitProof, Certificate):
    """The errors of K voters, each on the one fold that it did not train on.

    Attributes
    ----------
    fold_errors : tuple of float
        The share of its own fold on which each voter errs.
    fold_rows : tuple of int
        The size of each fold, in rows or in groups.

    Examples
    --------
    >>> mvbounds.run("moons", n_voters=6).certificate("cross_fit").fold_rows
    (1334, 1333, 1333)
    """

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the folds.

        Returns
        -------
        DataFrame
            One row per fold, with its `rows` and its voter's `error`.
        """
        folds = range(1, len(self.fold_rows) + 1)
        return pd.DataFrame({"fold": folds, "rows": self.fold_rows, "error": self.fold_errors})


class DecisionCertificate(DecisionProof, Certificate):
    """The guarantee of `Defer` or `Flag`.

    The limits of the whole `curve` hold at once, so any point may be picked after seeing it.

    Attributes
    ----------
    threshold : float
        The score above which `Defer` answers, or from which on `Flag` flags. Scores are rounded to
        float32 before they are compared with it.
    target : float
        The limit that was asked for.
    meets_target : bool
        If False, no threshold reaches the target, and the guarantee is the least that there is.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=30).certificate(mvbounds.Defer(0.2))
    >>> certificate.meets_target, int(certificate.curve()["chosen"].sum())
    (True, 1)
    """


class DeferCertificate(DeferProof, DecisionCertificate):
    """The guarantee of `Defer`."""


class FlagCertificate(FlagProof, DecisionCertificate):
    """The guarantee of `Flag`."""
