"""Hold newly labelled rows against a certificate."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.checks.finding import Finding
from mvbounds.datasets.given_test import places_among
from mvbounds.datasets.groups import number_groups
from mvbounds.exceptions import InputError
from mvbounds.reporting.statements.verdicts import verdict
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.recount import Recount
from mvbounds.theory.votes.decision_rule import Answers
from mvbounds.training.units import Units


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


def check_against(
    proof: Proof, answers: Answers, truth: NewLabels, groups: Any, findings: list[Finding]
) -> Check:
    """Rows without a label are left out, and a group counts once."""
    rows = np.flatnonzero(truth.is_labelled)
    unlabelled, unit = len(truth.codes) - len(rows), "row" if groups is None else "group"
    if groups is not None:
        rows = rows[Units.of(len(rows), number_groups(groups.iloc[rows])).scored_row]
    recount = Recount.of(proof, answers.take(rows), truth.codes[rows])
    counted, words = recount.claims[0].counted, verdict(recount, unit, unlabelled, truth.strangers)
    return Check(
        counted.error if counted.rows else math.nan,
        counted.interval(proof.delta),
        recount.is_contradicted,
        " ".join([*(finding.facts for finding in findings), words]),
    )
