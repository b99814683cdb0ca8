"""Hold newly labelled rows against a certificate."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc

from mvbounds import text
from mvbounds.datasets import number_groups, places_among
from mvbounds.ensembles.units import Units
from mvbounds.exceptions import InputError
from mvbounds.theory import Certificate, HoldOut


@dataclass(frozen=True)
class Check:
    """What newly labelled rows say about a model's guarantee.

    Attributes
    ----------
    error : float
        The share of the rows on which the model errs.
    interval : tuple of float
        The two-sided Clopper–Pearson interval around it, at the certificate's δ.
    contradicted : bool
        True if so many mistakes would have a chance below δ, were the guarantee true of these rows.
    statement : str
        The verdict in words.

    Examples
    --------
    >>> result = mvbounds.run("moons", n_voters=10)
    >>> result.model().check(result.data.X, 1 - result.data.y).contradicted
    True
    """

    error: float
    interval: tuple[float, float]
    contradicted: bool
    statement: str


def check_predictions_against(
    certificate: Certificate,
    classes: NDArray[Any],
    predicted: NDArray[np.intp],
    y: Any,
    groups: Any,
) -> Check:
    """Rows without a label are left out, and a group counts once."""
    if np.ndim(y) != 1 or len(y) != len(predicted):
        raise InputError(f"y must hold one label for each of the {len(predicted):,} rows of X.")
    given = pd.Series(y)
    codes, labels = pd.factorize(given.mask(given.astype(str).str.strip() == ""))
    places = places_among(list(labels), classes)
    rows = np.flatnonzero(codes >= 0)
    notes = [f"Left out {text.counted(len(y) - len(rows), 'row')} without a label."] * (
        len(rows) < len(y)
    )
    if groups is not None:
        rows = rows[Units.of(len(rows), number_groups(groups.iloc[rows])).scored_row]
    if strangers := list(labels[places < 0]):
        notes.append(
            f"The model has no class {text.listing(strangers)}, so such rows are mistakes."
        )
    counted, bound = (
        HoldOut.of(places[codes[rows]] != predicted[rows]),
        certificate.guarantee.value or 0,
    )
    contradicted = bool(bdtrc(counted.mistakes - 1, counted.rows, bound) < certificate.delta)
    low, high = counted.interval(certificate.delta)
    if contradicted:
        verdict = (
            f"That contradicts the guarantee of at most {text.at_most(bound)}: these rows are "
            "probably unlike those that it was made on."
        )
    elif bound < 1:
        verdict = f"That does not contradict the guarantee of at most {text.at_most(bound)}."
    else:
        verdict = "The certificate guarantees nothing, so no rows could ever contradict it."
    found = (
        f"The model errs on {counted.mistakes:,} of "
        f"{text.counted(counted.rows, 'row' if groups is None else 'group')}: "
        f"{text.percent(counted.error)} ({text.percent(low)} to {text.percent(high)})."
    )
    return Check(counted.error, (low, high), contradicted, " ".join([found, verdict, *notes]))
