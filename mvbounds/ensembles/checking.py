"""Hold newly labelled rows against a certificate."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binom, hypergeom

from mvbounds import text
from mvbounds.datasets.given_test import places_among
from mvbounds.datasets.groups import number_groups
from mvbounds.ensembles.units import Units
from mvbounds.exceptions import InputError
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.certificates.defer import DeferCertificate
from mvbounds.theory.certificates.flag import FlagCertificate
from mvbounds.theory.votes.decision_rule import Answers

_TELLING_ROWS = 5


@dataclass(frozen=True)
class Check:
    """What newly labelled rows say about a model's guarantee.

    Attributes
    ----------
    error : float
        The share of the rows on which the model errs. Under `Defer` it is the share of its answers,
        and under `Flag` that of the class's rows. It is NaN if there are none.
    interval : tuple of float
        The two-sided Clopper–Pearson interval around it, at the certificate's δ.
    contradicted : bool
        True if the rows contradict the guarantee, or the limit of a class. Were all of those true
        of these rows, that would have a chance below δ.
    statement : str
        The verdict in words.

    Examples
    --------
    >>> new = mvbounds.load_dataset("moons", seed=1)
    >>> mvbounds.run("moons", n_voters=10).model().check(new.X, new.y.to_numpy()[::-1]).contradicted
    True
    """

    error: float
    interval: tuple[float, float]
    contradicted: bool
    statement: str


@dataclass(frozen=True, eq=False)
class NewLabels:
    """Labels as positions among a model's classes, or −1 for one that is missing or unknown."""

    codes: NDArray[np.intp]
    is_labelled: NDArray[np.bool_]
    strangers: list[Any]

    @property
    def is_known(self) -> NDArray[np.bool_]:
        return self.codes >= 0


def class_positions(y: Any, classes: NDArray[Any], rows: int) -> NewLabels:
    if np.ndim(y) != 1 or len(y) != rows:
        raise InputError(f"y must hold one label for each of the {rows:,} rows of X.")
    given = pd.Series(y)
    codes, labels = pd.factorize(given.mask(given.astype(str).str.strip() == ""))
    places = places_among(list(labels), classes)
    return NewLabels(np.append(places, -1)[codes], codes >= 0, list(labels[places < 0]))


@dataclass(frozen=True)
class _Claim:
    """One of a certificate's limits, beside the count of it on the new rows."""

    finding: str
    name: str
    counted: HoldOut
    limit: float

    def is_broken(self, level: float) -> bool:
        return bool(_chance(self.counted.mistakes, self.counted.rows, self.limit) < level)

    def verdict(self, level: float, delta: float) -> str:
        if not self.counted.rows:
            return f"{self.finding}, so {self.name} cannot be tested."
        low, high = map(text.percent, self.counted.interval(delta))
        found = f"{self.finding}: {text.percent(self.counted.error)} ({low} to {high})."
        if self.limit >= 1:
            return f"{found} The certificate guarantees nothing there, so nothing contradicts it."
        verb = "contradicts" if self.is_broken(level) else "does not contradict"
        return f"{found} That {verb} {self.name} of at most {text.at_most(self.limit)}."


def check_predictions_against(
    certificate: Certificate, answers: Answers, truth: NewLabels, groups: Any
) -> Check:
    """Rows without a label are left out, and a group counts once."""
    rows, notes = np.flatnonzero(truth.is_labelled), []
    if left_out := len(truth.codes) - len(rows):
        notes.append(f"Left out {text.counted(left_out, 'row')} without a label.")
    if truth.strangers:
        names = text.listing(truth.strangers)
        notes.append(f"The model has no class {names}, so such rows are mistakes.")
    if groups is not None:
        rows = rows[Units.of(len(rows), number_groups(groups.iloc[rows])).scored_row]
    labels, answers = truth.codes[rows], answers.take(rows)
    unit, answered = "row" if groups is None else "group", ~answers.is_deferred
    claims = _claims(certificate, answers, labels, unit)
    classes = _by_class(certificate, labels[answered], (labels != answers.codes)[answered])
    # Each claim that has a limit gets an equal part of δ, and the classes share one such part.
    limited = int((classes["bound"] < 1).sum())
    parts = sum(claim.limit < 1 for claim in claims) + min(limited, 1)
    level = certificate.delta / max(parts, 1)
    chances = _chance(classes["mistakes"], classes["rows"], classes["bound"])
    broken = classes[np.asarray(chances < level / max(limited, 1))]
    sentences = [claim.verdict(level, certificate.delta) for claim in claims]
    sentences += _class_verdicts(
        classes, broken, f"answered {unit}" if not answered.all() else unit
    )
    contradicted = any(claim.is_broken(level) for claim in claims) or not broken.empty
    if contradicted:
        sentences.append("These rows are probably unlike those that the certificate was made on.")
    if isinstance(certificate, DeferCertificate):
        sentences.append(_share_answered(certificate, answered, unit))
    counted = claims[0].counted
    error = counted.error if counted.rows else math.nan
    interval = counted.interval(certificate.delta)
    return Check(error, interval, contradicted, " ".join([*sentences, *notes]))


def _claims(
    certificate: Certificate, answers: Answers, labels: NDArray[np.intp], unit: str
) -> list[_Claim]:
    """The guarantee, and for a flag the limit on its false alarms too."""
    counted = HoldOut.of(certificate.rule.mistakes(answers, labels))
    of_rows, limit = (
        f"{counted.mistakes:,} of {text.counted(counted.rows, unit)}",
        certificate.guarantee.value or 0,
    )
    if not isinstance(certificate, FlagCertificate):
        which = " that it answers" if certificate.rule.may_defer else ""
        return [_Claim(f"The model errs on {of_rows}{which}", "the guarantee", counted, limit)]
    alarms = HoldOut.of(labels[answers.codes == certificate.code] != certificate.code)
    missed = f"The model misses {of_rows} of class {text.quoted(certificate.flagged_class)}"
    flagged = text.counted(alarms.rows, f"flagged {unit}")
    false = f"It raises false alarms on {alarms.mistakes:,} of {flagged}"
    return [
        _Claim(missed, "the guarantee", counted, limit),
        _Claim(false, "the limit on false alarms", alarms, certificate.false_flags_limit),
    ]


def _share_answered(certificate: DeferCertificate, answered: NDArray[np.bool_], unit: str) -> str:
    """That share was only an estimate, so a fall contradicts nothing. Fisher's test tells one."""
    now, rows = int(answered.sum()), len(answered)
    chance = hypergeom.cdf(now, rows + certificate.n_rows, now + certificate.scored_rows, rows)
    found = f"It answers {text.percent(now / rows)} of these {unit}s"
    if chance >= certificate.delta:
        return f"{found}, against an estimated {text.percent(certificate.share)}."
    return (
        f"{found}. The share answered has fallen from the estimated "
        f"{text.percent(certificate.share)} by more than chance explains, so more cases need "
        "a person."
    )


def _chance(mistakes: Any, rows: Any, limit: Any) -> Any:
    """The chance of so many mistakes or more, were the true rate at its limit."""
    return binom.sf(mistakes - 1, rows, limit)


def _by_class(
    certificate: Certificate, labels: NDArray[np.intp], wrong: NDArray[np.bool_]
) -> pd.DataFrame:
    """The classes that these rows hold: their rows, the mistakes on them, and their limits."""
    if certificate.classes is None:
        return pd.DataFrame(columns=["name", "bound", "rows", "mistakes"], dtype=float)
    limits, known = certificate.per_class(), labels >= 0
    table = pd.DataFrame({"name": limits["class"].map(text.quoted), "bound": limits["bound"]})
    table["rows"] = np.bincount(labels[known], minlength=len(table))
    table["mistakes"] = np.bincount(labels[known & wrong], minlength=len(table))
    return table[table["rows"] > 0]


def _class_verdicts(classes: pd.DataFrame, broken: pd.DataFrame, unit: str) -> list[str]:
    """The limits that are contradicted, and mostly missed classes that no limit protects."""

    def misses(row: Any) -> str:
        return f"It misses {row.mistakes:,} of {text.counted(row.rows, unit)} of class {row.name}"

    sentences = [
        f"{misses(row)}, which contradicts that class's limit of {text.at_most(row.bound)}."
        for row in broken.head(3).itertuples()
    ]
    if len(broken) > 3:
        sentences.append(f"The limits of {len(broken):,} classes are contradicted in all.")
    is_missed = (classes["rows"] >= _TELLING_ROWS) & (2 * classes["mistakes"] > classes["rows"])
    unprotected = classes[is_missed & (classes["bound"] >= 1)]
    sentences += [
        f"{misses(row)}, about which the certificate promises nothing."
        for row in unprotected.head(3).itertuples()
    ]
    if broken.empty and (classes["bound"] < 1).any():
        sentences.append("No class's limit is contradicted.")
    return sentences
