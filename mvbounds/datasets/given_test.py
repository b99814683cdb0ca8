"""Test rows that come apart from the table, in place of a part of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds import limits
from mvbounds.datasets.inputs import Inputs
from mvbounds.exceptions import InputError
from mvbounds.text import listing, loose_spelling
from mvbounds.theory.votes.codes import Codes


@dataclass(frozen=True, eq=False)
class GivenTest:
    """Rows as voters take them, and labels as positions in `classes`: the table's, then others."""

    inputs: Inputs
    label_codes: Codes
    classes: NDArray[Any]
    index: pd.Index  # what each row was called in its own table
    groups: str | None = None  # the name of the groups of which each row stands for one

    def __post_init__(self) -> None:
        what = f"With the test rows' labels, a target with {len(self.classes):,} classes"
        limits.CLASSES.check(len(self.classes), what, "Check their label column")

    @property
    def matrix(self) -> Any:
        return self.inputs.matrix

    def take(self, rows: Any) -> "GivenTest":
        parts = self.inputs.take(rows), self.label_codes[rows], self.classes, self.index[rows]
        return GivenTest(*parts, self.groups)


def places_among(labels: list[Any], classes: NDArray[Any]) -> NDArray[np.intp]:
    """Each label's position in `classes`, or −1. 1.0 is "1", and True is "TRUE"."""
    if classes.dtype.kind in "mM":  # NumPy spells a time otherwise than pandas does
        classes, labels = pd.Index(classes).to_numpy(object), list(pd.Index(labels))
    spellings = pd.Series(map(loose_spelling, classes)).drop_duplicates(keep=False)
    loose = dict(zip(spellings, spellings.index, strict=True))
    exact = {str(label): place for place, label in enumerate(classes)}
    if classes.dtype.kind in "biuf":  # True is 1 here
        exact |= {str(x): int(np.argmax(classes == x)) for x in labels if x in classes.tolist()}
    places = np.array(
        [exact.get(str(x), loose.get(loose_spelling(x), -1)) for x in labels], np.intp
    )
    if not (places >= 0).any():
        raise InputError(
            f"No row is labelled with one of the model's classes, {listing(classes)}. The "
            f"labels are: {listing(labels) or 'all missing'}."
        )
    return places
